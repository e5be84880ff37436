"""Write a game's rules as a subclass of `Game`, and build them with `reprise-game-py build`."""

from reprise_game.game import REFEREE, Actor, Game, Json, Refusal, emit, refuse

__all__ = ["REFEREE", "Actor", "Game", "Json", "Refusal", "emit", "refuse"]
