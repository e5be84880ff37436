"""The interface `rules` of game.wit, on top of a `Game`."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, TypeVar

from componentize_py_types import Err
from wit_world import exports
from wit_world.exports import rules
from wit_world.imports import host

from reprise_game.definition import overrides
from reprise_game.encoding import attributes_json, dumps, plain_json, state_json
from reprise_game.game import REFEREE, Game, Json, Refusal, observer
from reprise_game.guest.faults import fail, fail_with

T = TypeVar("T")

REFUSAL_CODE = re.compile(r"[a-z][a-z0-9_]*")


@dataclass
class Run:
    game: Game
    players: int


class Exports(exports.Rules):
    """componentize-py makes a new instance for each call, so all that lasts is in the class."""

    # Methods are called through this, because a state may have an attribute of the same name.
    game_class: ClassVar[type[Game]]
    description: ClassVar[str]
    has_inspect: ClassVar[bool]
    has_scores: ClassVar[bool]
    runs: ClassVar[dict[int, Run]] = {}

    @classmethod
    def load(cls, game: type[Game], description: Json) -> None:
        cls.game_class = game
        cls.description = dumps(description)
        cls.has_inspect = overrides(game, "inspect")
        cls.has_scores = overrides(game, "scores")

    def describe(self) -> str:
        return self.description

    def start(self, run: int, header: rules.Header, is_observed: bool) -> rules.Status:
        self.runs[run] = Run(guarded(self.game_class), header.players)
        setup = json.loads(header.setup)
        return self.play(run, is_observed, self.game_class.start, setup, header.players)

    def apply(self, run: int, by: rules.Actor, command: str, is_observed: bool) -> rules.Status:
        actor = by.value if isinstance(by, rules.Actor_Player) else REFEREE
        return self.play(run, is_observed, self.game_class.apply, json.loads(command), actor)

    def forfeit(self, run: int, player: int, is_observed: bool) -> rules.Status:
        try:
            return self.play(run, is_observed, self.game_class.forfeit, player)
        except Err:
            fail("only start and apply may refuse, but forfeit did")

    def current_state(self, run: int) -> rules.State:
        return guarded(self.state, self.runs[run].game)

    def query(self, run: int | None, feature: str, argument: str) -> str:
        value = json.loads(argument)
        if run is None:
            return guarded(lambda: plain_json(self.game_class.bot_setup(value), "bot_setup()"))
        return guarded(self.answer, self.runs[run].game, feature, value)

    def play(
        self, run: int, is_observed: bool, method: Callable[..., object], *arguments: object
    ) -> rules.Status:
        token = observer.set(report_effect if is_observed else None)
        try:
            result = method(self.runs[run].game, *arguments)
        except Refusal as refusal:
            raise Err(guarded(checked_refusal, refusal)) from None
        except BaseException as error:
            fail_with(error)
        finally:
            observer.reset(token)
        # `return False` for an illegal move would otherwise accept the move.
        if result is not None:
            fail(
                f"{method.__name__} must change self and return nothing, but it returned a "
                f"{type(result).__name__}. To turn down a command, call refuse"
            )
        return guarded(self.status, self.runs[run])

    def status(self, run: Run) -> rules.Status:
        outcome = self.game_class.outcome(run.game)
        if outcome is None:
            actors = [checked_actor(actor, run) for actor in self.game_class.actors(run.game)]
            return rules.Status(self.state(run.game), actors, None)
        text = plain_json(outcome, "outcome()")
        scores = self.scores(run, outcome) if self.has_scores else None
        return rules.Status(self.state(run.game), [], rules.Ending(text, scores, is_stated=False))

    def scores(self, run: Run, outcome: Json) -> list[int]:
        scores = list(self.game_class.scores(run.game, outcome))
        are_whole = all(isinstance(score, int) and abs(score) < 2**63 for score in scores)
        if len(scores) != run.players or not are_whole:
            fail(f"scores() must give a whole number for each player, but it gave {scores!r}")
        return [int(score) for score in scores]

    def state(self, game: Game) -> rules.State:
        if self.has_inspect:
            return rules.State_Json(state_json(self.game_class.inspect(game), "inspect()"))
        return rules.State_Json(attributes_json(game, "self"))

    def answer(self, game: Game, feature: str, argument: Json) -> str:
        match feature:
            case "legal":
                return plain_json(list(self.game_class.legal(game, argument)), "legal()")
            case "view":
                return plain_json(self.game_class.view(game, argument), "view()")
            case "bot":
                command = self.game_class.bot(game, argument)
                return "[]" if command is None else f"[{plain_json(command, 'bot()')}]"
            case "draw":
                return plain_json(self.game_class.render(game, argument), "render()")
        fail(f"the game has no feature {feature!r}")


def guarded(function: Callable[..., T], *arguments: Any) -> T:
    try:
        return function(*arguments)
    except BaseException as error:
        fail_with(error)


def report_effect(effect: Json) -> None:
    """Guarded, because an error that the rules could catch would make a trace play differently."""
    host.effect(guarded(plain_json, effect, f"the effect {effect['kind']!r}"))


def checked_refusal(refusal: Refusal) -> rules.Refusal:
    if not isinstance(refusal.code, str) or not REFUSAL_CODE.fullmatch(refusal.code):
        error = ValueError(f"a refusal's code must be a snake-case word, not {refusal.code!r}")
        raise error.with_traceback(refusal.__traceback__)
    return rules.Refusal(refusal.code, str(refusal.message))


def checked_actor(actor: object, run: Run) -> rules.Actor:
    if actor == REFEREE:
        return rules.Actor_Referee()
    if not isinstance(actor, int) or not 0 <= actor < run.players:
        fail(f"actors() must give seats below {run.players} or REFEREE, but it gave {actor!r}")
    return rules.Actor_Player(int(actor))
