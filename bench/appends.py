"""Durable appends over HTTP, from 64 clients against one."""

import json
import tempfile
from pathlib import Path
from statistics import median

from table import Line
from tools import run
from workbench import Workbench

ROUNDS = 5


def clients_against_one(bench: Workbench) -> list[Line]:
    def play(game: str, clients: int) -> dict[str, float]:
        with tempfile.TemporaryDirectory(dir=bench.scratch) as folder:
            job = ["appends", bench.reprise, Path(folder, "journal"), game, clients]
            return dict(json.loads(run(bench.native_program, *job)))

    def lines(game: str) -> list[Line]:
        rounds = [(play(game, 64), play(game, 1)) for _ in range(ROUNDS)]
        many, one = (
            {key: median(it[key] for it in results) for key in results[0]}
            for results in zip(*rounds, strict=True)
        )
        measured = (
            f"{many['rate']:,.0f} and {one['rate']:,.0f} a second, "
            f"with a p99 of {many['p99']:.1f} and {one['p99']:.1f} ms"
        )
        work = f"Appends over HTTP, 64 clients against one, `{game}`"
        checks = "The checks for cheats catch up with the 64"
        return [
            Line(work, measured, many["rate"] / one["rate"], least=8),
            Line(checks, "After 5 s of play", many["catching_up"], "s"),
        ]

    return [*lines("xiangqi"), *lines("autobattler")]
