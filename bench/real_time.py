"""The arcade examples: how fast their logs verify, in how much memory, and how fast a page seeks."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import example_modules
from modules import Module
from table import Line
from tools import ROOT, Unmeasured, best, need, run
from workbench import Workbench

MINUTE, TEN_MINUTES, HOUR = 60, 600, 3600
TICK_RATE = 60
# More than the bot can lose in an hour.
SHIELDS = 10_000


@dataclass(frozen=True)
class Example:
    language: str
    name: str
    build: Callable[[Path], None]
    least_speed: int

    def module(self, bench: Workbench) -> Module:
        file = bench.scratch / f"{self.name}.wasm"
        if not file.exists():
            self.build(file)
        return Module(bench, self.name, file)


EXAMPLES = [
    Example("JavaScript", "comets", example_modules.arcade, 200),
    Example("Rust", "comets-rust", example_modules.arcade_rust, 10_000),
]


def bot_log(module: Module, seconds: int) -> Path:
    """A run of the bot that lasts exactly this long."""
    folder = module.bench.scratch / f"{module.name}-{seconds}"
    if not folder.exists():
        setup = json.dumps({"seconds": seconds, "shields": SHIELDS})
        module.run("simulate", module.name, "--setup", setup, "--seed", 1, "--out", folder)
    [log] = folder.iterdir()
    ticks = json.loads(module.run("verify", log, "--json"))["outcome"]["ticks"]
    if ticks != seconds * TICK_RATE:
        raise Unmeasured(f"a run of {seconds} seconds has {ticks} ticks")
    return log


def verification(bench: Workbench) -> Iterator[Line]:
    for example in EXAMPLES:
        module = example.module(bench)
        log = bot_log(module, TEN_MINUTES)
        [taken] = best(5, partial(module.verify, log))
        yield Line(
            f"Ten minutes of the arcade in {example.language}, against real time",
            f"{taken * 1000:.0f} ms for {log.stat().st_size / 1000:.0f} kB",
            TEN_MINUTES / taken,
            least=example.least_speed,
        )
        minute = module.peak_megabytes(bot_log(module, MINUTE))
        hour = module.peak_megabytes(bot_log(module, HOUR))
        yield Line(
            f"Peak memory for an hour of it in {example.language}, against a minute",
            f"{hour:.1f} and {minute:.1f} MB",
            hour / minute,
            most=1.1,
        )


def seeking(bench: Workbench) -> Iterator[Line]:
    if not (ROOT / "node_modules").exists():
        run(need("npm"), "ci", "--no-audit", "--no-fund", "--prefix", ROOT)
    for example in EXAMPLES:
        module = example.module(bench)
        page = bench.scratch / f"{example.name}.html"
        module.run("view", bot_log(module, HOUR), "--out", page)
        times = json.loads(run("node", ROOT / "bench/seek.js", need("chromium"), page))
        yield Line(
            f"First seek to the end of an hour in {example.language}",
            f"A page of {page.stat().st_size / 1000:.0f} kB",
            times["first"],
            "ms",
            most=1000,
        )
        later = sorted(times["later"])
        yield Line(
            f"Slowest of {len(later)} further seeks in {example.language}",
            f"The median is {later[len(later) // 2]:.0f} ms",
            later[-1],
            "ms",
            most=1000,
        )
