"""Pig: roll a die into a pot until you hold, which banks the pot, or roll a 1, which loses it."""

import random

from reprise_game import Actor, Game, Json, refuse

TURNS = 5


class Pig(Game):
    """Each run has its own instance, whose attributes are the run's state."""

    name = "pig"
    version = 1
    players = (1, 1)

    def start(self, setup: Json, players: int) -> None:
        self.banked = 0
        self.pot = 0
        self.turns = 0

    def actors(self) -> list[Actor]:
        return [0]

    def legal(self, by: Actor) -> list[Json]:
        return ["roll", "hold"]

    def apply(self, command: Json, by: Actor) -> None:
        if command == "roll":
            # The module draws from the run's seed, so a replay rolls the same dice.
            die = random.randint(1, 6)
            if die == 1:
                self.end_turn()
            else:
                self.pot += die
        elif command == "hold":
            self.banked += self.pot
            self.end_turn()
        else:
            # A cheat can send any JSON.
            refuse("unknown_command", "roll or hold")

    def end_turn(self) -> None:
        self.pot = 0
        self.turns += 1

    def outcome(self) -> Json:
        return None if self.turns < TURNS else {"banked": self.banked}

    def view(self, player: int) -> Json:
        return {"banked": self.banked, "pot": self.pot, "turns": self.turns}

    def scores(self, outcome: Json) -> list[int]:
        return [self.banked]
