"""Commands on a journal of 100,000 runs against one of 10,000."""

import json
import time
from collections.abc import Callable
from functools import partial

from table import Line
from tools import best, peak_megabytes, run, seconds
from workbench import LARGE, SMALL, Workbench

SIZES = f"{LARGE:,} runs against {SMALL:,}"
PAGE = 50


def verify_all(bench: Workbench) -> list[Line]:
    peaks: dict[int, list[float]] = {SMALL: [], LARGE: []}

    def verify(count: int) -> float:
        command = [bench.reprise, "--journal", bench.journal(count), "verify", "--all"]
        start = time.perf_counter()
        peaks[count].append(peak_megabytes(bench.scratch, *command))
        return time.perf_counter() - start

    small, large = best(2, partial(verify, SMALL), partial(verify, LARGE))
    low, high = max(peaks[SMALL]), max(peaks[LARGE])
    memory = f"Peak memory of `verify --all`, {LARGE:,} runs"
    return [
        Line(memory, f"{low:.0f} MB with {SMALL:,}", high, "MB", most=256),
        Line(f"`verify --all`, {SIZES}", f"{large:.2f} and {small:.2f} s", large / small, most=12),
    ]


def lookup(bench: Workbench) -> list[Line]:
    def reprise(count: int) -> list[object]:
        return [bench.reprise, "--journal", bench.journal(count)]

    def page(count: int) -> float:
        return seconds(*reprise(count), "list", "--after", count // 2, "--limit", PAGE)

    # Both journals hold this run, so `state` plays the same battles.
    listed = run(*reprise(SMALL), "list", "--json", "--after", SMALL // 2, "--limit", 1)

    def state(count: int) -> float:
        return seconds(*reprise(count), "state", json.loads(listed)["run"])

    def line(work: str, command: Callable[[int], float]) -> Line:
        small, large = best(20, partial(command, SMALL), partial(command, LARGE))
        measured = f"{large * 1e3:.1f} and {small * 1e3:.1f} ms"
        return Line(f"{work}, {SIZES}", measured, large / small, most=3)

    return [line(f"A page of {PAGE} of `list`", page), line("`state` of one run", state)]
