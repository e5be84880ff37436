"""One game with every misbehaviour, since each Python module is slow to build and compile.

The setup's `case` names the function that `apply` runs. Its result becomes the outcome.
"""

import copy
import datetime
import logging
import os
import random
import secrets
import socket
import statistics
import sys
import threading
import traceback
import uuid
import warnings
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from random import shuffle
from time import time

from reprise_game import Game, emit, refuse

DATA = (Path(__file__).parent / "données.txt").read_text(encoding="utf-8")
UNSEEDED = random.Random()
calls = 0
print("x" * 100_000)


@dataclass
class Card:
    rank: int


def loop(game):
    while True:
        pass


def memory_bomb(game):
    hoard = []
    while True:
        hoard.append(bytearray(10_000_000))


def one_huge_allocation(game):
    return bytes(sys.maxsize - 100)


def recursion(game):
    return recursion(game)


def recursion_in_c(game):
    nested = []
    for _ in range(200_000):
        nested = [nested]
    return repr(nested)


def huge_output(game):
    game.junk = "x" * 5_000_000


def throw(game):
    raise KeyError("no such card")


def throw_in_library(game):
    return statistics.mean([])


def leave(game):
    sys.exit(0)


def dirty_refusal(game):
    game.moves += 100
    refuse("changed_my_mind", "not after all")


def bad_refusal(game):
    refuse("Not A Code", "no")


def clock(game):
    return time()


def date(game):
    return datetime.datetime.now()


def file(game):
    return open("save.txt").read()


def file_test(game):
    return os.path.exists("save.txt")


def network(game):
    return socket.socket()


def thread(game):
    threading.Thread(target=print).start()


def urandom(game):
    return os.urandom(4)


def secret(game):
    return secrets.randbelow(6)


def uuid4(game):
    return uuid.uuid4()


def reseed(game):
    random.seed(1)


def computed_import(game):
    return __import__("colorsys")


def generator_in_state(game):
    game.piles = {"draw": [1, (n for n in range(3))]}


def nan_in_outcome(game):
    return {"speed": [float("nan")]}


def global_variable(game):
    global calls
    calls += 1
    return calls


def noise(game):
    print("é" * 100_000, flush=True)
    sys.stderr.buffer.write(b"x")
    logging.basicConfig(level=logging.DEBUG)
    logging.getLogger("game").error("hello")
    warnings.warn("old", stacklevel=1)
    try:
        [].pop()
    except IndexError:
        traceback.print_exc()
    return "quiet"


def library(game):
    import textwrap

    from lazy import VALUE

    return [
        VALUE,
        DATA,
        textwrap.shorten("one two three", 10, placeholder="."),
        Counter("abb").most_common(1),
        str(datetime.datetime.strptime("2024-02-28", "%Y-%m-%d") + datetime.timedelta(1)),
        datetime.date(2024, 2, 29).strftime("%A"),
        str(Decimal("0.1") + Decimal("0.2")),
        str(Fraction(1, 3) + Fraction(1, 6)),
        "é".encode("utf-16-le").hex(),
        copy.deepcopy(Card(3)),
        dict(os.environ),
    ]


def string_hash(game):
    return hash("a")


def draws(game):
    cards = list(range(10))
    shuffle(cards)
    game.generator = random.Random()
    return [cards, random.randrange(1000), UNSEEDED.randrange(1000), game.generator.random()]


def own_seed(game):
    game.generator = random.Random(7)
    return [game.generator.random(), game.generator.randrange(1000)]


def effects(game):
    emit("dealt", card=Card(7), to=(0,))


class Probe(Game):
    name = "probe"
    version = 1
    players = (1, 1)

    def start(self, setup, players):
        self.case = setup.get("case")
        self.is_catching = setup.get("catch", False)
        self.moves = 0
        self.result = None
        # The name of a method, which must not hide it.
        self.scores = [0]

    def actors(self):
        return [0]

    def apply(self, command, by):
        self.moves += 1
        if self.case == "returns_false":
            return False
        if command == "wait" or self.case not in globals():
            return
        try:
            self.result = globals()[self.case](self)
        except Exception:
            if self.is_catching:
                refuse("illegal_move", "something went wrong")
            raise

    def outcome(self):
        return {"result": self.result, "moves": self.moves} if self.moves >= 2 else None

    def legal(self, by):
        return ["go"]

    def view(self, player):
        if self.case == "changing_view":
            self.scores[0] += 1
        if self.case == "refusing_view":
            refuse("no_view", "not now")
        return {"moves": self.moves}

    def scores(self, outcome):
        return [outcome["moves"]]

    def forfeit(self, player):
        self.moves = 99

    def render(self, player):
        return f"{self.moves} moves so far"

    @classmethod
    def bot_setup(cls, setup):
        return {"case": "draws"} | setup
