"""The command `reprise-game-py`."""

import argparse
import sys
from importlib.metadata import version
from pathlib import Path

from reprise_game.build import BuildError, build


def main() -> None:
    parser = argparse.ArgumentParser(prog="reprise-game-py", description="Python games for Reprise")
    parser.add_argument("--version", action="version", version=version("reprise-game"))
    command = parser.add_subparsers(required=True, metavar="COMMAND").add_parser(
        "build", help="build a game's rules and their imports into a module"
    )
    command.add_argument("rules", type=Path, help="the file that defines a subclass of Game")
    command.add_argument(
        "--out", type=Path, default=Path("game.wasm"), help="the module (default: game.wasm)"
    )
    arguments = parser.parse_args()
    try:
        game = build(arguments.rules, arguments.out)
    except (BuildError, OSError) as error:
        sys.exit(f"error: {error}")
    print(f"Built {game} as {arguments.out}")
