"""Turns a bad verdict, which the service answers with HTTP 200, into an error."""

from typing import Any, get_args

from ._errors import LogNotJudged, LogRejected, Unavailable
from .schema import Assurance

# The weakest comes first.
ASSURANCES: tuple[str, ...] = get_args(Assurance)

# An honest player gets these from a cut upload, an outage, a restore or a bug of the rules.
UNJUDGED_VERDICTS = ("unsupported", "engine_fault", "malformed", "incomplete")
UNJUDGED_CODES = ("ticket_lapsed", "ticket_void", "unknown_custody")


def at_least(require: Assurance) -> tuple[str, ...]:
    """The assurances that meet a requirement."""
    if require not in ASSURANCES:
        raise ValueError(f"`require` is one of {', '.join(ASSURANCES)}, and not {require!r}")
    return ASSURANCES[ASSURANCES.index(require) :]


def check_report(report: Any, accepted: tuple[str, ...] = ASSURANCES) -> None:
    """Raises unless the log is verified, with one of the accepted assurances."""
    verdict = report.get("verdict")
    error: LogNotJudged | LogRejected
    if verdict is None:
        raise Unavailable("bad_response", "the answer has no verdict; check the service's URL")
    if verdict != "verified":
        is_unjudged = verdict in UNJUDGED_VERDICTS or report["code"] in UNJUDGED_CODES
        kind = LogNotJudged if is_unjudged else LogRejected
        error = kind(report["code"] or verdict, f"the verdict is {verdict}: {report['message']}")
    elif report["assurance"] not in accepted:
        message = f"the log is {report['assurance']}, and {accepted[0]} is required"
        error = LogRejected("low_assurance", message)
    else:
        return
    error.report = report
    raise error
