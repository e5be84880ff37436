"""Python values as JSON, in two forms.

`state_json` is hashed, so it tells apart values that JSON would confuse, such as `{1: 2}` and
`{"1": 2}`. `plain_json` is for clients, who want ordinary JSON.
"""

import dataclasses
import json
import math
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Mapping
from enum import Enum
from types import BuiltinFunctionType, FunctionType
from typing import Any

from reprise_game.game import Json

# JavaScript and Reprise's logs keep whole numbers exact up to here.
MAX_EXACT = 2**53
# Reprise reads JSON up to 128 levels deep, and one level of a value takes up to three.
MAX_DEPTH = 40

dumps = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class EncodingError(Exception):
    """A value has no JSON form. Each enclosing value adds its step to `path`."""

    def __init__(self, problem: str) -> None:
        self.problem = problem
        self.path = ""

    def __str__(self) -> str:
        return f"{self.path} {self.problem}"


def state_json(value: object, name: str) -> str:
    """`name` is what an error calls the value."""
    return dumps(StateEncoder().child(value, "{}", name))


def attributes_json(value: object, name: str) -> str:
    """`state_json` of an instance, without the name of its class."""
    encoded = StateEncoder().child(value, "{}", name)
    del encoded["$class"]
    return dumps(encoded)


def plain_json(value: object, name: str) -> str:
    """`name` is what an error calls the value."""
    return dumps(PlainEncoder().child(value, "{}", name))


class Encoder:
    """Walks through a value, and keeps track of the path for errors."""

    def __init__(self) -> None:
        self.depth = 0

    def convert(self, value: Any) -> Json:
        raise NotImplementedError

    def child(self, value: Any, step: str, key: object) -> Json:
        kind = type(value)
        if kind is str or kind is bool or value is None:
            return value
        if kind is int and -MAX_EXACT <= value <= MAX_EXACT:
            return value
        self.depth += 1
        try:
            if self.depth > MAX_DEPTH:
                raise EncodingError(f"contains itself, or is over {MAX_DEPTH} levels deep")
            return self.convert(value)
        except EncodingError as error:
            error.path = step.format(key) + error.path
            raise
        finally:
            self.depth -= 1

    def items(self, values: Iterable[object]) -> list[Json]:
        return [self.child(value, "[{}]", index) for index, value in enumerate(values)]

    def attributes(self, values: Mapping[str, object]) -> dict[str, Json]:
        return {name: self.child(value, ".{}", name) for name, value in values.items()}


class PlainEncoder(Encoder):
    def convert(self, value: Any) -> Json:
        if isinstance(value, Enum):
            return self.child(value.value, ".{}", "value")
        if isinstance(value, list | tuple | deque):
            return self.items(value)
        if isinstance(value, Mapping):
            return self.mapping(value)
        if isinstance(value, set | frozenset):
            return sorted(self.items(value), key=dumps)
        if isinstance(value, int) and abs(value) > MAX_EXACT:
            raise EncodingError("is beyond 2**53, which JSON cannot hold exactly")
        if isinstance(value, float) and not math.isfinite(value):
            raise EncodingError(f"is {value}, which JSON cannot hold")
        if isinstance(value, str | int | float):
            return value
        if dataclasses.is_dataclass(type(value)):
            names = (field.name for field in dataclasses.fields(value))
            return self.attributes({name: getattr(value, name) for name in names})
        raise EncodingError(f"has the type {type(value).__qualname__}, which JSON cannot hold")

    def mapping(self, value: Mapping[object, object]) -> Json:
        result = {}
        for key, item in value.items():
            name = key.value if isinstance(key, Enum) else key
            if not isinstance(name, str) and type(name) is not int:
                raise EncodingError(f"has the key {key!r}, which is not a string or a whole number")
            if str(name) in result:
                raise EncodingError(f"has two keys that JSON would write as {str(name)!r}")
            result[str(name)] = self.child(item, "[{!r}]", key)
        return result


