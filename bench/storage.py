"""The journal's speed against SQLite, and its size against its runs."""

import tempfile
from functools import partial
from pathlib import Path

from table import Line
from tools import best, folder_bytes
from workbench import LARGE, SMALL, Workbench

# What `import --jobs 2` hands to the journal at a time.
GROUP = 512


def durable_import(bench: Workbench) -> list[Line]:
    def store(kind: str) -> float:
        with tempfile.TemporaryDirectory(dir=bench.scratch) as folder:
            return bench.native(kind, bench.runs(SMALL), Path(folder, kind), GROUP, work=SMALL)

    ours, events, runs = best(5, *(partial(store, it) for it in ("journal", "events", "runs")))

    def line(row: str, theirs: float, least: float) -> Line:
        measured = f"{SMALL / ours:,.0f} and {SMALL / theirs:,.0f} runs a second"
        return Line(f"Durable import against SQLite, {row}", measured, theirs / ours, least=least)

    return [line("a row an event", events, 2), line("a row a run", runs, 1)]


def disk(bench: Workbench) -> list[Line]:
    def line(count: int) -> Line:
        size = folder_bytes(bench.journal(count))
        logs = bench.runs(count).stat().st_size
        work = f"Journal of {count:,} runs on disk, against `.rpl`"
        return Line(work, f"{size / 1e6:.1f} and {logs / 1e6:.1f} MB", size / logs, most=2.5)

    return [line(SMALL), line(LARGE)]
