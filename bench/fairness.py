"""Honest players beside one hostile client, on a service with default settings."""

import asyncio
import json
import os
import random
import shutil
import signal
import statistics
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import honest
import hostile
from honest import Run
from hostile import Behaviour
from served import BACKEND_KEY, Client, Failed, request_head, serving
from tools import Unmeasured, run
from workbench import Workbench

MOST_SLOWDOWN = 3
MOST_MEGABYTES = 512
MOST_EXIT_SECONDS = 10
# A service that grows past this is killed, to protect the machine.
KILL_MEGABYTES = 2048

WARM_UP_SECONDS = 1
QUIET_SECONDS = 3
HOSTILE_SECONDS = 7

LONG_RUN_EVENTS = 9_990
LONG_RUN_UNITS = 9
# These make a backup of 7 MB, which is more than Linux buffers for a socket.
STORED_RUNS = 5_000


@dataclass(frozen=True)
class Prepared:
    """What is in the journal from which every row starts."""

    long_run: Run
    ticket: Run
    watched: Run
    passes: dict[str, str]


@dataclass(frozen=True)
class Outcome:
    """One row of the table. Latencies are in seconds."""

    HEADING: ClassVar[str] = (
        "| Hostile client | Honest requests | Failed | Median, ms | Quiet, ms | Times | p99, ms "
        "| Peak, MB | CPU, s | The hostile client got | Exit, s | Result |\n" + "|---" * 12 + "|"
    )

    name: str
    record: honest.Record
    quiet: list[float]
    beside: list[float]
    megabytes: float
    cpu_seconds: float
    hostile_got: Counter[str]
    exit_seconds: float | None

    @property
    def slowdown(self) -> float:
        return statistics.median(self.beside) / statistics.median(self.quiet)

    @property
    def missed(self) -> list[str]:
        is_missed = {
            "failures": bool(self.record.failures),
            "latency": self.slowdown > MOST_SLOWDOWN,
            "memory": self.megabytes >= MOST_MEGABYTES,
            "exit": self.exit_seconds is None or self.exit_seconds > MOST_EXIT_SECONDS,
        }
        return [target for target in is_missed if is_missed[target]]

    @property
    def met(self) -> bool:
        return not self.missed

    def __str__(self) -> str:
        cells = [
            self.name,
            f"{self.record.requests:,}",
            listed(self.record.failures) or "0",
            f"{statistics.median(self.beside) * 1e3:.1f}",
            f"{statistics.median(self.quiet) * 1e3:.1f}",
            f"{self.slowdown:.2f}",
            f"{sorted(self.beside)[len(self.beside) * 99 // 100] * 1e3:.0f}",
            f"{self.megabytes:.0f}",
            f"{self.cpu_seconds:.1f}",
            listed(self.hostile_got) or "Nothing",
            "None" if self.exit_seconds is None else f"{self.exit_seconds:.1f}",
            "met" if self.met else f"**missed**: {', '.join(self.missed)}",
        ]
        return f"| {' | '.join(cells)} |"


def listed(counts: Counter[str]) -> str:
    return ", ".join(f"{count:,} × {what}" for what, count in sorted(counts.items()))


def behaviours(prepared: Prepared) -> list[Behaviour]:
    path = f"/v1/runs/{prepared.long_run.id}"
    token = prepared.long_run.token
    replay = request_head("GET", f"{path}/replay", token)
    submission = request_head("POST", "/v1/submissions", prepared.ticket.token, length=1 << 20)
    old_state = request_head("GET", f"{path}/state?at={LONG_RUN_EVENTS - 1}", token)
    backup = request_head("GET", "/v1/backup", BACKEND_KEY)
    with_token = request_head("GET", "/v1/me", token)
    without_token = request_head("GET", "/v1/me", None) + request_head("GET", "/healthz", None)
    long_list = b"access-control-request-headers: " + b"x," * 7_500 + b"\r\n\r\n"
    preflight = request_head("OPTIONS", "/v1/me", None).removesuffix(b"\r\n") + long_list
    return [
        Behaviour("64 replays of the long run, and then leaves", 64, replay, leaves_after=4),
        Behaviour("64 submissions with a length and no body", 64, submission),
        Behaviour("300 requests for an old state", 300, old_state, pause=0.5),
        Behaviour("64 replays that it never reads", 64, replay, reads=False),
        Behaviour("73 backups that it never reads", 73, backup, reads=False),
        Behaviour("4,100 idle connections", 4_100, b""),
        Behaviour("4,100 long preflights that it never reads", 4_100, preflight * 2, reads=False),
        Behaviour("A flood with one token", 64, with_token, pipelined=16, pause=0),
        Behaviour("A flood without a token", 64, without_token, pipelined=8, pause=0),
    ]


