import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def build():
    def run(*arguments, **options):
        command = [sys.executable, "-m", "reprise_game", "build", *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=False, **options)

    return run


@pytest.fixture(scope="session")
def module(build, tmp_path_factory):
    """probe.py, saved as an editor on Windows might save it, in a folder with an awkward name."""
    folder = tmp_path_factory.mktemp("private-földer ")
    source = Path(__file__).with_name("probe.py").read_text(encoding="utf-8")
    (folder / "my probé.py").write_text(source, encoding="utf-8-sig", newline="\r\n")
    (folder / "données.txt").write_text("été", encoding="utf-8")
    (folder / "lazy.py").write_text("VALUE = 42\n")
    environment = {**os.environ, "BUILDER_SECRET": "open-sesame", "PYTHONHASHSEED": "123"}
    result = build("my probé.py", "--out", "out/game.wasm", cwd=folder, env=environment)
    assert result.returncode == 0, result.stderr
    return folder / "out/game.wasm"


@pytest.fixture(scope="session")
def reprise(module):
    """Runs the binary that REPRISE names, or else the one on PATH, with the probe."""
    binary = os.environ.get("REPRISE") or shutil.which("reprise")
    assert binary, "set REPRISE to the path of the reprise binary"

    def run(*arguments):
        command = [binary, *arguments, "--game", module, "--json"]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        assert result.stdout, result.stderr
        result.lines = [json.loads(line) for line in result.stdout.splitlines()]
        return result

    return run
