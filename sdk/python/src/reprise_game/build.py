"""Runs componentize-py, which imports the rules in a sandbox and saves that interpreter's memory."""

import json
import os
import shutil
import site
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import wasmtime

PACKAGE = Path(__file__).parent

# componentize-py mounts the folders of its path as /0, /1 and so on. So the sandbox knows the
# staging folder as /0 and the game's as /1, and no path of the builder's gets into the module.
ENTRY = """\
import sys
sys.dont_write_bytecode = True
sys.pycache_prefix = "/0/no-cache"
from reprise_game.guest.entry import prepare
Rules = prepare({file!r}, report="/0/report.json")
"""

COMPONENTIZE = "import sys, componentize_py; sys.exit(componentize_py.script())"


class BuildError(Exception):
    """Why the rules cannot be built."""


def build(rules: Path, out: Path) -> str:
    """Writes the module to `out`, and returns the game's name and version."""
    if not rules.is_file():
        raise BuildError(f"{rules} is not a file")
    if rules.suffix != ".py":
        raise BuildError(f"{rules} is not a Python file: its name must end in .py")
    if out.is_dir() or out.suffix == ".py":
        raise BuildError(f"cannot write the module to {out}: give a file such as game.wasm")
    rules = rules.resolve()
    root = import_root(rules)
    with tempfile.TemporaryDirectory(prefix="reprise-game-") as folder:
        staging = Path(folder)
        stage(staging, rules.relative_to(root))
        result = componentize(staging, [root, *package_folders()])
        report_file = staging / "report.json"
        report = json.loads(report_file.read_bytes()) if report_file.exists() else {}
        if "error" in report:
            raise BuildError(report["error"])
        if result.returncode != 0:
            raise BuildError(f"componentize-py failed:\n{result.stderr}")
        out.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(staging / "game.wasm", out)
    return f"{report['name']} version {report['version']}"


def import_root(rules: Path) -> Path:
    """The folder of the rules, or the one above their package if they are in one."""
    return next(folder for folder in rules.parents if not (folder / "__init__.py").exists())


def package_folders() -> list[Path]:
    """Where this Python finds installed packages, editable ones and PYTHONPATH's included."""
    # Unless it is told not to, Python puts the command's own folder first.
    entries = sys.path if sys.flags.safe_path else sys.path[1:]
    installed = {Path(entry).resolve() for entry in site.getsitepackages()}
    standard = Path(sysconfig.get_path("stdlib")).resolve()
    folders = (Path(entry).resolve() for entry in entries)
    return [
        folder
        for folder in dict.fromkeys(folders)
        if folder.is_dir() and (folder in installed or not folder.is_relative_to(standard))
    ]


def stage(staging: Path, rules: Path) -> None:
    shutil.copytree(PACKAGE, staging / "reprise_game")
    entry = ENTRY.format(file=rules.as_posix())
    (staging / "reprise_entry.py").write_text(entry, encoding="utf-8")
    extension = wasmtime.wat2wasm((PACKAGE / "hash_seed.wat").read_text(encoding="utf-8"))
    (staging / "reprise_hash_seed.cpython-314-wasm32-wasi.so").write_bytes(extension)
    (staging / "no-venv" / "site-packages").mkdir(parents=True)


def componentize(staging: Path, folders: list[Path]) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "-c", COMPONENTIZE, "--quiet"]
    command += ["--wit-path", str(PACKAGE / "game.wit"), "--world", "game"]
    # Without the stubs, the runtime asks WASI for its environment at the first call.
    command += ["componentize", "--stub-wasi", "--output", str(staging / "game.wasm")]
    for folder in [staging, *folders]:
        command += ["--python-path", str(folder)]
    # Given no venv, componentize-py adds the packages of whichever Python it finds on PATH.
    environment = {**os.environ, "VIRTUAL_ENV": str(staging / "no-venv"), "RUST_BACKTRACE": "0"}
    return subprocess.run(
        [*command, "reprise_entry"],
        env=environment,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
