"""Requests and their answers, when the network works."""

import io
import json
import pickle
from collections.abc import Callable
from typing import Any

import pytest
from helpers import (
    KEY,
    SETUP,
    Connect,
    false_log,
    finish_run,
    new_name,
    open_ticket,
    raise_flag,
    true_log,
)
from proxy import Answer, Proxy

from reprise_client import Client, LogNotJudged, LogRejected, RequestRefused


def test_a_ticket_is_played_and_read_back(client: Client) -> None:
    ticket = open_ticket(client, new_name())
    run = ticket["run"]
    player = client.with_token(ticket["tokens"][0])
    result = player.submit(true_log(client, ticket["header"]))
    assert (result["run"], result["assurance"], result["scores"]) == (run, "ticketed", [0])
    assert player.get_run(run)["status"] == "ended"
    assert player.get_receipt(run)["receipt"] == result["receipt"]
    assert json.loads(player.get_log(run).splitlines()[0]) == ticket["header"]
    assert client.verify(player.get_log(run, format="rpl"))["head"] == result["head"]
    assert (player.get_me()["kind"], client.get_me()["kind"]) == ("player", "backend")


def test_a_cheat_is_an_error_with_its_report(client: Client) -> None:
    player = new_name()
    ticket = open_ticket(client, player)
    with pytest.raises(LogRejected) as rejected:
        client.with_token(ticket["tokens"][0]).submit(false_log(ticket["header"]))
    error = pickle.loads(pickle.dumps(rejected.value))
    assert (error.code, error.report["verdict"]) == ("claim_mismatch", "false_claim")
    assert [it["run"] for it in client.rejections(player=player)] == [ticket["run"]]


def test_a_log_without_a_ticket_passes_only_on_request(client: Client) -> None:
    header = open_ticket(client, new_name())["header"]
    del header["custody"]
    log = true_log(client, header)
    with pytest.raises(LogRejected, match="low_assurance"):
        client.submit(log)
    assert client.submit(log, require="replayed")["assurance"] == "replayed"


def test_unknown_rules_accuse_nobody(client: Client) -> None:
    header = open_ticket(client, new_name())["header"]
    with pytest.raises(LogNotJudged, match="unknown_version"):
        client.submit(false_log({**header, "rules_version": 999}))


def test_a_cut_upload_and_an_unknown_ticket_accuse_nobody(client: Client) -> None:
    header = open_ticket(client, new_name())["header"]
    for log, code in [
        ("", "not_a_log"),
        (false_log(header).splitlines()[0], "unsealed"),
        (true_log(client, {**header, "seed": "07" * 32}), "unknown_custody"),
    ]:
        with pytest.raises(LogNotJudged, match=code):
            client.submit(log)


def test_a_refereed_run(client: Client) -> None:
    opened = client.open_run(players=["ann", new_name()], ruleset="xiangqi", custody="refereed")
    run = opened["run"]
    red, black = map(client.with_token, opened["tokens"])
    turn = red.play(run, head=run, command={"move": "h2e2"})
    assert [it["head"] for it in black.wait_for_events(run, after=0)["events"]] == [turn["head"]]
    assert client.get_state(run, at=0, seat=1) == opened["turns"][1]
    with pytest.raises(RequestRefused) as stale:
        black.play(run, head=run, command="resign")
    assert (stale.value.status, stale.value.code) == (409, "stale_head")
    assert stale.value.problem["head"] == turn["head"]


def test_a_challenge(client: Client) -> None:
    player = new_name()
    made = client.create_challenge(ruleset="autobattler", custody="ticketed", setup=SETUP)
    key = new_name()
    ticket = client.open_run(players=[player], challenge=made["id"], idempotency_key=key)
    assert client.open_run(players=[player], challenge=made["id"], idempotency_key=key) == ticket
    client.submit(true_log(client, ticket["header"]))
    assert client.get_challenge(made["id"]) == made
    assert [it["player"] for it in client.get_leaderboard(made["id"])["entries"]] == [player]


def test_a_flag_has_its_runs(client: Client) -> None:
    flag = client.get_flag(raise_flag(client))
    assert flag["reason"] == "similar_name"
    assert {run["run"] for run in flag["runs"]} == {flag["run"], flag["other_run"]}


@pytest.mark.parametrize(
    "name", ["a/b", "..", ".", "../keys", "紅", "a b+c&d=e?f#g", "%2F", "a\\b"]
)
def test_a_name_stays_a_name(client: Client, name: str) -> None:
    run, _ = finish_run(client, name)
    assert client.ban(name, reason="a test")["player"] == name
    assert client.get_player(name)["ban"]
    assert client.lift_ban(name, reason=name) == {"player": name, "was_banned": True}
    assert list(client.audit(player=name, action="lift_ban"))[-1]["reason"] == name
    assert run in [it["run"] for it in client.runs(player=name)]


def test_a_list_goes_on_past_an_empty_page(client: Client, admin: Client, proxy: Proxy) -> None:
    player = new_name()
    runs = [finish_run(admin, player)[0] for _ in range(5)]
    assert [it["run"] for it in client.runs(player=player, order="oldest", limit=2)] == runs
    assert len(proxy.requests) == 3
    cursor = admin.call("GET", ["v1", "runs"], query={"player": player, "limit": 2})["next"]
    proxy.faults = [Answer(200, json.dumps({"runs": [], "next": cursor}).encode())]
    assert len(list(client.runs(player=player))) == 3


def test_an_integer_above_2_to_the_53_is_sent_as_a_string(client: Client, proxy: Proxy) -> None:
    proxy.faults = [Answer(200, b"{}")]
    client.play("a", head="a", command={"bids": [2**53, 2**53 + 1, -(2**53) - 1, True]})
    bids = json.loads(proxy.requests[0].body)["command"]["bids"]
    assert bids == [9007199254740992, "9007199254740993", "-9007199254740993", True]


def test_a_token_from_a_file_may_end_with_a_line_break(connect: Connect) -> None:
    assert connect(token=f"{KEY}\r\n").get_me()["role"] == "admin"


def test_a_mistake_sends_nothing(client: Client, proxy: Proxy) -> None:
    wrong: Any = io.BytesIO(b"a log")
    mistakes: list[Callable[[], object]] = [
        lambda: client.erase_player(""),
        lambda: client.erase_player(wrong),
        lambda: client.submit(wrong),
        lambda: client.submit(b"a log", require=wrong),
        lambda: client.open_run(players=["ann"], idempotency_key=" "),
        lambda: client.with_token(""),
        lambda: client.call("GET", "/v1/me"),
    ]
    for mistake in mistakes:
        with pytest.raises((TypeError, ValueError)):
            mistake()
    assert proxy.requests == []


@pytest.mark.parametrize(
    ("url", "token"),
    [
        ("127.0.0.1:7377", KEY),
        ("http://127.0.0.1/?a=secret", KEY),
        ("http://ann:secret@127.0.0.1", KEY),
        ("http://127.0.0.1", "a\nsecret"),
    ],
)
def test_a_bad_setting_is_refused_and_not_quoted(url: str, token: str) -> None:
    with pytest.raises(ValueError) as error:
        Client(url, token)
    assert "secret" not in str(error.value)
