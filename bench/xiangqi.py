"""Xiangqi against Fairy-Stockfish: its program, and its Python binding."""

import json
import os
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

from table import Line
from tools import ROOT, TARGET, Unmeasured, best, need, run, seconds
from workbench import Workbench

OPENING = "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w - - 0 1"
# The published count at depth 5.
NODES = 133_312_995
PYFFISH = "pyffish==0.0.90"


def fairy_perft() -> float:
    """The seconds from the command to the count, once the engine is ready."""
    pipe = subprocess.PIPE
    with subprocess.Popen([need("fairy-stockfish")], stdin=pipe, stdout=pipe, text=True) as engine:

        def ask(commands: str, answer: str) -> str:
            assert engine.stdin and engine.stdout
            print(commands, file=engine.stdin, flush=True)
            return next((line for line in engine.stdout if line.startswith(answer)), "")

        ask("uci\nsetoption name UCI_Variant value xiangqi\nposition startpos\nisready", "readyok")
        start = time.perf_counter()
        count = ask("go perft 5", "Nodes searched")
        taken = time.perf_counter() - start
        engine.communicate("quit\n")
    if count.split()[-1:] != [str(NODES)]:
        raise Unmeasured(f"fairy-stockfish answered {count!r}")
    return taken


def perft(bench: Workbench) -> list[Line]:
    ours, theirs = best(2, partial(bench.native, "perft", OPENING, 5, work=NODES), fairy_perft)
    work = "Xiangqi perft 5 against `fairy-stockfish`"
    return [Line(work, f"{ours:.2f} and {theirs:.2f} s", theirs / ours, least=3)]


def python_with_pyffish() -> Path:
    venv = TARGET / "compare/venv"
    if not (venv / "bin/pip").exists():
        run(sys.executable, "-m", "venv", venv)
    run(venv / "bin/pip", "install", "-q", PYFFISH)
    return venv / "bin/python"


def games(bench: Workbench) -> list[Line]:
    data = os.environ.get("REPRISE_XIANGQI_DATA")
    if not data or not Path(data, "expected.tsv").is_file():
        raise Unmeasured("REPRISE_XIANGQI_DATA names no folder with expected.tsv and games/")
    table = Path(data, "expected.tsv")
    sources = [row.split("#")[0] for row in table.read_text().splitlines() if row[:1] != "#"]
    files = [Path(data, "games", name) for name in sorted(set(sources))]
    # A file may hold a bad game among its good ones, and pyffish is given the good ones alone.
    rejected = Path(data, "rejected.tsv").read_text().splitlines()
    status = int(any(row.split("#")[0] in sources for row in rejected))
    verify = [bench.reprise, "verify", "--allow-stated", "--jobs", 1, *files]
    verdicts = [
        json.loads(it)["verdict"] for it in run(*verify, "--json", status=status).splitlines()
    ]
    if (passed := sum(it in ("verified", "stated") for it in verdicts)) != len(sources):
        raise Unmeasured(f"{passed} of {len(sources)} games pass")

    peer = [python_with_pyffish(), ROOT / "bench/pyffish_games.py", table]
    logs = bench.scratch / "real-games.rpl"
    run(bench.reprise, "export", *files, "--out", logs, status=status)
    from_records, from_logs, theirs = best(
        10,
        partial(seconds, *verify, status=status),
        partial(seconds, bench.reprise, "verify", "--allow-stated", "--jobs", 1, logs),
        lambda: float(run(*peer)),
    )

    def line(work: str, ours: float, least: float | None = None) -> Line:
        measured = f"{ours * 1e3:,.1f} and {theirs * 1e3:,.0f} ms"
        return Line(work, measured, theirs / ours, least=least)

    return [
        line(f"{len(sources)} real Xiangqi games against `pyffish`", from_records, least=40),
        line("The same games as binary logs, which need no parsing", from_logs),
    ]
