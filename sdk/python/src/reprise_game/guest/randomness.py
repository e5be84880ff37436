"""Makes the `random` module draw from the run's seeded streams."""

import random
from typing import Any

from wit_world.imports import host

from reprise_game.guest import faults

MAX_BOUND = 2**32 - 1

MersenneTwister = random.Random


def require_run() -> None:
    if not faults.is_built:
        faults.fail("random numbers belong to a run, so draw them in start or apply, and not")


class Random(MersenneTwister):
    """Draws from Reprise and has no state of its own, unless it is given a seed."""

    is_seeded = False

    def seed(self, a: Any = None, version: int = 2) -> None:
        self.is_seeded = a is not None
        super().seed(0 if a is None else a, version)

    def random(self) -> float:
        if self.is_seeded:
            return super().random()
        require_run()
        return host.fraction()

    def getrandbits(self, k: int, /) -> int:
        if self.is_seeded or k <= 0:
            return super().getrandbits(k)
        require_run()
        bits = 0
        for done in range(0, k, 16):
            bits |= host.below(1 << min(16, k - done)) << done
        return bits

    def _randbelow(self, bound: int) -> int:
        """What `randrange`, `choice`, `shuffle` and `sample` call."""
        if self.is_seeded or bound > MAX_BOUND:
            return int(self._randbelow_with_getrandbits(bound))  # type: ignore[attr-defined]
        require_run()
        return host.below(bound)

    def gauss(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        value = super().gauss(mu, sigma)
        # `gauss` keeps a second number for its next call, which could carry it out of a query.
        if not self.is_seeded:
            self.gauss_next = None
        return value

    def getstate(self) -> tuple[Any, ...]:
        return super().getstate() if self.is_seeded else ()

    def setstate(self, state: tuple[Any, ...]) -> None:
        self.is_seeded = bool(state)
        if state:
            super().setstate(state)


class SharedRandom(Random):
    """Serves the module's functions. A seed would be state outside the game's, so it takes none."""

    def seed(self, a: Any = None, version: int = 2) -> None:
        if a is not None:
            faults.fail(
                "Reprise seeds the random module. For a fixed sequence, use random.Random(seed) "
                "in place of random.seed"
            )
        super().seed()

    def setstate(self, state: tuple[Any, ...]) -> None:
        self.seed(state or None)


def install() -> None:
    """Runs before the rules are imported, so that `from random import shuffle` is seeded too."""
    shared = SharedRandom()
    namespace = vars(random)
    for name in random.__all__:
        if isinstance(getattr(namespace[name], "__self__", None), MersenneTwister):
            namespace[name] = getattr(shared, name)
    namespace.update(Random=Random, _inst=shared)
