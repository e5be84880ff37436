"""Pages and ranks of a ladder and a leaderboard, with a million players against a thousand."""

import asyncio
import json
import random
import statistics
import time
from collections.abc import Iterator

from served import BACKEND_KEY, SETUP, Client, serving
from table import Line
from tools import Unmeasured
from workbench import Workbench

FEW, MANY = 1000, 1_000_000
REQUESTS = 1000
TABLES = {"ladder": "/v1/ladders/xiangqi", "leaderboard": "/v1/challenges/contest/leaderboard"}


async def timed(client: Client, path: str, entries: int) -> float:
    """The seconds of a request that must list so many entries."""
    start = time.perf_counter()
    body = await client.get(path, BACKEND_KEY)
    seconds = time.perf_counter() - start
    page = json.loads(body)
    if len(page["entries"]) != entries:
        raise Unmeasured(f"{path} listed {len(page['entries'])} entries, and not {entries}")
    return seconds


async def cursors(client: Client, path: str) -> list[str]:
    """Cursors from all over a table, each with a whole page after it."""
    found = [""]
    while True:
        query = f"?limit=200&cursor={found[-1]}" if found[-1] else "?limit=200"
        cursor = json.loads(await client.get(path + query, BACKEND_KEY))["next"]
        if cursor is None:
            return found[1:]
        found.append(cursor)


async def medians(ports: dict[int, int]) -> dict[tuple[str, int], float]:
    """The two services take turns, so that a busy spell slows both alike."""
    clients = {size: Client(port) for size, port in ports.items()}
    challenge = {"id": "contest", "ruleset": "autobattler", "custody": "refereed", "setup": SETUP}
    for client in clients.values():
        await client.post("/v1/challenges", BACKEND_KEY, challenge)
    choices = random.Random(1)
    times: dict[tuple[str, int], list[float]] = {}
    for table, path in TABLES.items():
        starts = {size: await cursors(client, path) for size, client in clients.items()}
        for _ in range(REQUESTS):
            for size, client in clients.items():
                page = await timed(client, f"{path}?cursor={choices.choice(starts[size])}", 50)
                player = f"player-{choices.randrange(size)}"
                rank = await timed(client, f"{path}?player={player}&around=0", 1)
                times.setdefault((f"A page of a {table}", size), []).append(page)
                times.setdefault((f"One player's rank on a {table}", size), []).append(rank)
    return {row: statistics.median(seconds) for row, seconds in times.items()}


def pages_and_ranks(bench: Workbench) -> Iterator[Line]:
    folders = {size: bench.scratch / f"tables-{size}" for size in (FEW, MANY)}
    for size, folder in folders.items():
        bench.native("tables", folder, size, work=size)
    with serving(bench.reprise, folders[FEW]) as few, serving(bench.reprise, folders[MANY]) as many:
        seconds = asyncio.run(medians({FEW: few.port, MANY: many.port}))
    for work in dict.fromkeys(work for work, _ in seconds):
        small, large = seconds[work, FEW], seconds[work, MANY]
        measured = f"{large * 1e3:.2f} and {small * 1e3:.2f} ms"
        yield Line(f"{work}, {MANY:,} players against {FEW:,}", measured, large / small, most=3)
