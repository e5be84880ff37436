name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

# The oldest Rust that is supported, on Debian: Ubuntu has Chromium only as a snap.
jobs:
  checks:
    runs-on: ubuntu-latest
    container:
      image: rust:1.95-bookworm
      # The fsync test uses strace, and Chromium needs more shared memory than Docker gives.
      options: --init --cap-add SYS_PTRACE --shm-size 1g
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
      # The checkout belongs to another user than the container's.
      - run: git config --global --add safe.directory '*'
      - run: rustup target add aarch64-unknown-linux-gnu wasm32-unknown-unknown
      - run: .ci/run

  platforms:
    runs-on: ubuntu-latest
    container: rust:1.95-bookworm
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/platforms

  install:
    runs-on: ubuntu-latest
    container: rust:1.95-bookworm
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          # Cargo cannot install from a shallow clone.
          fetch-depth: 0
      # The checkout belongs to another user than the container's.
      - run: git config --global --add safe.directory '*'
      - run: .ci/install
