"""Checks the clients that `.ci/openapi` has generated in the working folder, and plays with one.

Usage: generated_client.py PATH_OF_REPRISE URL
"""

import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from io import BytesIO
from pathlib import Path

from generated_api import AuthenticatedClient
from generated_api.api.default import (
    get_feed,
    get_metrics,
    get_runs_id_events,
    get_runs_id_log,
    post_runs,
    post_runs_id_events,
    post_submissions,
    post_verify,
)
from generated_api.models import Append, Custody, Open, Opened, Problem, Verdict
from generated_api.types import File

REPRISE, URL = sys.argv[1:]


def client(token: str = os.environ["REPRISE_TOKEN"]) -> AuthenticatedClient:
    return AuthenticatedClient(URL, token)


def upload(log: bytes) -> File:
    return File(BytesIO(log))


def check_nothing_is_skipped() -> None:
    document = json.loads(Path("openapi.json").read_text())
    operations = [each for path in document["paths"].values() for each in path.values()]
    schemas = document["components"]["schemas"]
    # A plain string or number gets no class.
    models = [
        name
        for name, each in schemas.items()
        if "properties" in each or "enum" in each or "allOf" in each
    ]
    assert operations and models
    first = Path("by_openapi_generator/openapi_client")
    methods = (first / "api/default_api.py").read_text()
    for operation in operations:
        name = operation["operationId"]
        assert f"def {name}(" in methods, name
        assert Path(f"generated_api/api/default/{name}.py").exists(), name
    for package in first, Path("generated_api"):
        code = "".join(file.read_text() for file in package.glob("models/*.py"))
        missing = set(models) - set(re.findall(r"^class (\w+)", code, re.MULTILINE))
        assert not missing, (package, missing)


def play_ticket(form: str) -> None:
    setup = {"faction": "order", "leader": "high_cleric"}
    terms = Open(["ann"], ruleset="autobattler", custody=Custody.TICKETED, setup=setup)
    ticket = post_runs.sync(client=client(), body=terms)
    assert isinstance(ticket, Opened), ticket

    def log_with(claim: object) -> bytes:
        lines = [ticket.header, {"by": 0, "command": "abandon"}, {"claim": claim}]
        return "".join(json.dumps(line) + "\n" for line in lines).encode()

    # The report on a false claim has the true outcome.
    report = post_verify.sync(client=client(), body=upload(log_with(None)))
    assert report.verdict == Verdict.FALSE_CLAIM, report
    export = [REPRISE, "export", "-", "--format", form]
    log = subprocess.check_output(export, input=log_with(report.outcome))
    player = client(ticket.tokens[0])
    answer = post_submissions.sync(client=player, body=upload(log))
    assert (answer.verdict, answer.assurance) == ("verified", "ticketed"), answer
    assert answer.scores == [0] and answer.receipt, answer
    stored = get_runs_id_log.sync_detailed(ticket.run, client=player)
    assert json.loads(stored.parsed.payload.readline()) == ticket.header


def play_refereed() -> None:
    terms = Open(["ann", "bo"], ruleset="xiangqi", custody=Custody.REFEREED)
    opened = post_runs.sync(client=client(), body=terms)
    run = opened.run
    ann, bo = map(client, opened.tokens)
    with ThreadPoolExecutor() as pool:
        poll = pool.submit(get_runs_id_events.sync, run, client=bo, after=0)
        assert not wait([poll], timeout=0.3).done, poll.result()
        turn = post_runs_id_events.sync(run, client=ann, body=Append(run, {"move": "h2e2"}))
        news = poll.result()
    assert [(event.at, event.by, event.head) for event in news.events] == [(1, 0, turn.head)], news
    assert news.turn.waiting_for == [1], news

    problem = post_runs_id_events.sync(run, client=bo, body=Append(run, "resign"))
    assert isinstance(problem, Problem), problem
    assert (problem.status, problem.code, problem.head) == (409, "stale_head", turn.head)
    end = post_runs_id_events.sync(run, client=bo, body=Append(problem.head, "resign"))
    assert end.scores == [2, 0], end


check_nothing_is_skipped()
play_ticket("jsonl")
play_ticket("rpl")
play_refereed()
assert get_feed.sync(client=client(), follow=False).count("event: verdict") == 3
assert b"reprise_requests_total" in get_metrics.sync(client=client()).payload.read()
