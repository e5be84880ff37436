"""`fixtures check` of golden files that are made to cost as much as they can."""

import json
import shutil
import time
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path

from table import Line
from tools import ROOT, peak_megabytes
from workbench import Workbench

LARGEST = 32 << 20
FIXTURE = "duel-bot-1"
CONTENT = "duel-1.content"
# The exit code for a fixture that differs from its golden file.
DIFFERS = 1
# Just under the most values that a record may have.
VALUES = 240_000

SUMMARY = (ROOT / f"fixtures/{FIXTURE}.golden").read_text().partition("\n")[0]


def event(number: int, fields: str = "") -> str:
    return f'{{"event":{number},"hash":"{"0" * 64}"{fields}}}'


def events(size: int, state: str) -> str:
    """The summary, and then as many events with this state as fit."""
    fields = f',"set":{{"a":{state}}}'

    def lines() -> Iterator[str]:
        left = size - len(SUMMARY) - 1
        yield SUMMARY
        for number in count():
            line = event(number, fields)
            left -= len(line) + 1
            if left < 0:
                return
            yield line

    return "\n".join(lines())


def array(item: str, length: int) -> str:
    return f"[{','.join([item] * length)}]"


def small_objects(size: int) -> bytes:
    return events(size, array('{"":0}', min(VALUES // 2, size // 16))).encode()


def large_summary(size: int) -> bytes:
    return f'{SUMMARY[:-1]},"more":{array("[]", size // 3 - 1000)}}}'.encode()


def key_of_spaces(length: int) -> str:
    return f',"{" " * length}":0'


def many_keys(size: int) -> bytes:
    keys = json.dumps({f"{it:x}": 0 for it in range(VALUES)}, separators=(",", ":"))
    return events(size, keys).encode()


GOLDEN_FILES: dict[str, Callable[[int], bytes]] = {
    "numbers": lambda size: events(size, array("0", VALUES)).encode(),
    "small objects": small_objects,
    "many keys": many_keys,
    "nested arrays": lambda size: events(size, array("[" * 24 + "]" * 24, VALUES // 24)).encode(),
    "short events": lambda size: events(size, "0").encode(),
    "middling events": lambda size: events(size, array("{}", 1100)).encode(),
    "one long string": lambda size: events(size, json.dumps("\n" * (size // 2 - 1000))).encode(),
    "a key of spaces": lambda size: f"{SUMMARY}\n{event(0, key_of_spaces(size - 1000))}".encode(),
    "UTF-16": lambda size: events(size // 2 - 1, array("{}", VALUES)).encode("utf-16"),
    "a large summary": large_summary,
}


def folder_with(bench: Workbench, name: str, hostile: bytes) -> Path:
    """A folder of one fixture, in which one file is replaced."""
    folder = bench.scratch / "hostile-fixtures"
    folder.mkdir(exist_ok=True)
    for file in (f"{FIXTURE}.rpl", f"{FIXTURE}.golden", CONTENT):
        shutil.copy(ROOT / "fixtures" / file, folder)
    (folder / name).write_bytes(hostile)
    return folder


def hostile_files(bench: Workbench) -> list[Line]:
    def check(name: str, hostile: bytes) -> tuple[float, float]:
        command = [bench.reprise, "fixtures", "check", folder_with(bench, name, hostile)]
        start = time.perf_counter()
        peak = peak_megabytes(bench.scratch, *command, status=DIFFERS)
        return peak, time.perf_counter() - start

    costs = {
        shape: check(f"{FIXTURE}.golden", make(LARGEST)) for shape, make in GOLDEN_FILES.items()
    }
    content = f'{{"golden":1,"files":{array("{}", LARGEST // 3 - 100)}}}'
    costs["a content record"] = check(CONTENT, content.encode())

    def worst(what: str, column: int, unit: str, most: float) -> Line:
        shape = max(costs, key=lambda it: costs[it][column])
        work = f"{what} of `fixtures check` with a hostile 32 MB file"
        measured = f"The worst of {len(costs)} files: {shape}"
        return Line(work, measured, costs[shape][column], unit, most=most)

    return [worst("Peak memory", 0, "MB", 256), worst("Time", 1, "s", 1)]
