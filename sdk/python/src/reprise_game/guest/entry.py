"""Runs once, during the build. The module is the interpreter's memory as this leaves it."""

import gc
import json
import sys
from pathlib import Path

from reprise_game.definition import DefinitionError, describe, find_game
from reprise_game.guest import faults, imports, isolation, randomness
from reprise_game.guest.exports import Exports


def prepare(file: str, report: str) -> type[Exports]:
    """Loads the rules. The file `report` gets their description, or what is wrong with them."""
    try:
        if sys.flags.hash_randomization:
            raise DefinitionError("this version of componentize-py does not run hash_seed.wat")
        imports.load_standard_modules()
        randomness.install()
        isolation.install()
        game = find_game(imports.load_rules(file))
        description = describe(game)
    except BaseException as error:
        Path(report).write_text(json.dumps({"error": faults.explain(error)}))
        raise
    Path(report).write_text(json.dumps(description))

    Exports.load(game, description)
    imports.seal()
    isolation.seal()
    # The collector then never walks the objects that exist now, which saves each run the time.
    gc.collect()
    gc.freeze()
    faults.seal()
    return Exports
