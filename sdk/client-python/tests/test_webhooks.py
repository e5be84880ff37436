"""Deliveries of the real service, and those that the `standardwebhooks` library signs."""

import base64
from datetime import UTC, datetime, timedelta
from time import sleep
from typing import Any, get_args, get_type_hints

import pytest
from helpers import finish_run
from proxy import Answer, Proxy
from standardwebhooks import Webhook

from reprise_client import Client, InvalidWebhook, WebhookEvent, schema, verify_webhook

SECRET = "whsec_" + base64.b64encode(bytes(range(32))).decode()
BODY = '{"type":"run.ended","data":{"players":["紅"]}}'


def signed(*, age_seconds: int = 0, secret: str = SECRET) -> dict[str, str]:
    time = datetime.now(UTC) - timedelta(seconds=age_seconds)
    return {
        "Webhook-Id": "one",
        "Webhook-Timestamp": str(int(time.timestamp())),
        "Webhook-Signature": Webhook(secret).sign("one", time, BODY),
    }


def code(headers: dict[str, str], body: str = BODY) -> str:
    with pytest.raises(InvalidWebhook) as invalid:
        verify_webhook(body, headers, SECRET)
    return invalid.value.code


def test_a_real_delivery(admin: Client, proxy: Proxy) -> None:
    proxy.faults = [Answer(200)]
    webhook = admin.create_webhook(url=proxy.url, events=["run.ended"])
    run, _ = finish_run(admin, "紅")
    for _ in range(3000):
        if proxy.requests:
            break
        sleep(0.01)
    admin.delete_webhook(webhook["id"])
    [delivery] = proxy.requests

    event = verify_webhook(delivery.body, delivery.headers, webhook["secret"])
    assert event["type"] == "run.ended"
    assert (event["data"]["run"], event["data"]["players"]) == (run, ["紅"])
    theirs = Webhook(webhook["secret"]).verify(delivery.body, dict(delivery.headers.items()))
    assert dict(event) == {**theirs, "id": delivery.headers["webhook-id"]}


def test_every_type_of_event_has_a_class() -> None:
    types = [get_args(get_type_hints(event)["type"]) for event in get_args(WebhookEvent)]
    assert {name for names in types for name in names} == set(get_args(schema.EventType))


def test_one_signature_of_several_is_enough() -> None:
    headers = signed(age_seconds=200)
    headers["Webhook-Signature"] = f"v1a,other v1,AAAA {headers['Webhook-Signature']}"
    assert verify_webhook(BODY, headers, SECRET)["id"] == "one"


def test_forgeries_and_replays() -> None:
    assert code(signed(), BODY + " ") == "bad_signature"
    assert code(signed(secret="whsec_" + "A" * 32)) == "bad_signature"
    assert code({**signed(), "Webhook-Id": "two"}) == "bad_signature"
    old = signed(age_seconds=400)
    assert code({**old, "Webhook-Timestamp": signed()["Webhook-Timestamp"]}) == "bad_signature"
    assert code(old) == "bad_timestamp"
    assert code(signed(age_seconds=-400)) == "bad_timestamp"
    for name in signed():
        for junk in ["", "紅"]:
            assert code({**signed(), name: junk}) == "bad_header"


def test_the_receivers_own_mistakes_are_no_forgery() -> None:
    for secret in ["", "whsec_", "whsec_!"]:
        with pytest.raises(ValueError, match="secret"):
            verify_webhook(BODY, signed(), secret)
    parsed: Any = {"type": "run.ended"}
    with pytest.raises(TypeError, match="raw body"):
        verify_webhook(parsed, signed(), SECRET)
