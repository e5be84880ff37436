"""The service's routes as methods."""

import copy
import secrets
from collections.abc import AsyncIterator, Mapping, Sequence
from time import monotonic
from typing import Any, Literal, Self, Unpack

import httpx
from anyio import sleep

from . import _encoding, schema
from ._errors import InvalidReceipt, RequestRefused
from ._receipts import Claims, verify_receipt
from ._retries import Retries, failure_of_connection, failure_of_response, json_object
from ._verdicts import at_least, check_report

# mypy: disable-error-code="no-any-return"
# Each method's annotation gives its answer the type that /openapi.json has for it.


class AsyncClient:
    """Calls one service with one token: a key, a pass or a player's token.

    `timeout_seconds` limits one try, and no try begins later than `retry_seconds` after the first.
    `http` is for settings such as a private CA, and stays open when this client is closed.

    Every method can raise `RequestRefused` and `Unavailable`.
    """

    def __init__(
        self,
        url: str,
        token: str | None = None,
        *,
        timeout_seconds: float = 30,
        retry_seconds: float = 60,
        http: httpx.AsyncClient | None = None,
    ) -> None:
        if not (timeout_seconds > 0 and retry_seconds >= 0):
            raise ValueError("`timeout_seconds` is above 0, and `retry_seconds` is 0 or more")
        self._url = _encoding.base_url(url)
        self._token = None if token is None else _encoding.header_value("a token", token)
        self._timeout_seconds = timeout_seconds
        self._retry_seconds = retry_seconds
        self._owns_http = http is None
        # Each long poll holds a connection, and must not make other requests wait for one.
        limits = httpx.Limits(max_connections=None, max_keepalive_connections=20)
        self._http = http or httpx.AsyncClient(limits=limits)

    def with_token(self, token: str) -> Self:
        """A client that sends another token, over this one's connections."""
        other = copy.copy(self)
        other._token = _encoding.header_value("a token", token)
        other._owns_http = False
        return other

    async def aclose(self) -> None:
        """Closes the connections."""
        if self._owns_http:
            await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    # Tickets and submissions

    async def open_run(
        self, *, idempotency_key: str | None = None, **terms: Unpack[schema.Open]
    ) -> schema.Opened:
        """Opens a ticket, a refereed run or an attempt at a challenge.

        Calls with the same `idempotency_key` open one run. By default each call has a random key.
        """
        key = secrets.token_hex(16) if idempotency_key is None else idempotency_key
        headers = {"Idempotency-Key": _encoding.header_value("an idempotency key", key)}
        return await self.call("POST", ["v1", "runs"], body=terms, headers=headers, idempotent=True)

    async def submit(
        self, log: bytes | str, *, require: schema.Assurance = "ticketed"
    ) -> schema.Submitted:
        """Has a log verified and stored, and returns its result and receipt.

        Raises `LogRejected` or `LogNotJudged` unless it is verified. A log without a ticket, whose
        player chose the seed, is rejected unless `require` is "replayed".
        """
        accepted = at_least(require)
        body = _encoding.log_body(log)
        report = await self.call("POST", ["v1", "submissions"], body=body, idempotent=True)
        check_report(report, accepted)
        return report

    async def verify(self, log: bytes | str) -> schema.Report:
        """Has a log judged by the rules alone. It checks no ticket, and stores nothing.

        Raises `LogRejected` or `LogNotJudged` unless it is verified.
        """
        body = _encoding.log_body(log)
        report = await self.call("POST", ["v1", "verify"], body=body, idempotent=True)
        check_report(report)
        return report

    async def post_progress(
        self, run: str, **progress: Unpack[schema.Progress]
    ) -> schema.StoredProgress:
        """Stores the head that a paced ticket has reached."""
        path = ["v1", "runs", run, "progress"]
        return await self.call("POST", path, body=progress, idempotent=True)

    # Refereed runs

    async def play(self, run: str, **event: Unpack[schema.Append]) -> schema.Turn:
        """Plays a `command` after a `head`."""
        return await self.call("POST", ["v1", "runs", run, "events"], body=event, idempotent=True)

    async def get_state(
        self, run: str, *, at: int | None = None, seat: int | None = None
    ) -> schema.Turn:
        """A seat's view and legal commands, now or after the event `at`."""
        return await self._get(["v1", "runs", run, "state"], {"at": at, "as": seat})

    async def wait_for_events(
        self, run: str, *, after: int, wait: int = 25, seat: int | None = None
    ) -> schema.Update:
        """The events after the first `after`. It waits up to `wait` seconds for one."""
        patient = copy.copy(self)
        patient._timeout_seconds += max(wait, 0)
        query = {"after": after, "wait": wait, "as": seat}
        return await patient._get(["v1", "runs", run, "events"], query)

    # Results

    async def get_run(self, run: str) -> schema.Described:
        """A run's status and result."""
        return await self._get(["v1", "runs", run])

    async def get_log(self, run: str, *, format: Literal["jsonl", "rpl"] = "jsonl") -> bytes:
        """A run's log, as text or in the binary form."""
        target = _encoding.target(["v1", "runs", run, "log"], {"format": format})
        return await self._send("GET", target, {}, None, idempotent=True, is_json=False)

    def runs(
        self, **filters: Unpack[schema.GetRunsParametersQuery]
    ) -> AsyncIterator[schema.Summary]:
        """Every run that matches. `limit` is the size of each page that is fetched."""
        return self._items(["v1", "runs"], filters, "runs")

    def rejections(
        self, **filters: Unpack[schema.GetRejectionsParametersQuery]
    ) -> AsyncIterator[schema.Evidence]:
        """Every refused log that matches."""
        return self._items(["v1", "rejections"], filters, "rejections")

    async def get_player(self, player: str) -> schema.Player:
        """A player's ratings and any ban."""
        return await self._get(["v1", "players", player])

    async def get_ladder(
        self, ruleset: str, **query: Unpack[schema.GetLaddersRulesetParametersQuery]
    ) -> schema.LadderPage:
        """One page of a game's ratings."""
        return await self._get(["v1", "ladders", ruleset], query)

    # Receipts

    async def get_receipt(self, run: str) -> schema.Signed:
        """The receipt of a run that has ended."""
        return await self._get(["v1", "runs", run, "receipt"])

    async def get_public_keys(self) -> dict[str, Any]:
        """The JWKS for `verify_receipt`. It lacks the keys that have been revoked."""
        return await self._get([".well-known", "jwks.json"])

    async def check_receipt(
        self,
        receipt: str,
        *,
        player: str,
        ruleset: str,
        run: str | None = None,
        challenge: str | None = None,
        require: schema.Assurance = "ticketed",
    ) -> Claims:
        """`verify_receipt` with the service's present keys. It also refuses an annulled run."""
        claims = verify_receipt(
            receipt,
            await self.get_public_keys(),
            player=player,
            ruleset=ruleset,
            run=run,
            challenge=challenge,
            require=require,
        )
        try:
            stored = await self.get_run(claims["run"])
        except RequestRefused as error:
            if error.code != "no_such_run":
                raise
            raise InvalidReceipt("not_in_journal", "the service lacks the receipt's run") from error
        if stored["annulled"]:
            raise InvalidReceipt("annulled", "the receipt's run has been annulled")
        return claims

    # Challenges

    async def create_challenge(self, **terms: Unpack[schema.NewChallenge]) -> schema.ChallengeInfo:
        """Makes a challenge or a series. Calls with the same `id` and terms make one."""
        if terms.get("id") is None:
            terms["id"] = secrets.token_hex(8)
        return await self.call("POST", ["v1", "challenges"], body=terms, idempotent=True)

    async def get_challenge(self, challenge: str) -> schema.ChallengeInfo:
        """A challenge, or the newest occurrence of a series."""
        return await self._get(["v1", "challenges", challenge])

    def challenges(
        self, **filters: Unpack[schema.GetChallengesParametersQuery]
    ) -> AsyncIterator[schema.ChallengeInfo]:
        """Every challenge that matches, the last made first."""
        return self._items(["v1", "challenges"], filters, "challenges")

    async def get_leaderboard(
        self, challenge: str, **query: Unpack[schema.GetChallengesIdLeaderboardParametersQuery]
    ) -> schema.Leaderboard:
        """One page of a challenge's leaderboard."""
        return await self._get(["v1", "challenges", challenge, "leaderboard"], query)

    async def stop_series(self, series: str, *, reason: str | None = None) -> schema.ChallengeInfo:
        """Stops a series. Its newest occurrence goes on until it closes."""
        path = ["v1", "challenges", series, "repeat"]
        return await self.call("DELETE", path, query={"reason": reason}, idempotent=True)

    # Passes and tokens

    async def get_me(self) -> schema.Me:
        """Whose this client's token is."""
        return await self._get(["v1", "me"])

    async def issue_pass(self, **grant: Unpack[schema.Grant]) -> schema.Issued:
        """Issues a pass, with which a player opens their own runs."""
        return await self.call("POST", ["v1", "passes"], body=grant)

    async def revoke_pass(self, pass_id: str, *, reason: str | None = None) -> schema.RevokedPass:
        """Ends a pass."""
        path = ["v1", "passes", pass_id]
        return await self.call("DELETE", path, query={"reason": reason}, idempotent=True)

    async def reissue_token(
        self, run: str, seat: int, *, reason: str | None = None
    ) -> schema.NewToken:
        """Gives a seat a new token, which ends its earlier one."""
        return await self.call("POST", ["v1", "runs", run, "tokens", seat], body={"reason": reason})

    async def revoke_token(
        self, run: str, seat: int, *, reason: str | None = None
    ) -> schema.RevokedToken:
        """Ends a seat's token."""
        path: list[str | int] = ["v1", "runs", run, "tokens", seat]
        return await self.call("DELETE", path, query={"reason": reason}, idempotent=True)

    # Moderation

    def flags(
        self, **filters: Unpack[schema.GetFlagsParametersQuery]
    ) -> AsyncIterator[schema.Flag]:
        """Every flag that matches. By default those are the open ones."""
        return self._items(["v1", "flags"], filters, "flags")

    async def get_flag(self, flag: str) -> schema.FlagWithRuns:
        """A flag, with its runs."""
        return await self._get(["v1", "flags", flag])

    async def dismiss_flag(self, flag: str, *, reason: str | None = None) -> schema.Flag:
        """Closes a flag, as one that shows nothing wrong."""
        path = ["v1", "flags", flag, "dismiss"]
        return await self.call("POST", path, body={"reason": reason}, idempotent=True)

    async def annul(self, run: str, **annulment: Unpack[schema.Annul]) -> schema.Changes:
        """Takes away all that a run has earned or cost."""
        path = ["v1", "runs", run, "annul"]
        return await self.call("POST", path, body=annulment, idempotent=True)

    async def undo_annul(self, run: str, *, reason: str | None = None) -> schema.Changes:
        """Makes an annulled run count again."""
        path = ["v1", "runs", run, "annul"]
        return await self.call("DELETE", path, query={"reason": reason}, idempotent=True)

    async def ban(self, player: str, **ban: Unpack[schema.NewBan]) -> schema.Banned:
        """Bans a player. Each call replaces the ban, and is an event for webhooks."""
        path = ["v1", "players", player, "ban"]
        return await self.call("POST", path, body=ban, idempotent=ban.get("preview", False))

    async def lift_ban(self, player: str, *, reason: str | None = None) -> schema.Lifted:
        """Lifts a player's ban."""
        path = ["v1", "players", player, "ban"]
        return await self.call("DELETE", path, query={"reason": reason}, idempotent=True)

    async def export_player(self, player: str, *, reason: str | None = None) -> schema.Export:
        """All that the service holds about a player. Each call goes into the audit trail."""
        return await self.call("GET", ["v1", "players", player, "export"], query={"reason": reason})

    async def erase_player(self, player: str, *, reason: str | None = None) -> schema.Erased:
        """Erases a player's name and logs, for good."""
        return await self.call("DELETE", ["v1", "players", player], query={"reason": reason})

    async def end_season(
        self, ruleset: str, **ending: Unpack[schema.EndSeason]
    ) -> schema.SeasonList:
        """Ends a game's `season`, and starts the next."""
        path = ["v1", "ladders", ruleset, "seasons"]
        return await self.call("POST", path, body=ending, idempotent=True)

    def audit(
        self, **filters: Unpack[schema.GetAuditParametersQuery]
    ) -> AsyncIterator[schema.Action]:
        """Every entry of the audit trail that matches."""
        return self._items(["v1", "audit"], filters, "actions")

    # Webhooks

    async def create_webhook(self, **webhook: Unpack[schema.NewWebhook]) -> schema.CreatedWebhook:
        """Adds a webhook. Only this answer has its `secret`."""
        return await self.call("POST", ["v1", "webhooks"], body=webhook)

    async def get_webhooks(self) -> schema.Webhooks:
        """All webhooks, with how far each has got."""
        return await self._get(["v1", "webhooks"])

    async def resume_webhook(self, webhook: str, *, reason: str | None = None) -> schema.Webhook:
        """Has a webhook go on at once."""
        path = ["v1", "webhooks", webhook, "resume"]
        return await self.call("POST", path, body={"reason": reason})

    async def delete_webhook(self, webhook: str, *, reason: str | None = None) -> schema.Webhook:
        """Deletes a webhook."""
        return await self.call("DELETE", ["v1", "webhooks", webhook], query={"reason": reason})

    # Any route

    async def call(
        self,
        method: Literal["GET", "POST", "DELETE"],
        path: Sequence[str | int],
        *,
        query: Mapping[str, object] | None = None,
        body: Mapping[str, object] | bytes | None = None,
        headers: Mapping[str, str] | None = None,
        idempotent: bool = False,
    ) -> Any:
        """Calls a route that answers with JSON. `path` has its segments, such as `["v1", "keys"]`.

        Unless it is `idempotent`, the request is repeated only if it was not carried out.
        """
        if isinstance(path, str):
            raise TypeError('`path` is a list of segments, such as ["v1", "keys"]')
        headers = dict(headers or {})
        if isinstance(body, bytes):
            headers["Content-Type"] = "application/octet-stream"
        elif body is not None:
            headers["Content-Type"] = "application/json"
            body = _encoding.json_body(body)
        target = _encoding.target(path, query or {})
        return await self._send(method, target, headers, body, idempotent=idempotent, is_json=True)

    async def _get(self, path: Sequence[str], query: Mapping[str, object] | None = None) -> Any:
        return await self.call("GET", path, query=query, idempotent=True)

    async def _items(
        self, path: Sequence[str], query: Mapping[str, object], field: str
    ) -> AsyncIterator[Any]:
        while True:
            page = await self._get(path, query)
            for item in page[field]:
                yield item
            # A filtered page can be empty and still have a `next`.
            if page["next"] is None:
                return
            query = {**query, "cursor": page["next"]}

    async def _send(
        self,
        method: str,
        target: str,
        headers: Mapping[str, str],
        content: bytes | None,
        *,
        idempotent: bool,
        is_json: bool,
    ) -> Any:
        if self._token is not None:
            headers = {**headers, "Authorization": f"Bearer {self._token}"}
        request = self._http.build_request(
            method,
            self._url + target,
            headers=headers,
            content=content,
            timeout=self._timeout_seconds,
        )
        retries = Retries(idempotent=idempotent, seconds=self._retry_seconds)
        while True:
            try:
                response, body = await self._try(request)
            except httpx.RequestError as error:
                failure = failure_of_connection(error)
            else:
                answer = json_object(body) if is_json else body
                if response.is_success and answer is not None:
                    return answer
                failure = failure_of_response(response, body)
            await sleep(retries.pause_after(failure))

    async def _try(self, request: httpx.Request) -> tuple[httpx.Response, bytes]:
        deadline = monotonic() + self._timeout_seconds
        response = await self._http.send(request, stream=True, follow_redirects=False)
        try:
            body = bytearray()
            # httpx limits each wait for the network, and so would let a body trickle for ever.
            async for chunk in response.aiter_bytes():
                if monotonic() > deadline:
                    raise httpx.ReadTimeout("the answer is too slow", request=request)
                body += chunk
            return response, bytes(body)
        finally:
            await response.aclose()
