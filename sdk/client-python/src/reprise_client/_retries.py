"""Decides whether a request that has failed is sent again, and when."""

import json
import random
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from time import monotonic
from typing import Any, NamedTuple

import httpx

from ._errors import RepriseError, RequestRefused, Unavailable

# The service gives these before it begins a request's work. `no_leader` and `journal_stopped` are
# not among them, since they can follow a write that lasts.
NOT_CARRIED_OUT = ("busy", "stopping", "rate_limited", "too_slow")
TRANSIENT_STATUSES = (408, 429, 502, 503, 504)
NOTHING_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout)

FIRST_BACKOFF_SECONDS = 0.2
LONGEST_BACKOFF_SECONDS = 5.0


class Failure(NamedTuple):
    """How one try has failed."""

    error: RepriseError
    is_transient: bool
    may_have_happened: bool


def failure_of_connection(cause: httpx.RequestError) -> Failure:
    """A try that has got no whole answer."""
    nothing_sent = isinstance(cause, NOTHING_SENT)
    if nothing_sent:
        error = Unavailable("unreachable", f"the service cannot be reached: {cause!r}")
    elif isinstance(cause, httpx.TimeoutException):
        error = Unavailable("timeout", "the service has not answered in time")
    else:
        error = Unavailable("connection_lost", f"no whole answer has come: {cause!r}")
    error.__cause__ = cause
    return Failure(error, is_transient=True, may_have_happened=not nothing_sent)


def failure_of_response(response: httpx.Response, body: bytes) -> Failure:
    """A try whose answer is an error, or is not the service's."""
    status = response.status_code
    problem = json_object(body) or {}
    media_type = response.headers.get("Content-Type", "")
    is_problem = media_type.startswith("application/problem+json") and "code" in problem
    if is_problem:
        code = problem["code"]
        message = problem.get("detail", "")
    elif 300 <= status < 400:
        code = "redirect"
        message = "the client follows no redirect; give it the service's own URL"
    else:
        code = "bad_response"
        message = f"the answer, with status {status}, is not the service's; check its URL and proxy"

    if is_problem and status < 500 and code not in NOT_CARRIED_OUT:
        refusal = RequestRefused(code, message)
        refusal.status = status
        refusal.problem = json.loads(body)
        return Failure(refusal, is_transient=False, may_have_happened=False)
    error = Unavailable(code, message)
    error.status = status
    error.retry_after = _seconds(response.headers.get("Retry-After", ""))
    return Failure(error, status in TRANSIENT_STATUSES, code not in NOT_CARRIED_OUT)


def json_object(body: bytes) -> dict[str, Any] | None:
    """The body, if it is a JSON object, as all of the service's JSON answers are."""
    try:
        value = json.loads(body)
    except ValueError:
        return None
    return value if isinstance(value, dict) else None


def _seconds(retry_after: str) -> float | None:
    if retry_after.isdecimal():
        return float(retry_after)
    try:
        date = parsedate_to_datetime(retry_after)
    except ValueError:
        return None
    # An HTTP date is in UTC, even in the form that names no zone.
    return max(0.0, (date.replace(tzinfo=UTC) - datetime.now(UTC)).total_seconds())


class Retries:
    """The tries of one request."""

    def __init__(self, *, idempotent: bool, seconds: float) -> None:
        self._idempotent = idempotent
        self._last_start = monotonic() + seconds
        self._backoff = FIRST_BACKOFF_SECONDS
        self._may_have_happened = False

    def pause_after(self, failure: Failure) -> float:
        """The seconds to wait before the next try. It raises the error if there is to be none."""
        error = failure.error
        self._may_have_happened |= failure.may_have_happened
        asked = error.retry_after if isinstance(error, Unavailable) else None
        # The random part keeps clients that failed together from coming back together.
        pause = (asked or 0) + self._backoff * random.uniform(0.5, 1)
        self._backoff = min(2 * self._backoff, LONGEST_BACKOFF_SECONDS)

        is_safe = self._idempotent or not self._may_have_happened
        if failure.is_transient and is_safe and monotonic() + pause <= self._last_start:
            return pause
        error.may_have_happened = self._may_have_happened
        raise error
