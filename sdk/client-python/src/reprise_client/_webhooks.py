"""Checks a webhook's delivery, as the Standard Webhooks specification says."""

import base64
import hmac
import json
import re
import time
from collections.abc import Iterable
from typing import Literal, Protocol, TypeAlias, TypedDict, cast

from ._errors import InvalidWebhook
from .schema import FeedEntryAction, FeedEntryFlag, FeedEntryRejection, FeedEntryRun


class Headers(Protocol):
    """A request's headers, as any web framework gives them."""

    def items(self) -> Iterable[tuple[str, str]]: ...


class _Event(TypedDict):
    id: str
    """The `webhook-id`. A delivery can come twice, so skip an id that you have seen."""
    timestamp: str
    """When the event happened."""


class RunEvent(_Event):
    type: Literal["run.ended"]
    data: FeedEntryRun


class RejectionEvent(_Event):
    type: Literal["log.rejected"]
    data: FeedEntryRejection


class ActionEvent(_Event):
    type: Literal[
        "run.annulled",
        "run.reinstated",
        "player.banned",
        "player.unbanned",
        "player.erased",
        "season.ended",
    ]
    data: FeedEntryAction


class FlagEvent(_Event):
    type: Literal["flag.raised"]
    data: FeedEntryFlag


WebhookEvent: TypeAlias = RunEvent | RejectionEvent | ActionEvent | FlagEvent


def verify_webhook(
    body: bytes | str, headers: Headers, secret: str, *, tolerance_seconds: float = 300
) -> WebhookEvent:
    """Returns the event of a genuine and recent delivery. `body` is as it came, and not parsed.

    Raises `InvalidWebhook` for any other delivery.
    """
    encoded_key = re.fullmatch("whsec_([A-Za-z0-9+/]{32,}={0,2})", secret.strip())
    if not encoded_key:
        raise ValueError("a webhook's secret is `whsec_` and base64, as the service gave it")
    if not isinstance(body, bytes | bytearray | str):
        raise TypeError("give the request's raw body, since the signature covers its exact bytes")
    body = body.encode(errors="surrogatepass") if isinstance(body, str) else body

    by_name = {name.lower(): value for name, value in headers.items()}
    delivery_id = by_name.get("webhook-id", "")
    timestamp = by_name.get("webhook-timestamp", "")
    signatures = by_name.get("webhook-signature", "")
    are_readable = all(value and value.isascii() for value in (delivery_id, signatures))
    if not are_readable or not re.fullmatch("[0-9]{1,15}", timestamp):
        message = "webhook-id, webhook-timestamp or webhook-signature is missing or malformed"
        raise InvalidWebhook("bad_header", message)

    signed = f"{delivery_id}.{timestamp}.".encode() + body
    digest = hmac.digest(base64.b64decode(encoded_key[1]), signed, "sha256")
    expected = "v1," + base64.b64encode(digest).decode()
    if not any(hmac.compare_digest(expected, given) for given in signatures.split()):
        raise InvalidWebhook("bad_signature", "no signature matches this body and secret")
    if not abs(time.time() - int(timestamp)) <= tolerance_seconds:
        message = f"the delivery's time is more than {tolerance_seconds} s from this clock's"
        raise InvalidWebhook("bad_timestamp", message)
    return cast(WebhookEvent, {**json.loads(body), "id": delivery_id})
