"""A second reader of logs, written from docs/format.md and the rulebooks' encodings.

It recomputes the fixtures' run ids, heads and content hashes, and compares them with the golden
files. It calls nothing of Reprise, so it fails when the manual and the program part.

Usage: format_check.py FIXTURES_FOLDER
"""

import json
import sys
from collections.abc import Callable, Iterable, Iterator
from io import BytesIO
from pathlib import Path
from typing import Any

from blake3 import blake3

MAGIC = bytes.fromhex("89 52 50 4C 0D 0A 1A 0A 01")
HEADER, EVENT, SEAL = 1, 2, 3
CUSTODIES = ["ticketed", "refereed"]
FORFEITS = ["lapse", "deadline", "event_limit", "rejected", "void"]
TIMINGS = ["early", "mid", "late"]


def varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def read_varint(stream: BytesIO) -> int:
    byte = stream.read(1)[0]
    return byte if byte < 128 else byte & 127 | read_varint(stream) << 7


def sized(data: bytes) -> bytes:
    return varint(len(data)) + data


def string(text: str) -> bytes:
    return sized(text.encode())


def listed(items: Iterable[bytes]) -> bytes:
    parts = list(items)
    return varint(len(parts)) + b"".join(parts)


def option(value: Any, encode: Callable[[Any], bytes]) -> bytes:
    return b"\0" if value is None else b"\1" + encode(value)


def derive_key(context: str, material: bytes) -> bytes:
    return blake3(material, derive_key_context=context).digest()


def chain(header: bytes, events: list[bytes]) -> tuple[str, str]:
    """The run id and the head."""
    run = head = derive_key("reprise 1 run id", header)
    for event in events:
        head = blake3(b"reprise/link" + event, key=head).digest()
    return run.hex(), head.hex()


def xiangqi(kind: str, value: Any) -> bytes:
    """The setup and the commands that the text fixtures use."""
    if kind == "setup" and value == {}:
        return bytes(4)
    if kind == "move":
        return bytes(9 * int(rank) + ord(file) - ord("a") for file, rank in (value[:2], value[2:]))
    return {"resign": b"\x80"}[kind]


def snapshot(team: Any) -> bytes:
    units = (string(u["unit"]) + bytes([u["tier"], u["x"], u["y"]]) for u in team["units"])
    spells = (string(s["spell"]) + varint(TIMINGS.index(s["timing"])) for s in team["spells"])
    origin = bytes.fromhex(team["run"]) + varint(team["event"]) + bytes.fromhex(team["head"])
    owner = bytes([team["wins"]]) + varint(team["rating"]) + string(team["leader"])
    return origin + owner + listed(units) + b"".join(spells)


def autobattler(kind: str, value: Any) -> bytes:
    """The setup and the commands that the text fixtures use."""
    if kind == "setup":
        deck = option(value["deck"], lambda units: listed(map(string, units)))
        spells = option(value["spells"], lambda two: b"".join(map(string, two)))
        names = string(value["faction"]) + string(value["leader"])
        return names + varint(value["rating"]) + deck + spells
    if kind == "assign":
        return b"\7" + option(value["opponent"], snapshot)
    number = {"pick": 0, "place": 1, "fight": 5}[kind]
    return bytes([number, *(value[field] for field in ("card", "x", "y") if field in value)])


GAMES = {"xiangqi": xiangqi, "autobattler": autobattler}


def header_body(line: Any) -> bytes:
    labels = sorted((key.encode(), text) for key, text in line.get("labels", {}).items())
    return b"".join([
        varint(line["reprise"]) + string(line["ruleset"]) + varint(line["rules_version"]),
        bytes.fromhex(line["content"]) + bytes.fromhex(line["seed"]),
        listed(map(string, line["players"])),
        sized(GAMES[line["ruleset"]]("setup", line["setup"])),
        option(line.get("custody"), lambda custody: varint(CUSTODIES.index(custody))),
        option(line.get("challenge"), string) + option(line.get("nonce"), string),
        listed(sized(key) + string(text) for key, text in labels),
    ])  # fmt: skip


def event_body(ruleset: str, line: Any) -> bytes:
    state = bytes.fromhex(line["state"])
    if forfeit := line.get("forfeit"):
        return bytes([2, forfeit["player"], FORFEITS.index(forfeit["reason"])]) + state
    command = line["command"]
    [(kind, value)] = ({command: {}} if isinstance(command, str) else command).items()
    actor = b"\1" if line["by"] == "referee" else bytes([0, line["by"]])
    return actor + sized(GAMES[ruleset](kind, value)) + state


def text_log(path: Path) -> tuple[str, str | None]:
    header, *rest = map(json.loads, path.read_bytes().splitlines())
    events = [line for line in rest if "by" in line]
    if not all("state" in line for line in events):
        return chain(header_body(header), [])[0], None
    return chain(header_body(header), [event_body(header["ruleset"], line) for line in events])


def records(data: bytes) -> Iterator[tuple[int, bytes]]:
    stream = BytesIO(data)
    expect("the magic and format", stream.read(len(MAGIC)), MAGIC)
    while tag := stream.read(1):
        yield tag[0], stream.read(read_varint(stream))


def binary_log(path: Path) -> tuple[str, str | None]:
    tags, (header, *events, seal) = zip(*records(path.read_bytes()), strict=True)
    expect(f"{path}: the tags", tags, (HEADER, *[EVENT] * len(events), SEAL))
    run, head = chain(header, events)
    sealed = varint(len(events)) + bytes.fromhex(head)
    expect(f"{path}: the seal", seal[: len(sealed)], sealed)
    return run, head


def toml_value(value: Any) -> bytes:
    def count(items: Any) -> bytes:
        return len(items).to_bytes(4, "little")

    match value:
        case str():
            return b"s" + count(value.encode()) + value.encode()
        case bool():
            return b"b" + bytes([value])
        case int():
            return b"i" + value.to_bytes(8, "little", signed=True)
        case list():
            return b"a" + count(value) + b"".join(map(toml_value, value))
    kept = {k: v for k, v in value.items() if not (k in ("title", "lore") and isinstance(v, str))}
    return b"t" + count(kept) + entries(kept)


def entries(table: dict[str, Any]) -> bytes:
    return b"".join(toml_value(key) + toml_value(table[key]) for key in sorted(table))


def expect(what: str, found: object, wanted: object) -> None:
    if found != wanted:
        sys.exit(f"{what}: found {found!r}, and expected {wanted!r}")


def main(folder: Path) -> None:
    def each(suffix: str) -> list[Path]:
        paths = sorted(folder.glob(f"*{suffix}"))
        if not paths:
            sys.exit(f"{folder} has no {suffix} file")
        print(f"Checking {len(paths)} {suffix} files")
        return paths

    for suffix, read in (".rpl", binary_log), (".jsonl", text_log):
        for path in each(suffix):
            golden = json.loads(path.with_suffix(".golden").read_bytes().splitlines()[0])
            expect(f"{path}: the run id and head", read(path), (golden["run"], golden["head"]))
    for path in each(".content"):
        record = json.loads(path.read_bytes())
        found = derive_key("reprise 1 content", entries(record["files"])).hex()
        if path.stem == "xiangqi-2":
            found = derive_key("reprise 1 xiangqi rules", b"\2").hex()
        expect(f"{path}: the content hash", found, record["content"])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
