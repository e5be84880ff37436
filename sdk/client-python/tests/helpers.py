"""Players, tickets and logs for the tests."""

import json
import secrets
from collections.abc import Callable
from typing import Any, TypeAlias

import pytest

from reprise_client import Client, LogRejected, schema

KEY = "the-key-of-a-test-backend"
SETUP = {"faction": "order", "leader": "high_cleric"}

Connect: TypeAlias = Callable[..., Client]


def new_name() -> str:
    return secrets.token_hex(8)


def open_ticket(client: Client, player: str, *, paced: bool = False) -> schema.Opened:
    return client.open_run(
        players=[player], ruleset="autobattler", custody="ticketed", setup=SETUP, paced=paced
    )


def false_log(header: dict[str, Any], claim: object = None) -> str:
    lines = [header, {"by": 0, "command": "abandon"}, {"claim": claim}]
    return "".join(json.dumps(line) + "\n" for line in lines)


def true_log(client: Client, header: dict[str, Any]) -> str:
    # The report on a false claim has the true outcome.
    with pytest.raises(LogRejected) as rejected:
        client.verify(false_log(header))
    return false_log(header, rejected.value.report["outcome"])


def finish_run(client: Client, player: str) -> tuple[str, str]:
    """Gives the run's id and its receipt."""
    ticket = open_ticket(client, player)
    receipt = client.submit(true_log(client, ticket["header"]))["receipt"]
    assert receipt
    return ticket["run"], receipt


def raise_flag(client: Client) -> str:
    name = "x" + new_name()
    finish_run(client, name)
    finish_run(client, name.upper())
    for _ in range(50):
        for flag in client.flags(player=name.upper()):
            return flag["id"]
    raise AssertionError("two names that differ only in case have raised no flag")
