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

    def line(game: str) -> Line:
        rounds = [(play(game, 64), play(game, 1)) for _ in range(ROUNDS)]
        many, one = (
            {key: median(it[key] for it in results) for key in results[0]}
            for results in zip(*rounds, strict=True)
        )
        measured = (
            f"{many['rate']:,.0f} and {one['rate']:,.0f} a second, "
            f"with a p99 of {many['p99']:.1f} and {one['p99']:.1f} ms. "
            f"The checks for cheats catch up in {many['catching_up']:.1f} s"
        )
        work = f"Appends over HTTP, 64 clients against one, `{game}`"
        return Line(work, measured, many["rate"] / one["rate"], least=8)

    return [line("xiangqi"), line("autobattler")]
