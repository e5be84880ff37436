"""What the client repeats, and that the service then does it only once."""

import socket
from collections.abc import Callable
from email.utils import formatdate
from time import time

import httpx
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
from proxy import Answer, Fault, Proxy, problem

from reprise_client import Client, LogRejected, RequestRefused, Unavailable


def stored(admin: Client) -> object:
    """The newest of all that a repeated request could add or change."""
    query = {"order": "newest", "limit": 3}
    return [
        admin.call("GET", ["v1", name], query=query) for name in ["runs", "rejections", "audit"]
    ]


def test_an_idempotent_write_is_repeated_and_counts_once(
    client: Client, admin: Client, proxy: Proxy
) -> None:
    def twice(call: Callable[[], object]) -> None:
        states = [stored(admin)]
        proxy.after_service = lambda: states.append(stored(admin))
        proxy.faults = ["drop"]
        call()
        before, after_first, after_second = states
        assert before != after_first == after_second

    player = new_name()
    twice(lambda: open_ticket(client, player))
    assert len(list(admin.runs(player=player))) == 1

    ticket = open_ticket(admin, player)
    log = true_log(admin, ticket["header"])
    twice(lambda: client.with_token(ticket["tokens"][0]).submit(log))
    twice(lambda: client.annul(ticket["run"], reason="a test"))
    twice(lambda: client.undo_annul(ticket["run"]))

    cheat = false_log(open_ticket(admin, player)["header"])

    def submit_cheat() -> None:
        with pytest.raises(LogRejected, match="claim_mismatch"):
            client.submit(cheat)

    twice(submit_cheat)

    run = admin.open_run(players=[player, new_name()], ruleset="xiangqi", custody="refereed")["run"]
    twice(lambda: client.play(run, head=run, by=0, command={"move": "h2e2"}))
    twice(lambda: client.revoke_token(run, 0))

    twice(
        lambda: client.create_challenge(
            ruleset="autobattler", custody="ticketed", setup=SETUP, repeat="daily"
        )
    )
    series = next(admin.challenges())["series"]
    assert series
    twice(lambda: client.stop_series(series))

    issued = admin.issue_pass(player=player, ruleset="autobattler")
    twice(lambda: client.revoke_pass(issued["id"], reason="a test"))
    flag = raise_flag(admin)
    twice(lambda: client.dismiss_flag(flag))
    admin.ban(player, reason="a test")
    twice(lambda: client.lift_ban(player))
    season = admin.get_ladder("xiangqi")["season"]
    twice(lambda: client.end_season("xiangqi", season=season))


def test_progress_and_a_preview_are_repeated(client: Client, admin: Client, proxy: Proxy) -> None:
    run = open_ticket(admin, new_name(), paced=True)["run"]
    proxy.faults = ["drop"]
    posted = client.post_progress(run, events=1, head="a" * 64)
    assert posted == admin.post_progress(run, events=1, head="a" * 64)
    proxy.faults = ["drop"]
    assert client.ban(new_name(), reason="a test", preview=True)["preview"]


def test_any_other_write_is_not_repeated_once_it_is_sent(
    client: Client, admin: Client, proxy: Proxy
) -> None:
    def once(call: Callable[[], object], action: str) -> None:
        before = len(list(admin.audit(action=action)))
        proxy.faults = ["drop"]
        proxy.requests.clear()
        with pytest.raises(Unavailable, match="connection_lost") as lost:
            call()
        assert lost.value.may_have_happened
        assert len(proxy.requests) == 1
        assert len(list(admin.audit(action=action))) == before + 1

    player = new_name()
    run, _ = finish_run(admin, player)
    once(lambda: client.issue_pass(player=player, ruleset="duel", reason="a test"), "issue_pass")
    once(lambda: client.reissue_token(run, 0), "reissue_token")
    once(lambda: client.ban(player, reason="a test"), "ban")
    once(lambda: client.export_player(player), "export")
    once(lambda: client.erase_player(player), "erase")
    once(lambda: client.create_webhook(url=proxy.url, events=["season.ended"]), "create_webhook")
    [webhook] = admin.get_webhooks()["webhooks"]
    once(lambda: client.resume_webhook(webhook["id"]), "resume_webhook")
    once(lambda: client.delete_webhook(webhook["id"]), "delete_webhook")
    key = {"name": "a test", "role": "viewer"}
    once(lambda: client.call("POST", ["v1", "keys"], body=key), "create_key")


