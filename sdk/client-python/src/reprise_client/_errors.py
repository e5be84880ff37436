"""The errors of the client. None of the specific ones extends another."""

from .schema import Problem, Report


class RepriseError(Exception):
    """The base of the client's errors."""

    code: str
    """A stable word for the cause."""
    status: int | None = None
    """The HTTP status, if an error response has caused this."""
    may_have_happened: bool = False
    """Whether a try has ended in a way that leaves open if the service carried it out."""

    def __init__(self, code: str, message: str) -> None:
        # Pickling, as by a task queue, calls the constructor with `args`.
        super().__init__(code, message)
        self.code = code

    def __str__(self) -> str:
        return f"{self.code}: {self.args[1]}"


class RequestRefused(RepriseError):
    """The service has refused the request, and repeating it at once would not help."""

    problem: Problem
    """The service's answer. With the code `stale_head`, it has the run's `head`."""


class Unavailable(RepriseError):
    """The service has given no usable answer. This says nothing about a log or a player."""

    retry_after: float | None = None
    """The seconds that the last answer asked to wait."""


class LogRejected(RepriseError):
    """The service has judged the log, and its result must not count."""

    report: Report
    """The verdict, with its grounds."""


class LogNotJudged(RepriseError):
    """The log, its rules or its ticket allow no judgement. That is no sign of cheating."""

    report: Report
    """The verdict, with its grounds."""


class InvalidReceipt(RepriseError):
    """The receipt is not genuine, or is not for what the caller expects."""


class InvalidWebhook(RepriseError):
    """The delivery is not genuine, or is not recent."""
