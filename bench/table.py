"""The lines of the table."""

from dataclasses import dataclass
from typing import ClassVar, Protocol


class Result(Protocol):
    """A line of a Markdown table, which `str` gives."""

    HEADING: ClassVar[str]

    @property
    def met(self) -> bool | None:
        """Whether its targets are met, if it has any."""


@dataclass(frozen=True)
class Line:
    """One figure, with what it comes from and its bound, if it has one."""

    HEADING: ClassVar[str] = "| Work | Measured | Figure | Target | Result |\n|---|---|---|---|---|"

    work: str
    measured: str
    figure: float
    unit: str = "times"
    least: float | None = None
    most: float | None = None

    @property
    def met(self) -> bool | None:
        if self.least is not None:
            return self.figure >= self.least
        return None if self.most is None else self.figure <= self.most

    def __str__(self) -> str:
        digits = 2 if self.figure < 20 else 0
        bounds = {"At least": self.least, "At most": self.most}
        target = "".join(f"{word} {it:,g}" for word, it in bounds.items() if it is not None)
        result = {True: "met", False: "**missed**", None: ""}[self.met]
        figure = f"{self.figure:,.{digits}f} {self.unit}".strip()
        return f"| {self.work} | {self.measured} | {figure} | {target or 'None'} | {result} |"