@pytest.mark.parametrize(
    ("status", "code"), [(503, "busy"), (503, "stopping"), (429, "rate_limited"), (408, "too_slow")]
)
def test_any_write_is_repeated_if_it_was_not_begun(
    client: Client, proxy: Proxy, status: int, code: str
) -> None:
    proxy.faults = [problem(status, code)]
    assert client.issue_pass(player="ann", ruleset="duel")["pass"]
    assert len(proxy.requests) == 2


@pytest.mark.parametrize(
    ("fault", "code"),
    [
        (problem(503, "no_leader"), "no_leader"),
        (problem(503, "journal_stopped"), "journal_stopped"),
        (Answer(502), "bad_response"),
        (Answer(504), "bad_response"),
        ("cut", "connection_lost"),
    ],
)
def test_an_outage_that_may_follow_the_write(
    client: Client, proxy: Proxy, fault: Fault, code: str
) -> None:
    proxy.faults = [fault]
    with pytest.raises(Unavailable) as outage:
        client.issue_pass(player="ann", ruleset="duel")
    assert (outage.value.code, outage.value.may_have_happened) == (code, True)
    proxy.faults = [fault]
    assert open_ticket(client, new_name())["header"]
    assert len(proxy.requests) == 3


@pytest.mark.parametrize("fault", ["hang", "trickle"])
def test_a_try_times_out(connect: Connect, proxy: Proxy, fault: Fault) -> None:
    proxy.faults = [fault]
    with pytest.raises(Unavailable, match="timeout") as outage:
        connect(timeout_seconds=0.3).issue_pass(player="ann", ruleset="duel")
    assert outage.value.may_have_happened


def test_a_long_poll_has_its_wait_beside_the_timeout(connect: Connect, admin: Client) -> None:
    run = admin.open_run(players=["ann", new_name()], ruleset="xiangqi", custody="refereed")["run"]
    client = connect(timeout_seconds=0.9, retry_seconds=5)
    assert client.wait_for_events(run, after=0, wait=1, seat=1)["events"] == []


def test_retry_after_is_waited_for(client: Client, proxy: Proxy) -> None:
    proxy.faults = [problem(429, "rate_limited", retry_after="1")]
    client.get_me()
    first, second = proxy.requests
    assert second.time - first.time >= 1


@pytest.mark.parametrize("as_date", [False, True])
def test_a_retry_after_past_the_limit_ends_the_call(
    client: Client, proxy: Proxy, as_date: bool
) -> None:
    retry_after = formatdate(time() + 3600, usegmt=True) if as_date else "3600"
    proxy.faults = [problem(503, "busy", retry_after)]
    with pytest.raises(Unavailable) as outage:
        client.get_me()
    assert (outage.value.status, outage.value.may_have_happened) == (503, False)
    assert outage.value.retry_after == pytest.approx(3600, abs=60)


def test_the_last_error_remembers_an_earlier_doubt(client: Client, proxy: Proxy) -> None:
    proxy.faults = ["drop", problem(401, "key_revoked")]
    with pytest.raises(RequestRefused) as refused:
        open_ticket(client, new_name())
    assert refused.value.may_have_happened


def test_a_service_that_is_down_is_no_verdict(connect: Connect) -> None:
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        client = connect(f"http://127.0.0.1:{not_listening.getsockname()[1]}", retry_seconds=0.3)
        with pytest.raises(Unavailable, match="unreachable") as outage:
            client.submit(b"a log")
    assert (outage.value.status, outage.value.may_have_happened) == (None, False)


@pytest.mark.parametrize(
    "answer", [Answer(200), Answer(200, b"{}"), Answer(413), problem(500, "journal_error")]
)
def test_a_useless_answer_is_no_verdict(client: Client, proxy: Proxy, answer: Answer) -> None:
    proxy.faults = [answer]
    with pytest.raises(Unavailable):
        client.submit(b"a log")
    assert len(proxy.requests) == 1


def test_a_lasting_limit_is_a_refusal(client: Client, proxy: Proxy) -> None:
    player = new_name()
    with pytest.raises(RequestRefused) as refused:
        for _ in range(100):
            proxy.requests.clear()
            open_ticket(client, player)
    assert (refused.value.status, refused.value.code) == (429, "too_many_tickets")
    assert len(proxy.requests) == 1


def test_no_redirect_is_followed(url: str, proxy: Proxy) -> None:
    with Proxy(url) as elsewhere, httpx.Client(follow_redirects=True) as http:
        proxy.faults = [Answer(307, headers={"Location": f"{elsewhere.url}v1/me"})]
        with pytest.raises(Unavailable, match="redirect"):
            Client(proxy.url, KEY, http=http).get_me()
        assert elsewhere.requests == []
