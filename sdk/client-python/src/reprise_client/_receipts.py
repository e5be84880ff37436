"""Checks a receipt with the service's public keys."""

from collections.abc import Mapping
from typing import Any, NotRequired, TypedDict, cast

import jwt

from ._errors import InvalidReceipt
from ._verdicts import at_least
from .schema import Assurance, ExactInteger, Pace, Unproved, Verdict

ALGORITHM = "EdDSA"
RECEIPT_VERSION = 1


class JournalPosition(TypedDict):
    """The commit that holds a run's last record, and the journal's head after it."""

    commit: int
    head: str


class Claims(TypedDict):
    """What a receipt certifies."""

    receipt: int
    run: str
    players: list[str]
    ruleset: str
    rules_version: int
    content: str
    challenge: str | None
    events: int
    head: str
    outcome: Any
    scores: list[ExactInteger] | None
    verdict: Verdict
    assurance: Assurance
    pace: NotRequired[Pace]
    unproved: NotRequired[list[Unproved]]
    iat: int
    accepted_at: str
    journal: JournalPosition


def verify_receipt(
    receipt: str,
    keys: Mapping[str, Any],
    *,
    player: str,
    ruleset: str,
    run: str | None = None,
    challenge: str | None = None,
    require: Assurance = "ticketed",
) -> Claims:
    """Returns the claims of a genuine receipt for a verified run of this player and game.

    `keys` is the service's JWKS. `run` and `challenge` are compared if they are given, and
    `require` is the least assurance. Only `Client.check_receipt` knows of an annulment.

    Raises `InvalidReceipt` for any other receipt.
    """
    accepted = at_least(require)
    claims = _signed_claims(receipt, keys)
    if claims.get("receipt") != RECEIPT_VERSION:
        raise InvalidReceipt("unknown_receipt_version", "this client reads receipts of version 1")
    matches = {
        "verdict": claims["verdict"] == "verified",
        "players": player in claims["players"],
        "ruleset": claims["ruleset"] == ruleset,
        "run": run is None or claims["run"] == run,
        "challenge": challenge is None or claims["challenge"] == challenge,
    }
    for name, is_expected in matches.items():
        if not is_expected:
            raise InvalidReceipt("receipt_mismatch", f"the receipt has {name} {claims[name]!r}")
    if claims["assurance"] not in accepted:
        message = f"the run is {claims['assurance']}, and {require} is required"
        raise InvalidReceipt("low_assurance", message)
    return cast(Claims, claims)


def _signed_claims(receipt: str, keys: Mapping[str, Any]) -> dict[str, Any]:
    if not isinstance(keys, Mapping) or not isinstance(keys.get("keys"), list):
        raise TypeError("`keys` is the parsed JSON of the service's /.well-known/jwks.json")
    # A receipt comes from a player's request, which can hold any JSON value.
    if not isinstance(receipt, str) or not receipt.isascii():
        raise InvalidReceipt("bad_receipt", "a receipt is a string of ASCII")
    receipt = receipt.strip()
    try:
        header = jwt.get_unverified_header(receipt)
        if header.get("alg") != ALGORITHM:
            raise InvalidReceipt("unknown_algorithm", f"a receipt is signed with {ALGORITHM}")
        key = next((key for key in keys["keys"] if key["kid"] == header.get("kid")), None)
        if key is None:
            raise InvalidReceipt("unknown_key", "the receipt's key is unknown, or is revoked")
        # `iat` is the time of the service's clock, which may be ahead of this one.
        return jwt.decode(receipt, jwt.PyJWK(key), [ALGORITHM], options={"verify_iat": False})
    except jwt.InvalidSignatureError as error:
        raise InvalidReceipt("bad_signature", "the receipt's signature is wrong") from error
    except (jwt.InvalidTokenError, RecursionError) as error:
        raise InvalidReceipt("bad_receipt", "the receipt is not a JWT") from error
