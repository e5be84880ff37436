"""Finds, builds, runs and times programs."""

import os
import shutil
import subprocess
import time
import tomllib
from collections.abc import Callable, Mapping
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve()


class Unmeasured(Exception):
    """A program or its input is missing, or it did not do the work."""


def need(program: str) -> str:
    """The path of a program whose Debian package has its name."""
    path = shutil.which(program) or shutil.which(program, path="/usr/games:/usr/sbin")
    if not path:
        raise Unmeasured(f"`{program}` is missing: apt-get install {program}")
    return path


def clean_environment() -> dict[str, str]:
    """Without Reprise's settings: a journal named there would add its checks to every `verify`."""
    return {key: it for key, it in os.environ.items() if not key.startswith("REPRISE_")}


def run(
    *command: object,
    stdin: str = "",
    status: int = 0,
    quiet: bool = False,
    env: Mapping[str, str] | None = None,
) -> str:
    """Runs a command that must exit with `status`, and gives its output unless `quiet`."""
    words = [str(word) for word in command]
    try:
        done = subprocess.run(
            words,
            input=stdin,
            stdout=subprocess.DEVNULL if quiet else subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            env={**clean_environment(), **(env or {})},
            check=False,
        )
    except OSError as cause:
        raise Unmeasured(cause) from cause
    if done.returncode != status:
        raise Unmeasured(f"`{' '.join(words)}` exited {done.returncode}:\n{done.stderr[-2000:]}")
    return done.stdout or ""


def seconds(*command: object, status: int = 0, env: Mapping[str, str] | None = None) -> float:
    """The wall time of a whole process."""
    start = time.perf_counter()
    run(*command, status=status, quiet=True, env=env)
    return time.perf_counter() - start


def peak_megabytes(
    scratch: Path, *command: object, status: int = 0, env: Mapping[str, str] | None = None
) -> float:
    """The peak resident set of a whole process."""
    report = scratch / "peak"
    watch = [need("time"), "--quiet", "--format=%M", f"--output={report}"]
    run(*watch, *command, status=status, quiet=True, env=env)
    return int(report.read_text()) * 1024 / 1e6


def best(rounds: int, *rivals: Callable[[], float]) -> list[float]:
    """The least time of each rival. They take turns, so that a busy spell slows all alike."""
    times = [[rival() for rival in rivals] for _ in range(rounds)]
    return [min(column) for column in zip(*times, strict=True)]


def folder_bytes(folder: Path) -> int:
    return sum(it.stat().st_size for it in folder.rglob("*") if it.is_file())


def build_reprise() -> Path:
    build = ["cargo", "build", "--profile", "dist", "--locked", "-p", "reprise-cli"]
    run(*build, "--manifest-path", ROOT / "Cargo.toml", "--target-dir", TARGET)
    return TARGET / "dist/reprise"


def build_example(package: str, name: str) -> Path:
    """Selecting `reprise` too gives the dependencies the features that they were built with."""
    build = ["cargo", "build", "--profile", "dist", "--locked", "--example", name]
    packages = ["-p", "reprise-cli", "-p", package]
    run(*build, *packages, "--manifest-path", ROOT / "Cargo.toml", "--target-dir", TARGET)
    return TARGET / "dist/examples" / name


def build_crate(folder: str, program: str) -> Path:
    """Builds a crate of this folder with the workspace's versions and its dist profile."""
    crate = ROOT / "bench" / folder
    shutil.copy(ROOT / "Cargo.lock", crate)
    profile = tomllib.loads((ROOT / "Cargo.toml").read_text())["profile"]["dist"]
    env = {
        "CARGO_PROFILE_RELEASE_" + key.upper().replace("-", "_"): str(value).lower()
        for key, value in profile.items()
        if key != "inherits" and not isinstance(value, dict)
    }
    build = ["cargo", "build", "--release", "--target-dir", str(TARGET)]
    run(*build, "--manifest-path", crate / "Cargo.toml", env=env)
    return TARGET / "release" / program
