"""The honest clients of the fairness benchmark. They share one process and one address."""

import asyncio
import random
import time
from collections import Counter
from collections.abc import Awaitable
from dataclasses import dataclass, field
from typing import Any

from served import BACKEND_KEY, Client, Failed

PLAYERS = 16
# The mean seconds between a player's answer and their next request.
THINKING = 0.1
# One in this many of a player's requests opens a new connection.
RECONNECT_EVERY = 20
PROBE_SECONDS = 0.5
# What a new player's ticket claims if they give up at once.
ABANDONED = {"status": "abandoned", "wins": 0, "losses": 0, "rating_change": -60, "reward": 0}


@dataclass(frozen=True)
class Run:
    """A run in the journal, with its player's token."""

    id: str
    token: str


@dataclass
class Record:
    """What happened to the honest requests."""

    requests: int = 0
    failures: Counter[str] = field(default_factory=Counter)
    # When each request of the 16 players began, and the seconds that it took.
    latencies: list[tuple[float, float]] = field(default_factory=list)

    async def count(self, kind: str, request: Awaitable[Any]) -> Any:
        """The answer, or None if the request fails."""
        self.requests += 1
        try:
            return await request
        except Failed as cause:
            self.failures[f"{kind} {cause}"] += 1
            return None


async def play(client: Client, player: str, player_pass: str, until: float, record: Record) -> None:
    """Plays refereed runs with random commands. About every fifth command starts a battle."""
    choices = random.Random(player)
    run = turn = None
    while True:
        await asyncio.sleep(choices.uniform(0, 2 * THINKING))
        if (start := time.monotonic()) > until:
            return
        if choices.randrange(RECONNECT_EVERY) == 0:
            client.disconnect()
        if run and turn and turn["legal"]:
            commands = [line["command"] for line in turn["legal"] if line["command"] != "abandon"]
            is_fighting = "fight" in commands and choices.randrange(4) == 0
            command = "fight" if is_fighting else choices.choice(commands)
            event = {"head": turn["head"], "command": command}
            request = client.post(f"/v1/runs/{run.id}/events", run.token, event)
            turn = await record.count("append", request) or turn
        elif opened := await record.count("open", client.open_run(player, "refereed", player_pass)):
            run = Run(opened["run"], opened["tokens"][0])
            turn = opened["turns"][0]
        record.latencies.append((start, time.monotonic() - start))


async def submit(client: Client, player: str) -> None:
    ticket = await client.open_run(player, "ticketed")
    log = [ticket["header"], {"by": 0, "command": "abandon"}, {"claim": ABANDONED}]
    verdict = (await client.post("/v1/submissions", ticket["tokens"][0], *log))["verdict"]
    if verdict != "verified":
        raise Failed(verdict)


async def probe(kind: str, client: Client, watched: Run, until: float, record: Record) -> None:
    """Repeats one kind of request, each time on a new connection."""
    while time.monotonic() < until:
        request: Awaitable[object]
        if kind == "submission":
            request = submit(client, f"submitter {record.requests}")
        elif kind == "replay":
            request = client.get(f"/v1/runs/{watched.id}/replay", watched.token)
        else:
            request = client.get("/healthz", None)
        await record.count(kind, request)
        client.disconnect()
        await asyncio.sleep(PROBE_SECONDS)


async def issue_passes(client: Client) -> dict[str, str]:
    """A pass for each player, by name."""
    passes = {}
    for number in range(PLAYERS):
        terms = {"player": f"player {number}", "ruleset": "autobattler"}
        passes[terms["player"]] = (await client.post("/v1/passes", BACKEND_KEY, terms))["pass"]
    return passes


def use_service(port: int, passes: dict[str, str], watched: Run, until: float) -> Record:
    record = Record()

    async def everyone() -> None:
        async with asyncio.TaskGroup() as tasks:
            for player, player_pass in passes.items():
                tasks.create_task(play(Client(port), player, player_pass, until, record))
            for kind in ["submission", "replay", "health"]:
                tasks.create_task(probe(kind, Client(port), watched, until, record))

    asyncio.run(everyone())
    return record
