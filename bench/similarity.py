"""How often the comparison of attempts marks an honest one, and how often it finds a copy."""

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from tools import Unmeasured, build_crate, run
from workbench import Workbench

GAMES = ["autobattler", "duel", "fleet", "tactics", "xiangqi", "comets"]
ATTEMPTS = 10_000
SEED = "measured"
MOST_MARKED = 0.001
LEAST_FOUND = 0.95
MOST_GROWTH = 15


@dataclass(frozen=True)
class Trial:
    """The figures that bench/copies prints for one game."""

    HEADING: ClassVar[str] = (
        "| Game | Honest, marked | Padded | Reordered | Other ending | Lasting change "
        "| Ten times the attempts | An attempt | Result |\n|---|---|---|---|---|---|---|---|---|"
    )

    game: str
    figures: dict[str, Any]

    @property
    def marked(self) -> int:
        """When each is added or when all have been, whichever is more."""
        return max(int(self.figures["flagged_when_added"]), len(self.figures["flagged_at_end"]))

    @property
    def growth(self) -> float:
        tenth, whole = self.figures["index_seconds"]
        replays = self.figures["fingerprint_seconds"]
        return float((replays + whole) / (replays / 10 + tenth))

    @property
    def met(self) -> bool:
        targets = (it for it in self.figures["copies"] if it["disguise"] != "lasting_change")
        return (
            self.marked <= MOST_MARKED * self.figures["attempts"]
            and all(it["flagged"] >= LEAST_FOUND * it["made"] for it in targets)
            and self.growth <= MOST_GROWTH
        )

    def __str__(self) -> str:
        attempts = self.figures["attempts"]
        tenth, whole = self.figures["index_seconds"]
        seconds = self.figures["fingerprint_seconds"] + whole
        cells = [
            self.game,
            f"{self.marked} of {attempts:,}",
            *(f"{it['flagged']} of {it['made']}" for it in self.figures["copies"]),
            f"{self.growth:.1f} times ({whole / tenth:.1f})",
            f"{seconds / attempts * 1e3:.1f} ms",
            "met" if self.met else "**missed**",
        ]
        return f"| {' | '.join(cells)} |"


def copies(_: Workbench) -> Iterator[Trial]:
    program = build_crate("copies", "reprise-copies")
    for game in GAMES:
        yield Trial(f"`{game}`", json.loads(run(program, "simulated", game, SEED, ATTEMPTS)))
    files = sorted(Path(os.environ.get("REPRISE_XIANGQI_DATA", ""), "games").rglob("*.pgn"))
    if not files:
        raise Unmeasured("REPRISE_XIANGQI_DATA names no folder with games/")
    yield Trial("Real Xiangqi games", json.loads(run(program, "records", *files)))
