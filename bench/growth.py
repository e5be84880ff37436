"""What must not grow with the journal: memory, the time to restart, and the wait for a write."""

import asyncio
import json
import shutil
import statistics
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from served import BACKEND_KEY, HOST, Client, Failed, Service, serving
from table import Line
from tools import Unmeasured, clean_environment, folder_bytes, need, run
from workbench import LARGE, SMALL, Workbench

MILLION = 1_000_000
KILLS = 4
# After a start, the service has this many seconds to close the store that the last kill left.
SETTLING = 3
# The most seconds in which bots must fill a store.
FILLING = 300
# The seconds between an answer and the next write, and those of writing before a check.
PAUSE, QUIET = 0.01, 3


def imported(bench: Workbench) -> Iterator[Line]:
    for count in (LARGE, MILLION):
        yield from measure(bench, "imported", count)


def appended(bench: Workbench) -> Iterator[Line]:
    return measure(bench, "appended", LARGE)


def refereed_size(bench: Workbench) -> Iterator[Line]:
    folder = bench.scratch / "refereed"
    with serving(bench.reprise, folder) as service, bots(bench, service, SMALL, 1) as playing:
        if playing.wait() != 0:
            raise Unmeasured("the bots did not finish their runs")
    size = folder_bytes(folder)
    measured = f"{size / 1e6:.1f} MB for {SMALL:,} runs"
    yield Line("A refereed run on disk", measured, size / SMALL / 1e3, "KB", most=8)


def measure(bench: Workbench, kind: str, count: int) -> Iterator[Line]:
    folder = bench.scratch / f"{kind}-{count}"
    runs = f"{count:,} {kind} runs"
    run(bench.fill, kind, bench.runs(SMALL), folder, count)
    size = folder_bytes(folder)
    yield Line(f"A run on disk, {runs}", f"{size / 1e6:,.0f} MB", size / count / 1e3, "KB")
    for command, seconds, peak in maintenance(bench, folder, count):
        yield Line(
            f"Peak memory of `{command}`, {runs}", f"In {seconds:.0f} s", peak, "MB", most=256
        )

    starts = restarts(bench, folder)
    measured = f"The fastest of {KILLS} took {min(starts):.2f} s"
    yield Line(f"Slowest start after a kill, {runs}", measured, max(starts), "s", most=2)

    with serving(bench.reprise, folder) as service:
        quiet, busy = asyncio.run(writes_beside_check(bench, folder, service))
    medians = [f"{statistics.median(it) * 1e3:.1f}" for it in (busy, quiet)]
    measured = f"{len(busy):,} writes. The median is {medians[0]} ms, and {medians[1]} before"
    yield Line(f"Slowest write during `check`, {runs}", measured, max(busy) * 1e3, "ms", most=1000)
    shutil.rmtree(folder)


def maintenance(bench: Workbench, folder: Path, count: int) -> Iterator[tuple[str, float, float]]:
    """Each command with its seconds and its peak megabytes. All must find the same head."""
    report, backup, copy = (bench.scratch / name for name in ("peak", "backup", "copy"))
    heads = set()

    def watched(journal: Path, command: str, *arguments: object) -> tuple[str, float, float]:
        watch = [need("time"), "--format=%e %M", f"--output={report}"]
        reprise = [bench.reprise, "--json", "--journal", journal, "journal"]
        answer = json.loads(run(*watch, *reprise, command, *arguments))
        heads.add(answer["head"])
        if len(heads) > 1 or answer.get("runs", count) != count:
            raise Unmeasured(f"`{command}` gave another journal: {answer}")
        seconds, kibibytes = map(float, report.read_text().split())
        return command, seconds, kibibytes * 1024 / 1e6

    yield watched(folder, "check")
    yield watched(folder, "backup", "--out", backup)
    yield watched(copy, "restore", backup)
    backup.unlink()
    shutil.rmtree(copy)
    yield watched(folder, "salvage", "--out", copy)
    shutil.rmtree(copy)


@contextmanager
def bots(
    bench: Workbench, service: Service, runs: int, jobs: int
) -> Iterator[subprocess.Popen[bytes]]:
    """Plays refereed runs in the background."""
    command = [
        bench.reprise,
        "--server",
        f"http://{HOST}:{service.port}",
        "simulate",
        "autobattler",
    ]
    command += ["--seed", 1, "--runs", runs, "--jobs", jobs]
    env = {**clean_environment(), "REPRISE_TOKEN": BACKEND_KEY}
    silent = subprocess.DEVNULL
    with subprocess.Popen(
        list(map(str, command)), stdout=silent, stderr=silent, env=env
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def restarts(bench: Workbench, folder: Path) -> list[float]:
    """The seconds from a start to `/readyz`. Each kill comes when a start has most to do: the open store is full."""
    seconds = []
    for kills in range(KILLS + 1):
        start = time.perf_counter()
        with serving(bench.reprise, folder) as service:
            asyncio.run(Client(service.port).get("/readyz", None))
            seconds.append(time.perf_counter() - start)
            if kills < KILLS:
                with bots(bench, service, MILLION, 2) as playing:
                    time.sleep(SETTLING)
                    wait_for_new_store(folder, playing)
                    service.process.kill()
    return seconds[1:]


def wait_for_new_store(folder: Path, playing: subprocess.Popen[bytes]) -> None:
    known = set(folder.glob("stores/commits-*"))
    deadline = time.monotonic() + FILLING
    while set(folder.glob("stores/commits-*")) <= known:
        if playing.poll() is not None or time.monotonic() > deadline:
            raise Unmeasured("the bots did not fill a store")
        time.sleep(0.05)


async def writes_beside_check(
    bench: Workbench, folder: Path, service: Service
) -> tuple[list[float], list[float]]:
    """The seconds that each opening of a run takes, before a check and during it."""
    client = Client(service.port)

    async def write_during(work: asyncio.Task[object]) -> list[float]:
        seconds = []
        while not work.done():
            start = time.perf_counter()
            try:
                await client.open_run(f"writer {time.time_ns()}", "refereed")
            except Failed as cause:
                raise Unmeasured(f"a write failed: {cause}") from cause
            seconds.append(time.perf_counter() - start)
            await asyncio.sleep(PAUSE)
        work.result()
        return seconds

    quiet = await write_during(asyncio.create_task(asyncio.sleep(QUIET)))
    check = asyncio.to_thread(run, bench.reprise, "--journal", folder, "journal", "check")
    return quiet, await write_during(asyncio.create_task(check))
