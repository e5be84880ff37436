from types import ModuleType

import pytest

from reprise_game import Game
from reprise_game.definition import DefinitionError, describe, find_game

MEMBERS = {
    "name": "pig",
    "version": 1,
    "players": (1, 2),
    "start": lambda self, setup, players: None,
    "actors": lambda self: [0],
    "apply": lambda self, command, by: None,
    "outcome": lambda self: None,
}


def game(**changes):
    members = {name: value for name, value in (MEMBERS | changes).items() if value is not None}
    return type("Pig", (Game,), members)


def module(**members):
    result = ModuleType("rules")
    vars(result).update(members, Game=Game)
    return result


def test_only_overridden_methods_are_features():
    assert describe(game())["features"] == []
    described = describe(game(view=lambda self, seat: 0, render=lambda self, seat: ""))
    assert described["features"] == ["view", "draw"]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"name": None}, "Pig.name must be .* missing"),
        ({"name": "Pig Dice"}, "Pig.name must be .* 'Pig Dice'"),
        ({"version": "1"}, "Pig.version must be a whole number"),
        ({"players": 2}, "Pig.players must be the fewest and the most"),
        ({"players": (3, 2)}, "Pig.players must be the fewest and the most"),
        ({"outcome": None}, r"lacks the method outcome\(self\)"),
        ({"apply": lambda self, command: 0}, r"must be a method apply\(self, command, by\)"),
        ({"scores": [0, 0]}, "Pig.scores must be a method"),
        ({"bot_setup": lambda self, setup: 0}, "must be a class method"),
    ],
)
def test_a_wrong_definition_is_named(changes, expected):
    with pytest.raises(DefinitionError, match=expected):
        describe(game(**changes))


def test_a_file_holds_one_game_and_its_bases():
    base = game()
    variant = type("Variant", (base,), {})
    assert find_game(module(Base=base, Variant=variant)) is variant
    with pytest.raises(DefinitionError, match="no subclass"):
        find_game(module())
    with pytest.raises(DefinitionError, match="several: Pig, Variant"):
        find_game(module(Other=game(), Variant=variant))
