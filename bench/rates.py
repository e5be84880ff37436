"""Runs a second of `verify`: for each game, and on two threads against one."""

from functools import partial

from table import Line
from tools import best, seconds
from workbench import SMALL, Workbench

GAMES = ("duel", "fleet", "tactics", "xiangqi")
RUNS = 3_000


def jobs(bench: Workbench) -> list[Line]:
    verify = partial(seconds, bench.reprise, "verify", bench.runs(SMALL), "--jobs")
    one, two = best(5, partial(verify, 1), partial(verify, 2))
    measured = f"{SMALL / two:,.0f} and {SMALL / one:,.0f} runs a second"
    return [Line("`verify --jobs 2` against `--jobs 1`", measured, one / two, least=1.8)]


def other_games(bench: Workbench) -> list[Line]:
    def line(game: str) -> Line:
        file = bench.runs_of(game, RUNS)
        (taken,) = best(5, partial(seconds, bench.reprise, "verify", file, "--jobs", 1))
        measured = f"{RUNS:,} runs of {file.stat().st_size / RUNS / 1e3:.1f} kB"
        return Line(f"`verify --jobs 1` of `{game}`", measured, RUNS / taken, "runs a second")

    return [line(game) for game in GAMES]
