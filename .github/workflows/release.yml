# Builds every package for a version's tag, tries each command on its own system, and drafts a GitHub release.
# It publishes to no registry.
name: Release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
permissions:
  contents: read
defaults:
  run:
    shell: bash
env:
  RUSTUP_TOOLCHAIN: 1.95.0
  # The Windows binary then needs no Visual C++ runtime.
  CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static

jobs:
  libraries:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target wasm32-unknown-unknown
      - run: python packaging/build.py --only libraries
      - run: python packaging/build.py --only wasm
      - name: Check that the tag names the packages' version
        if: github.ref_type == 'tag'
        run: test -f "packages/reprise-game-${GITHUB_REF_NAME#v}.tgz"
      - uses: actions/upload-artifact@v6
        with:
          name: libraries
          path: packages

  command:
    needs: libraries
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.system }}
    steps:
      # The packages' licence files are links, which Git for Windows otherwise checks out as text.
      - run: git config --global core.symlinks true
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      # Zig links against an older glibc than the runner's.
      - if: runner.os == 'Linux'
        run: |
          pip install "maturin[zig]>=1.9,<2"
          python packaging/build.py --only command -- --zig --compatibility manylinux_2_28
      - if: runner.os != 'Linux'
        run: |
          pip install "maturin>=1.9,<2"
          python packaging/build.py --only command
      - uses: actions/upload-artifact@v6
        with:
          name: command-${{ matrix.system }}
          path: packages
      - uses: actions/download-artifact@v7
        with:
          name: libraries
          path: packages
      - name: Try the wheel, and check that the fixtures have the same hashes here
        run: |
          pip install packages/reprise_cli-*.whl
          python -c "import reprise_client"
          reprise fixtures check
          reprise demo --out "$RUNNER_TEMP/demo"
      - name: Try the Python SDK in a new game
        run: |
          reprise init python "$RUNNER_TEMP/python-pig" --packages packages
          cd "$RUNNER_TEMP/python-pig"
          pip install -r requirements.txt
          reprise-game-py build rules.py --out game.wasm
          reprise fixtures check --game game.wasm
      - name: Try the npm packages in a new game
        run: |
          reprise init typescript "$RUNNER_TEMP/pig" --packages packages
          pip uninstall --yes reprise-cli
          cd "$RUNNER_TEMP/pig"
          npm install
          npm test

  draft:
    if: github.ref_type == 'tag'
    needs: command
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: packages
          merge-multiple: true
      - working-directory: packages
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum -- *.tgz *.whl >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes "See CHANGELOG.md." ./*