async def append(client: Client, run_id: str, turn: Any, command: object) -> Any:
    event = {"head": turn["head"], "by": 0, "command": command}
    return await client.post(f"/v1/runs/{run_id}/events", BACKEND_KEY, event)


async def play_bot(client: Client, player: str, units: int) -> tuple[Run, Any]:
    """A refereed run that has had a battle and is ready for the next, with at least so many units."""
    for _ in range(100):
        opened = await client.open_run(player, "refereed")
        turn = opened["turns"][0]
        while turn["legal"]:
            suggested = await client.get(f"/v1/runs/{opened['run']}/bot", BACKEND_KEY)
            command = json.loads(suggested)["command"]
            state = turn["state"]
            if command == "fight" and state["last_battle"] and len(state["field"]) >= units:
                return Run(opened["run"], opened["tokens"][0]), turn
            turn = await append(client, opened["run"], turn, command)
    raise Unmeasured(f"the bot never fields {units} units")


async def prepare(client: Client) -> Prepared:
    """Moving a unit is free, so the long run is legal. It stays open, so its replay is a seat's view."""
    long_run, turn = await play_bot(client, "mallory", LONG_RUN_UNITS)
    choices = random.Random(0)
    while turn["at"] < LONG_RUN_EVENTS:
        commands = [line["command"] for line in turn["legal"]]
        move = choices.choice([command for command in commands if "place" in command])
        turn = await append(client, long_run.id, turn, move)
    opened = await client.open_run("mallory", "ticketed")
    ticket = Run(opened["run"], opened["tokens"][0])
    watched, _ = await play_bot(client, "watcher", 1)
    return Prepared(long_run, ticket, watched, await honest.issue_passes(client))


def measure(reprise: Path, journal: Path, prepared: Prepared, behaviour: Behaviour) -> Outcome:
    # The service is killed before the clients are waited for, because the hostile one outlasts it.
    with ProcessPoolExecutor(2) as clients, serving(reprise, journal) as service:
        quiet_from = time.monotonic() + WARM_UP_SECONDS
        start = quiet_from + QUIET_SECONDS
        until = start + HOSTILE_SECONDS
        port = service.port
        players = clients.submit(honest.use_service, port, prepared.passes, prepared.watched, until)
        pid = service.process.pid
        opponent = clients.submit(hostile.misuse_service, behaviour, port, pid, start, until)

        time.sleep(start - time.monotonic())
        cpu_before = service.cpu_seconds()
        megabytes = 0.0
        while wait([players], timeout=0.1).not_done:
            megabytes = max(megabytes, service.peak_megabytes())
            if megabytes > KILL_MEGABYTES:
                os.kill(pid, signal.SIGKILL)
        cpu = service.cpu_seconds() - cpu_before
        exit_seconds = service.terminate(MOST_EXIT_SECONDS + 1)

    got = opponent.result()
    mistakes = {"400", "403", "404", "405", "413", "422"}
    if b"authorization" in behaviour.request:
        mistakes.add("401")
    if mistakes & got.keys():
        raise Unmeasured(f"the hostile client's request is wrong: it got {listed(got)}")
    record = players.result()
    quiet = [taken for began, taken in record.latencies if quiet_from <= began < start]
    beside = [taken for began, taken in record.latencies if began >= start]
    if not quiet or not beside:
        raise Unmeasured(f"the honest players were stalled: {listed(record.failures)}")
    return Outcome(behaviour.name, record, quiet, beside, megabytes, cpu, got, exit_seconds)


def beside_hostile_clients(bench: Workbench) -> Iterator[Outcome]:
    original = bench.scratch / "fairness"
    simulate = ["simulate", "autobattler", "--seed", 1, "--runs", STORED_RUNS]
    run(bench.reprise, "--journal", original, *simulate, quiet=True)
    with serving(bench.reprise, original) as service:
        try:
            prepared = asyncio.run(prepare(Client(service.port)))
        except Failed as cause:
            raise Unmeasured(f"a request that prepares the journal failed: {cause}") from cause
        service.terminate(MOST_EXIT_SECONDS)
    for number, behaviour in enumerate(behaviours(prepared)):
        journal = shutil.copytree(original, bench.scratch / f"fairness-{number}")
        yield measure(bench.reprise, journal, prepared, behaviour)
        shutil.rmtree(journal)
