"""Finds a game's class in its file, checks it, and describes it for Reprise."""

import inspect
import re
from types import ModuleType

from reprise_game.game import Game, Json

REQUIRED = ["start", "actors", "apply", "outcome"]

# The optional methods that Reprise must be told of, each with its feature in docs/wit.md.
FEATURES = {
    "legal": "legal",
    "view": "view",
    "scores": "scores",
    "forfeit": "forfeit",
    "bot": "bot",
    "bot_setup": "bot_setup",
    "render": "draw",
}


class DefinitionError(Exception):
    """The rules do not define a game as Reprise needs it."""


def find_game(module: ModuleType) -> type[Game]:
    """The file's subclass of `Game`. It may have base classes there, or be imported."""
    classes = {it for it in vars(module).values() if isinstance(it, type) and issubclass(it, Game)}
    classes.discard(Game)
    games = [game for game in classes if classes.isdisjoint(game.__subclasses__())]
    if not games:
        raise DefinitionError("the file has no subclass of reprise_game.Game")
    if len(games) > 1:
        names = ", ".join(sorted(game.__name__ for game in games))
        raise DefinitionError(f"a module holds one game, but the file has several: {names}")
    return games[0]


def overrides(game: type[Game], method: str) -> bool:
    return inspect.getattr_static(game, method) is not inspect.getattr_static(Game, method)


def describe(game: type[Game]) -> Json:
    check_attributes(game)
    for method in [*REQUIRED, *FEATURES, "inspect"]:
        check_method(game, method)
    description = {
        "name": game.name,
        "version": game.version,
        "players": game.players,
        "features": [feature for method, feature in FEATURES.items() if overrides(game, method)],
        "effect_kinds": list(game.effect_kinds),
    }
    return description | ({"summary": game.summary} if game.summary else {})


def check_attributes(game: type[Game]) -> None:
    def wrong(attribute: str, rule: str) -> DefinitionError:
        found = repr(getattr(game, attribute)) if hasattr(game, attribute) else "missing"
        return DefinitionError(f"{game.__name__}.{attribute} must be {rule}, but it is {found}")

    name = getattr(game, "name", None)
    if not isinstance(name, str) or not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,63}", name):
        raise wrong("name", "1 to 64 small letters, digits, - or _")
    if type(getattr(game, "version", None)) is not int or not 1 <= game.version < 2**32:
        raise wrong("version", "a whole number from 1")
    match getattr(game, "players", None):
        case [int(fewest), int(most)] if 1 <= fewest <= most <= 16:
            pass
        case _:
            raise wrong("players", "the fewest and the most, from 1 to 16, such as (2, 4)")


def check_method(game: type[Game], method: str) -> None:
    parameters = inspect.signature(getattr(Game, method)).parameters
    expected = f"{method}({', '.join(parameters)})"
    if method in REQUIRED and not overrides(game, method):
        raise DefinitionError(f"{game.__name__} lacks the method {expected}")
    try:
        inspect.signature(getattr(game, method)).bind(*parameters)
    except TypeError:
        kind = "class method" if method == "bot_setup" else "method"
        raise DefinitionError(f"{game.__name__}.{method} must be a {kind} {expected}") from None
