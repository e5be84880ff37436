"""Instructions, counted by callgrind: for a unit-turn, and before the first log is read."""

import json
from pathlib import Path

from table import Line
from tools import Unmeasured, need, run
from workbench import SAMPLE, Workbench

# The exit code of `verify` for a file that holds no log.
MALFORMED = 3


def callgrind(profile: Path) -> list[str]:
    return [need("valgrind"), "--tool=callgrind", f"--callgrind-out-file={profile}"]


def total(profile: Path) -> int:
    for line in profile.read_text().splitlines():
        if line.startswith("totals:") and (instructions := int(line.split()[1])):
            return instructions
    raise Unmeasured("callgrind counted nothing")


def count(bench: Workbench, *command: object, status: int = 0) -> int:
    profile = bench.scratch / "callgrind.out"
    run(*callgrind(profile), *command, status=status, quiet=True)
    return total(profile)


def unit_turns(bench: Workbench, file: Path, runs: int) -> int:
    stats = json.loads(run(bench.reprise, "stats", "--json", file))
    if stats["runs"] != runs:
        raise Unmeasured(f"only {stats['runs']} of {runs} simulated runs pass")
    return int(stats["unit_turns"])


def beyond_first_run(bench: Workbench, *command: object) -> tuple[int, int]:
    """The instructions and the unit-turns of the sample, less those of its first run alone."""
    first = bench.runs(1)
    instructions = count(bench, *command, bench.sample) - count(bench, *command, first)
    return instructions, unit_turns(bench, bench.sample, SAMPLE) - unit_turns(bench, first, 1)


def for_a_unit_turn(bench: Workbench) -> list[Line]:
    instructions, turns = beyond_first_run(bench, bench.reprise, "verify", "--jobs", 1)
    measured = f"{instructions / 1e6:,.1f} million in {turns:,} unit-turns"
    work = "Instructions a unit-turn of `verify --jobs 1`"
    return [Line(work, measured, instructions / turns, "", most=2500)]


def for_an_empty_file(bench: Workbench) -> int:
    empty = bench.scratch / "empty.rpl"
    empty.touch()
    return count(bench, bench.reprise, "verify", "--jobs", 1, empty, status=MALFORMED)


def start_up(bench: Workbench) -> list[Line]:
    empty = for_an_empty_file(bench)
    one_run = count(bench, bench.reprise, "verify", "--jobs", 1, bench.runs(1))
    measured = f"{one_run / 1e6:.1f} million with one autobattler run and its content"
    work = "Instructions before the first log is read"
    return [Line(work, measured, empty / 1e6, "million", most=3)]
