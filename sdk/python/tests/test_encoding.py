import itertools
import json
import random
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum, Flag, IntEnum
from fractions import Fraction

import pytest

from reprise_game.encoding import EncodingError, plain_json, state_json

Point = namedtuple("Point", "x y")
Suit = Enum("Suit", {"HEARTS": "h", "CLUBS": "c"})
Rank = IntEnum("Rank", "ONE TWO")
Status = Flag("Status", "BURNT WET")


@dataclass
class Card:
    rank: object


@dataclass(frozen=True, slots=True)
class Square:
    file: object


class Unit:
    def __init__(self, friend=None):
        self.friend = friend


class Slotted:
    __slots__ = ("value",)

    def __init__(self, value):
        self.value = value


class Pile(list):
    pass


def with_extra(value, extra):
    value.extra = extra
    return value


def test_different_states_have_different_json():
    shared = Unit()
    values = [
        *[None, True, 1, 1.0, "1", 0.0, -0.0, float("nan"), float("inf"), float("-inf")],
        *[2**53, 2**53 + 1, 2**64, 2**64 + 1, 10**5000, b"1", bytearray(b"1"), b"2"],
        *[[], (), {}, set(), frozenset(), [1, 2], (1, 2), {1, 2}, {1, 3}, Point(1, 2), Point(2, 1)],
        *[{1: 2}, {"1": 2}, {True: 2}, {(1,): 2}, {"$tuple": [1, 2]}, {"$dict": [[1, 2]]}],
        *[{"a": 1, "b": 2}, {"b": 2, "a": 1}, Counter("a"), Counter("aa"), OrderedDict(a=1)],
        *[
            defaultdict(lambda: 0, a=1),
            defaultdict(int, a=2),
            deque([1]),
            deque([1], 5),
            deque([2]),
        ],
        *[Suit.HEARTS, Suit.CLUBS, "h", Rank.ONE, Status(0), Status.WET, Status.WET | Status.BURNT],
        *[Card(1), Card(2), with_extra(Card(1), 1), Square(1), Square(2), {"rank": 1}],
        *[Slotted(1), Slotted(2), Pile([1]), Pile([2]), with_extra(Pile([1]), 1)],
        *[[shared, shared], [Unit(), Unit()], Fraction(1, 3), Fraction(2, 3), Decimal("0.1")],
        *[random.Random(1), random.Random(2), range(1), range(2), Card, Unit, with_extra, len],
    ]
    texts = [state_json(value, "state") for value in values]
    assert [text for text, count in Counter(texts).items() if count > 1] == []
    for text in texts:
        json.loads(text, parse_constant=pytest.fail)


def test_equal_sets_have_equal_json_whatever_their_order():
    assert list({0, 8}) != list({8, 0})
    assert state_json({0, 8}, "state") == state_json({8, 0}, "state") == '{"$set":[0,8]}'


def test_objects_may_refer_to_each_other():
    unit = Unit()
    unit.friend = Unit(unit)
    expected = {"$class": "Unit", "friend": {"$class": "Unit", "friend": {"$ref": 0}}}
    assert json.loads(state_json(unit, "state")) == expected


def test_answers_are_plain():
    answer = {1: (Card(Suit.HEARTS), {2, 1}), Suit.CLUBS: deque([Point(1, 2.5), Rank.TWO])}
    assert plain_json(answer, "view()") == '{"1":[{"rank":"h"},[1,2]],"c":[[1,2.5],2]}'


def endless():
    values = []
    values.append(values)
    return values


@pytest.mark.parametrize(
    ("encode", "value", "expected"),
    [
        (state_json, (n for n in []), "has the type generator"),
        (state_json, lambda: 0, "is <lambda>"),
        (state_json, [].append, "is list.append"),
        (state_json, {Unit()}, "hashed by their addresses"),
        (state_json, {(1, Square(Unit()))}, "hashed by their addresses"),
        (state_json, endless(), "contains itself"),
        (plain_json, float("nan"), "is nan"),
        (plain_json, 2**53 + 1, "beyond 2**53"),
        (plain_json, b"", "has the type bytes"),
        (plain_json, itertools.count(), "has the type count"),
        (plain_json, {(1, 2): 3}, "has the key (1, 2)"),
        (plain_json, {1: 2, "1": 3}, "two keys"),
    ],
)
def test_a_value_with_no_form_fails_with_its_path(encode, value, expected):
    with pytest.raises(EncodingError) as error:
        encode({"piles": [0, Card(value)]}, "self")
    assert str(error.value).startswith("self['piles'][1].rank")
    assert expected in str(error.value)
