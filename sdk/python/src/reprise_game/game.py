"""What a game's rules use. It works in any Python, so rules can be tested without a build."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from typing import Any, ClassVar, Final, Literal, NoReturn, TypeAlias

Json: TypeAlias = Any
"""A setup or a command as `json.loads` gives it, or an answer that can be written as JSON."""

Actor: TypeAlias = int | Literal["referee"]
"""A player's seat, from 0, or `REFEREE`."""

REFEREE: Final = "referee"

observer: ContextVar[Callable[[Json], None] | None] = ContextVar("observer", default=None)
"""Receives the effects of the current event, if Reprise wants them."""


class Refusal(BaseException):
    """Raised by `refuse`. It is not an `Exception`, so `except Exception` lets it pass."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message


def refuse(code: str, message: str) -> NoReturn:
    """Turns down a setup or a command, as the player's fault. The player reads the message.

    `code` is a snake-case word, such as `not_enough_gold`. Reprise undoes any earlier changes.
    """
    raise Refusal(code, message)


def emit(kind: str, /, **fields: Json) -> None:
    """Reports something that has happened inside an event, for traces and replays."""
    if report := observer.get():
        report({"kind": kind, **fields})


class Game(ABC):
    """A game's rules. Each run has one instance, whose attributes are the run's state.

    Only `start`, `apply` and `forfeit` may change the state. The methods that are not abstract
    are optional: Reprise calls one only if the game overrides it.
    """

    name: ClassVar[str]
    """1 to 64 small letters, digits, `-` or `_`."""

    version: ClassVar[int]
    """The rules version, from 1."""

    players: ClassVar[tuple[int, int]]
    """The fewest and the most."""

    summary: ClassVar[str | None] = None
    """One line for `reprise rules`."""

    effect_kinds: ClassVar[Iterable[str]] = ()
    """Every kind that the game emits, so that `fixtures record` can name those that it missed."""

    @abstractmethod
    def start(self, setup: Json, players: int) -> None:
        """Sets the first state, or refuses the setup."""

    @abstractmethod
    def actors(self) -> Iterable[Actor]:
        """Who may act. It is not called once the run has ended."""

    @abstractmethod
    def apply(self, command: Json, by: Any) -> None:
        """Plays a command, or refuses it. `by` is one of `actors()`, and `command` is any JSON."""

    @abstractmethod
    def outcome(self) -> Json:
        """The result, or `None` while the run goes on."""

    def legal(self, by: Any) -> Iterable[Json]:
        """The commands that an actor may give."""
        raise NotImplementedError

    def view(self, player: int) -> Json:
        """What a player may see. A game without it cannot be refereed."""
        raise NotImplementedError

    def scores(self, outcome: Json) -> Iterable[int]:
        """A whole number for each player. Higher is better."""
        raise NotImplementedError

    def inspect(self) -> Json:
        """The state to hash and show, in place of the attributes. It must leave out nothing."""
        raise NotImplementedError

    def forfeit(self, player: int) -> None:
        """Ends the run against a player, so that `outcome` is no longer `None`."""
        raise NotImplementedError

    def bot(self, by: Any) -> Json:
        """The command that a bot would give, or `None` if it has none."""
        raise NotImplementedError

    def render(self, player: int | None) -> str:
        """Text for a terminal: what a player may see, or the whole state for `None`."""
        raise NotImplementedError

    @classmethod
    def bot_setup(cls, setup: Json) -> Json:
        """Fills in the keys that a setup lacks, for `reprise simulate`."""
        raise NotImplementedError
