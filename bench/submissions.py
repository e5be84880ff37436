"""The service's CPU time for a module's ticket, with and without workers."""

import asyncio
import json
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import example_modules
from served import BACKEND_KEY, Client, Service, serving
from table import Line
from tools import Unmeasured, clean_environment, run
from workbench import Workbench
from workers import broker, started

TICKETS = 30
# A stretch of two seconds in which the player does nothing. The game may end within it.
IDLE = {"by": 0, "command": {"inputs": [{}], "ticks": 120, "to_end": True}}
MOST_STRETCHES = 300


def idle_log(reprise: Path, game: Path, header: Any, variables: Mapping[str, str]) -> list[Any]:
    """A ticket's true log. The verdicts on two false ones give its length and its outcome."""

    def verdict(*records: object) -> Any:
        command = [str(reprise), "verify", "-", "--json", "--game", str(game)]
        text = "".join(json.dumps(record) + "\n" for record in records)
        env = {**clean_environment(), **variables}
        done = subprocess.run(
            command, check=False, input=text, capture_output=True, text=True, env=env
        )
        return json.loads(done.stdout)

    events = [IDLE] * (verdict(header, *[IDLE] * MOST_STRETCHES)["at"] - 1)
    return [header, *events, {"claim": verdict(header, *events, {"claim": {}})["outcome"]}]


async def await_metric(client: Client, name: str, value: int) -> None:
    for _ in range(600):
        if f"reprise_{name} {value}" in (await client.get("/metrics", None)).decode().splitlines():
            return
        await asyncio.sleep(0.2)
    raise Unmeasured(f"reprise_{name} did not become {value}")


async def cpu_per_ticket(
    service: Service, reprise: Path, game: Path, workers: int, variables: Mapping[str, str]
) -> float:
    """The seconds for a submission and its checks for cheats. A first ticket loads the module."""
    client = Client(service.port)
    logs = []
    for player in range(TICKETS + 1):
        request = {"ruleset": "comets", "custody": "ticketed", "players": [f"player{player}"]}
        ticket = await client.post("/v1/runs", BACKEND_KEY, request)
        logs.append(idle_log(reprise, game, ticket["header"], variables))
    await await_metric(client, "workers", workers)
    cost = 0.0
    for group in (logs[:1], logs[1:]):
        start = service.cpu_seconds()
        for log in group:
            verdict = await client.post("/v1/submissions", BACKEND_KEY, *log)
            if verdict["assurance"] != "ticketed":
                raise Unmeasured(f"a true log was refused: {verdict['message']}")
        await await_metric(client, "inspection_backlog", 0)
        cost = service.cpu_seconds() - start
    await await_metric(client, "worker_fallbacks_total", 0)
    return cost / TICKETS


def compare(reprise: Path, game: Path, scratch: Path) -> list[Line]:
    variables = {
        "REPRISE_CACHE": str(scratch / "cache"),
        "REPRISE_TOKEN_SECRET": "the-token-secret-of-a-benchmark",
        "REPRISE_WORKER_SECRET": "the-worker-secret-of-a-benchmark",
    }
    run(reprise, "rules", "--game", game, env=variables)
    costs = []
    for workers, option in enumerate([[], ["--workers"]]):
        journal = scratch / f"submissions-{workers}"
        with (
            broker(journal.with_suffix(".nats")) as nats,
            started("verifying", reprise, "worker", *nats, variables=variables),
            serving(reprise, journal, "--game", game, *nats, *option, variables=variables) as it,
        ):
            costs.append(asyncio.run(cpu_per_ticket(it, reprise, game, workers, variables)))
    alone, helped = costs
    work = "The service's CPU time for an arcade ticket, without and with workers"
    return [Line(work, f"{alone * 1000:.3g} and {helped * 1000:.3g} ms", alone / helped)]


def with_and_without_workers(bench: Workbench) -> list[Line]:
    game = bench.scratch / "arcade.wasm"
    example_modules.arcade(game)
    return compare(bench.reprise, game, bench.scratch)
