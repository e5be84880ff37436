"""The rules also run in ordinary Python, so these tests need no build."""

import pytest
from reprise_game import Refusal

from rules import Pig


def start():
    game = Pig()
    game.start({}, players=1)
    return game


def test_holding_banks_the_pot():
    game = start()
    game.pot = 12
    game.apply("hold", by=0)
    assert game.view(0) == {"banked": 12, "pot": 0, "turns": 1}


def test_an_unknown_command_is_refused():
    with pytest.raises(Refusal):
        start().apply("win", by=0)
