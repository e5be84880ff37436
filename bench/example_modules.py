"""Builds the examples that are modules, each with its language's SDK."""

import os
import shutil
import sys
from pathlib import Path

from tools import ROOT, TARGET, Unmeasured, need, run

WASM = "wasm32-unknown-unknown"
ARCADE = ROOT / "examples/arcade"
CHESS_JS = ROOT / "examples/chess-js"
CHESS_PYTHON = ROOT / "examples/chess-python"


def path_with_wasm_target() -> str:
    """A PATH whose Rust has the target: the machine's own, or the one that CI has installed."""
    own = os.environ["PATH"]
    for path in (own, f"{TARGET / 'cross/rust/bin'}{os.pathsep}{own}"):
        libraries = run("rustc", "--print", "target-libdir", "--target", WASM, env={"PATH": path})
        if Path(libraries.strip()).is_dir():
            return path
    raise Unmeasured(f"Rust lacks a target: rustup target add {WASM}")


def rust_example(name: str, out: Path) -> None:
    crate = ROOT / "examples" / name
    shutil.copy(ROOT / "Cargo.lock", crate)
    build = ["cargo", "build", "--release", "--target", WASM, "--target-dir", TARGET / "cross"]
    run(*build, "--manifest-path", crate / "Cargo.toml", env={"PATH": path_with_wasm_target()})
    compiled = TARGET / "cross" / WASM / "release" / f"{name.replace('-', '_')}.wasm"
    tool = ["--locked", "--manifest-path", ROOT / "sdk/rust/build/Cargo.toml"]
    run("cargo", "run", *tool, "--target-dir", TARGET, "--", compiled, "--out", out)


def autobattler(out: Path) -> None:
    rust_example("autobattler-module", out)


def arcade_rust(out: Path) -> None:
    rust_example("arcade-rust", out)


def arcade(out: Path) -> None:
    run(need("npm"), "ci", "--no-audit", "--no-fund", "--prefix", ROOT / "sdk/js")
    source = [ARCADE / "rules.ts", "--drawing", ARCADE / "drawing"]
    run("node", ROOT / "sdk/js/src/cli.js", "build", *source, "--out", out)


def chess_js(out: Path) -> None:
    for package in (ROOT / "sdk/js", CHESS_JS):
        run(need("npm"), "ci", "--no-audit", "--no-fund", "--prefix", package)
    run("node", ROOT / "sdk/js/src/cli.js", "build", CHESS_JS / "rules.js", "--out", out)


def chess_python(out: Path) -> None:
    venv = TARGET / "compare/python-sdk"
    if not (venv / "bin/pip").exists():
        run(sys.executable, "-m", "venv", venv)
    requirements = CHESS_PYTHON / "requirements.txt"
    run(venv / "bin/pip", "install", "-q", ROOT / "sdk/python", "-r", requirements)
    run(venv / "bin/reprise-game-py", "build", CHESS_PYTHON / "rules.py", "--out", out)
