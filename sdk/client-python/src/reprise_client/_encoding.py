"""Writes the parts of a request, so that no name or value can change its meaning."""

import json
import re
from collections.abc import Mapping, Sequence
from urllib.parse import quote, urlencode

import httpx

LARGEST_JSON_INTEGER = 2**53


def base_url(url: str) -> str:
    """The service's address with any path prefix, and without a slash at its end."""
    expected = "the service's URL is http(s)://HOST[:PORT][/PREFIX], with no user, query or `#`"
    try:
        parsed = httpx.URL(url.strip())
    except httpx.InvalidURL:
        raise ValueError(expected) from None
    has_extras = parsed.userinfo or "?" in url or "#" in url
    if parsed.scheme not in ("http", "https") or not parsed.host or has_extras:
        raise ValueError(expected)
    return str(parsed).rstrip("/")


def header_value(what: str, value: str) -> str:
    """Drops the line break that a file adds. The error quotes nothing, since it may be a secret."""
    value = value.strip()
    if not re.fullmatch("[ -~]+", value):
        raise ValueError(f"{what} must be printable ASCII, and not empty")
    return value


def target(path: Sequence[str | int], query: Mapping[str, object]) -> str:
    """The path and the query. A parameter that is `None` is left out."""
    pairs = {
        name: str(value).lower() if isinstance(value, bool) else value
        for name, value in query.items()
        if value is not None
    }
    return (
        "".join(f"/{_segment(part)}" for part in path) + ("?" if pairs else "") + urlencode(pairs)
    )


def _segment(part: str | int) -> str:
    if not isinstance(part, str | int):
        raise TypeError(f"a name or an id is a string, and not {type(part).__name__}")
    if part == "":
        raise ValueError("a name or an id cannot be empty")
    # Unescaped, these two would be resolved as in a file's path, and name another route.
    if part in (".", ".."):
        return "%2E" * len(str(part))
    return quote(str(part), safe="")


def json_body(value: object) -> bytes:
    """JSON in which an integer above 2^53 is a decimal string, as the service reads it."""
    return json.dumps(_exact(value), allow_nan=False, separators=(",", ":")).encode()


def _exact(value: object) -> object:
    if isinstance(value, int) and abs(value) > LARGEST_JSON_INTEGER:
        return str(value)
    if isinstance(value, Mapping):
        return {name: _exact(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_exact(item) for item in value]
    return value


def log_body(log: bytes | str) -> bytes:
    """A log's bytes. A file or an iterator is refused, since a retry would find it empty."""
    if isinstance(log, str):
        return log.encode()
    if isinstance(log, bytes | bytearray | memoryview):
        return bytes(log)
    raise TypeError(f"a log is bytes or a string, and not {type(log).__name__}")
