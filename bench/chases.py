"""Compares Xiangqi's rulings on repetition with Fairy-Stockfish's, through pyffish 0.0.90.

Each argument is a number of random games, or a table of real games. The exit status is 1 if the two
agree on fewer than 99% of the repetitions of any.
"""

import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import pyffish
from pyffish_games import uci

ROOT = Path(__file__).resolve().parent.parent
EXAMPLE = ["cargo", "run", "-q", "--release", "-p", "reprise-xiangqi", "--example", "repetitions"]
# Without the count of plies, which would hide a later repetition behind a draw.
VARIANT = "repetitions"
CONFIGURATION = f"[{VARIANT}:xiangqi]\nnMoveRule = 0\n"
# A random game's moves before these last ones only lead to a position.
CYCLE_PLIES = 4
NO_CLAIM = "-"


def reference(fen: str, moves: list[str]) -> str:
    """The result of a claim after the moves."""
    may_claim, value = pyffish.is_optional_game_end(VARIANT, fen, moves)
    if not may_claim:
        return NO_CLAIM
    if value == 0:
        return "1/2-1/2"
    red_moves = (fen.split()[1] != "b") == (len(moves) % 2 == 0)
    return "1-0" if (value > 0) == red_moves else "0-1"


def repetitions(source: str) -> Iterator[tuple[str, str, str]]:
    """Each ply at which either program allows a claim: where it is, our ruling and theirs."""
    argument = source if source.isdigit() else str(Path(source).resolve())
    lines = subprocess.check_output([*EXAMPLE, argument], cwd=ROOT, text=True).splitlines()
    for line in lines:
        name, fen, moves, rulings = line.split("\t")
        plies = uci(moves).split()
        for ply, ours in enumerate(rulings.split(), start=1):
            if source.isdigit() and ply <= len(plies) - CYCLE_PLIES and ours == NO_CLAIM:
                continue
            theirs = reference(fen, plies[:ply])
            if ours != NO_CLAIM or theirs != NO_CLAIM:
                position = pyffish.get_fen(VARIANT, fen, plies[:ply])
                last = " ".join(moves.split()[:ply][-8:])
                yield f"{name}, ply {ply}, {position} after {last}", ours, theirs


def compare(source: str) -> bool:
    """Prints each disagreement and the totals, and says whether the agreement is high enough."""
    alike: Counter[str] = Counter()
    total = 0
    decisive = 0
    for place, ours, theirs in repetitions(source):
        result, _, reason = ours.partition(":")
        total += 1
        decisive += theirs in ("1-0", "0-1")
        if result == theirs:
            alike[reason] += 1
        else:
            print(f"{place}: ours {ours}, theirs {theirs}")
    print(f"{source}: {total} repetitions, of which pyffish finds {decisive} decisive")
    print(f"  {alike.total()} alike: {dict(alike)}")
    return total > 0 and 100 * alike.total() >= 99 * total


def main() -> None:
    pyffish.load_variant_config(CONFIGURATION)
    passes = [compare(source) for source in sys.argv[1:] or ["3000"]]
    sys.exit(0 if all(passes) else 1)


if __name__ == "__main__":
    main()
