#!/usr/bin/env python3
"""Builds Reprise's packages for pip and npm into one folder. docs/install.md lists them."""

import argparse
import json
import platform
import shutil
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WORKSPACE = tomllib.loads((ROOT / "Cargo.toml").read_text())["workspace"]["package"]

# Python's names for processors, and npm's. Its names for systems are those of `sys.platform`.
PROCESSORS = {"x86_64": "x64", "amd64": "x64", "aarch64": "arm64", "arm64": "arm64"}


def run(program: str, *arguments: str | Path, folder: Path = ROOT) -> None:
    # On Windows npm is a script, which only `which` finds.
    path = shutil.which(program) or sys.exit(f"error: {program} is not on the PATH")
    if subprocess.run([path, *arguments], cwd=folder, check=False).returncode != 0:
        sys.exit(f"error: {program} failed")


def npm_pack(folder: Path, out: Path) -> None:
    run("npm", "pack", "--loglevel=warn", "--pack-destination", out, folder=folder)


def pack_with_licences(package: Path, out: Path) -> None:
    for licence in ROOT.glob("LICENSE-*"):
        shutil.copy(licence, package)
    npm_pack(package, out)


def pack_binary(wheel: Path, out: Path) -> None:
    """Packs the wheel's binary for npm. The package in packaging/npm has the command that starts it."""
    system = sys.platform
    processor = PROCESSORS[platform.machine().lower()]
    binary = "reprise.exe" if system == "win32" else "reprise"
    manifest = {
        "name": f"reprise-cli-{system}-{processor}",
        "version": WORKSPACE["version"],
        "description": f"The reprise command for {system} on {processor}",
        "license": WORKSPACE["license"],
        "os": [system],
        "cpu": [processor],
        **({"libc": [platform.libc_ver()[0] or "musl"]} if system == "linux" else {}),
    }
    with tempfile.TemporaryDirectory() as scratch, zipfile.ZipFile(wheel) as archive:
        package = Path(scratch)
        [member] = [name for name in archive.namelist() if name.endswith(f"/scripts/{binary}")]
        (package / binary).write_bytes(archive.read(member))
        (package / binary).chmod(0o755)
        (package / "package.json").write_text(json.dumps(manifest, indent=2))
        pack_with_licences(package, out)


def build_command(out: Path, maturin_options: list[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        options = ["--out", scratch, *maturin_options]
        run("maturin", "build", *options, folder=ROOT / "sdk/client-python")
        [wheel] = Path(scratch).glob("*.whl")
        pack_binary(wheel, out)
        shutil.copy(wheel, out)


def build_libraries(out: Path) -> None:
    for folder in ROOT / "sdk/js", ROOT / "sdk/client-js":
        run("npm", "ci", "--no-audit", "--no-fund", folder=folder)
        npm_pack(folder, out)
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(ROOT / "packaging/npm", scratch, dirs_exist_ok=True)
        pack_with_licences(Path(scratch), out)
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", out, ROOT / "sdk/python")


def build_wasm(out: Path) -> None:
    run("npm", "ci", "--no-audit", "--no-fund")
    run("bash", "verifier/wasm/build")
    npm_pack(ROOT / "verifier/wasm/js", out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--only",
        choices=["command", "libraries", "wasm"],
        help="command: the binary of this system, for pip and npm. libraries: the SDKs, npm's "
        "launcher and the JavaScript client. wasm: reprise-wasm. The default is the first two",
    )
    parser.add_argument("--out", type=Path, default=ROOT / "packages", help="the folder to fill")
    parser.add_argument("maturin_options", nargs="*", help="after --, options of `maturin build`")
    arguments = parser.parse_args()
    out = arguments.out.resolve()
    out.mkdir(parents=True, exist_ok=True)
    if arguments.only in (None, "libraries"):
        build_libraries(out)
    if arguments.only in (None, "command"):
        build_command(out, arguments.maturin_options)
    if arguments.only == "wasm":
        build_wasm(out)
    print(*sorted(out.iterdir()), sep="\n")


if __name__ == "__main__":
    main()