class StateEncoder(Encoder):
    """Writes what JSON lacks as an object with a key that begins with `$`."""

    def __init__(self) -> None:
        super().__init__()
        # By `id`, each object's number. The object is kept so that its `id` is not reused.
        self.seen: dict[int, tuple[int, object]] = {}

    def convert(self, value: Any) -> Json:
        kind = type(value)
        if kind is list:
            return self.items(value)
        if kind is dict:
            return self.mapping(value)
        if kind is tuple:
            return {"$tuple": self.items(value)}
        if kind is float:
            return value if math.isfinite(value) else {"$float": repr(value)}
        if kind is int:
            return {"$int": hex(value)}
        if kind is set or kind is frozenset:
            return {f"${kind.__name__}": self.members(value)}
        if kind is bytes or kind is bytearray:
            return {f"${kind.__name__}": value.hex()}
        if kind is defaultdict:
            return {"$defaultdict": self.mapping(value)}
        if isinstance(value, Enum):
            return {"$enum": f"{kind.__qualname__}.{value.name or value.value}"}
        if isinstance(value, type | FunctionType | BuiltinFunctionType):
            return {"$name": global_name(value)}
        return self.instance(value)

    def mapping(self, value: Mapping[Any, object]) -> Json:
        if all(type(key) is str and not key.startswith("$") for key in value):
            return {key: self.child(item, "[{!r}]", key) for key, item in value.items()}
        return {"$dict": self.pairs(value.items())}

    def pairs(self, pairs: Iterable[tuple[object, object]]) -> list[Json]:
        return [
            [self.child(key, "[{!r}]", key), self.child(item, "[{!r}]", key)] for key, item in pairs
        ]

    def members(self, value: Iterable[object]) -> list[Json]:
        if any(map(is_hashed_by_address, value)):
            raise EncodingError(
                "is a set of objects that are hashed by their addresses, so its order can differ "
                "between replays. Use a list, or a frozen dataclass"
            )
        return sorted(self.items(value), key=dumps)

    def instance(self, value: Any) -> Json:
        """Uses the pickle protocol, by which every class says what its state is."""
        kind: Any = type(value)
        # Two references to a mutable object differ from two copies, and may form a cycle.
        if kind.__hash__ is None or kind.__hash__ is object.__hash__:
            if id(value) in self.seen:
                return {"$ref": self.seen[id(value)][0]}
            self.seen[id(value)] = (len(self.seen), value)
        try:
            reduced = value.__reduce_ex__(4)
        except TypeError:
            raise EncodingError(
                f"has the type {kind.__qualname__}, whose state cannot be read. "
                "Keep it out of the state, or define inspect()"
            ) from None
        if isinstance(reduced, str):
            return {"$name": reduced}
        arguments = reduced[1]
        state, items, entries = (*reduced[2:], None, None, None)[:3]
        result: dict[str, Json] = {"$class": kind.__qualname__}
        if arguments := [argument for argument in arguments if argument is not kind]:
            result["$arguments"] = self.items(arguments)
        if items is not None:
            result["$items"] = self.items(items)
        if entries is not None:
            result["$entries"] = self.pairs(entries)
        # The state of a class with slots is a pair: its `__dict__` or None, and the slots.
        if type(state) is tuple and kind.__getstate__ is object.__getstate__ and len(state) == 2:
            state = {**(state[0] or {}), **state[1]}
        if type(state) is dict and all(type(key) is str and key.isidentifier() for key in state):
            result |= self.attributes(state)
        elif state is not None:
            result["$state"] = self.child(state, ".{}", "__getstate__()")
        return result


def is_hashed_by_address(value: object) -> bool:
    if isinstance(value, tuple | frozenset):
        return any(map(is_hashed_by_address, value))
    if type(value).__hash__ is object.__hash__:
        return value is not None
    if dataclasses.is_dataclass(value):
        fields = (field for field in dataclasses.fields(value) if field.compare)
        return any(is_hashed_by_address(getattr(value, field.name)) for field in fields)
    return False


def global_name(value: Callable[..., object]) -> str:
    """The name of a class or a function, if the name says all that there is to know of it."""
    owner = getattr(value, "__self__", None)
    is_bound = isinstance(value, BuiltinFunctionType) and not isinstance(owner, type(math) | None)
    if is_bound or "<" in value.__qualname__:
        raise EncodingError(
            f"is {value.__qualname__}, whose state cannot be read. "
            "Use a function that is defined at the top of a file, or define inspect()"
        )
    return value.__qualname__
