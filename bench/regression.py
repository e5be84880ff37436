"""Instruction counts against the recorded ones, so that CI notices a lost gain."""

import asyncio
import json
import tomllib
from collections.abc import Callable, Iterator
from pathlib import Path

import golden
from instructions import beyond_first_run, callgrind, count, for_an_empty_file, total
from served import BACKEND_KEY, Client, serving
from table import Line
from tools import Unmeasured, build_crate, need, run
from workbench import SAMPLE, Workbench

RECORD = Path(__file__).with_name("instructions.toml")
CLASSIC = ["--setup", '{"heroes": [null, null]}', "--seed", 1]
GAMES = 20
DUELS = 200
HOSTILE_BYTES = 2 << 20


def unit_turn(bench: Workbench) -> float:
    """`reprise` only makes the sample here."""
    verifier = build_crate("count", "reprise-count")
    if (passed := int(run(verifier, bench.sample))) != SAMPLE:
        raise Unmeasured(f"only {passed} of {SAMPLE} simulated runs pass")
    instructions, turns = beyond_first_run(bench, verifier)
    return instructions / turns


def game_record(bench: Workbench) -> float:
    folder = bench.scratch / "records"
    run(
        bench.reprise,
        "simulate",
        "xiangqi@1",
        *CLASSIC,
        "--runs",
        GAMES,
        "--out",
        folder,
        quiet=True,
    )
    records = folder.with_suffix(".pgn")
    run(bench.reprise, "export", folder, "--out", records)
    return count(bench, bench.reprise, "verify", "--allow-stated", "--jobs", 1, records) / GAMES


def imported_run(bench: Workbench) -> float:
    """Only the importing thread's part in storing, since sled's threads spin as they wait."""
    file = bench.runs_of("duel", DUELS)
    profile = bench.scratch / "import.out"
    storing = [*callgrind(profile), "--toggle-collect=*reprise_journal*::accept"]
    run(
        *storing,
        bench.reprise,
        "--journal",
        bench.scratch / "imported",
        "import",
        "--jobs",
        1,
        file,
    )
    return total(profile) / DUELS


def append(bench: Workbench) -> float:
    """The service's work for each move of a refereed Xiangqi game, short of its end."""
    game = bench.scratch / "game"
    run(bench.reprise, "simulate", "xiangqi", *CLASSIC, "--runs", 1, "--out", game, quiet=True)
    exported = run(bench.reprise, "export", game)
    header, *events, _last, _seal = map(json.loads, exported.splitlines())
    profile = bench.scratch / "service.out"
    under = [*callgrind(profile), "--instr-atstart=no"]

    async def play(client: Client, count_from_now: Callable[[str], object]) -> None:
        opening = {key: header[key] for key in ("ruleset", "players", "setup")}
        opened = await client.post("/v1/runs", BACKEND_KEY, {**opening, "custody": "refereed"})
        turn = opened["turns"][0]
        count_from_now("on")
        for event in events:
            body = {"head": turn["head"], "by": event["by"], "command": event["command"]}
            turn = await client.post(f"/v1/runs/{opened['run']}/events", BACKEND_KEY, body)
        count_from_now("off")
        client.disconnect()

    with serving(bench.reprise, bench.scratch / "appended", under=under) as service:
        control = [need("callgrind_control"), "--instr"]
        client = Client(service.port, patience=120)
        asyncio.run(play(client, lambda state: run(*control, state, service.process.pid)))
        service.terminate(120)
    return total(profile) / len(events)


def hostile_golden_file(bench: Workbench) -> float:
    hostile = golden.small_objects(HOSTILE_BYTES)
    folder = golden.folder_with(bench, f"{golden.FIXTURE}.golden", hostile)
    return count(bench, bench.reprise, "fixtures", "check", folder, status=golden.DIFFERS)


COUNTS: dict[str, Callable[[Workbench], float]] = {
    "unit-turn": unit_turn,
    "start-up": for_an_empty_file,
    "game-record": game_record,
    "imported-run": imported_run,
    "append": append,
    "hostile-golden-file": hostile_golden_file,
}


def against_records(bench: Workbench) -> Iterator[Line]:
    recorded = tomllib.loads(RECORD.read_text())
    for name, measure in COUNTS.items():
        figure = measure(bench)
        work = f"Instructions for `{name}` against `bench/{RECORD.name}`"
        yield Line(work, f"{figure:,.0f} and {recorded[name]:,}", figure / recorded[name], most=1.1)
