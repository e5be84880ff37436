"""Receipts of the real service, and forgeries of them."""

import json
import os
import subprocess
from typing import Any

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from helpers import KEY, finish_run, new_name
from jwt.algorithms import OKPAlgorithm
from jwt.utils import base64url_encode

from reprise_client import Claims, Client, InvalidReceipt, verify_receipt


def code(receipt: Any, keys: dict[str, Any], **expected: Any) -> str:
    with pytest.raises(InvalidReceipt) as invalid:
        verify_receipt(receipt, keys, **{"player": "紅", "ruleset": "autobattler", **expected})
    return invalid.value.code


def test_a_receipt_must_be_for_what_is_expected(admin: Client) -> None:
    run, receipt = finish_run(admin, "紅")
    keys = admin.get_public_keys()
    claims = verify_receipt(f"{receipt}\n", keys, player="紅", ruleset="autobattler", run=run)
    assert claims["scores"] == [0]
    # The claims are not in /openapi.json, so this keeps their type in step.
    assert claims.keys() == Claims.__required_keys__
    for other in [{"player": "bo"}, {"ruleset": "duel"}, {"run": ""}, {"challenge": "daily"}]:
        assert code(receipt, keys, **other) == "receipt_mismatch"
    assert code(receipt, keys, require="refereed") == "low_assurance"


def test_forgeries(admin: Client) -> None:
    _, receipt = finish_run(admin, "紅")
    keys = admin.get_public_keys()
    key = keys["keys"][-1]
    named = {"kid": key["kid"]}
    claims = {**jwt.decode(receipt, options={"verify_signature": False}), "scores": [99]}
    header, _, signature = receipt.split(".")
    changed = base64url_encode(json.dumps(claims).encode()).decode()
    own = Ed25519PrivateKey.generate()
    embedded = {"kid": "own", "jwk": OKPAlgorithm.to_jwk(own.public_key(), as_dict=True)}

    assert code(f"{header}.{changed}.{signature}", keys) == "bad_signature"
    assert code(jwt.encode(claims, own, "EdDSA", named), keys) == "bad_signature"
    assert code(jwt.encode(claims, own, "EdDSA", embedded), keys) == "unknown_key"
    assert code(jwt.encode(claims, key["x"], "HS256", named), keys) == "unknown_algorithm"
    assert code(jwt.encode(claims, "", "none", named), keys) == "unknown_algorithm"
    for junk in ["", "a.b.c", "紅", None, 7, f"{header}.{changed}"]:
        assert code(junk, keys) == "bad_receipt"


def test_genuine_receipts_of_other_kinds(admin: Client, monkeypatch: pytest.MonkeyPatch) -> None:
    _, receipt = finish_run(admin, "紅")
    claims = jwt.decode(receipt, options={"verify_signature": False})
    issuer = Ed25519PrivateKey.generate()
    keys = {"keys": [{**OKPAlgorithm.to_jwk(issuer.public_key(), as_dict=True), "kid": "own"}]}

    def signed(**changes: object) -> str:
        return jwt.encode({**claims, **changes}, issuer, "EdDSA", {"kid": "own"})

    assert code(signed(verdict="stated"), keys) == "receipt_mismatch"
    assert code(signed(assurance="replayed"), keys) == "low_assurance"
    assert code(signed(receipt=2), keys) == "unknown_receipt_version"
    ahead = signed(iat=claims["iat"] + 3600, scores=["9007199254740993"])
    scores = verify_receipt(ahead, keys, player="紅", ruleset="autobattler")["scores"]
    assert scores == ["9007199254740993"]

    monkeypatch.setattr(admin, "get_public_keys", lambda: keys)
    with pytest.raises(InvalidReceipt, match="not_in_journal"):
        admin.check_receipt(signed(run="07" * 32), player="紅", ruleset="autobattler")


def test_the_service_knows_of_an_annulment_and_a_revoked_key(client: Client, url: str) -> None:
    player = new_name()
    run, receipt = finish_run(client, player)
    assert client.check_receipt(receipt, player=player, ruleset="autobattler")["run"] == run

    client.annul(run, reason="a test")
    with pytest.raises(InvalidReceipt, match="annulled"):
        client.check_receipt(receipt, player=player, ruleset="autobattler")

    kid = jwt.get_unverified_header(receipt)["kid"]
    revoke = [os.environ["REPRISE"], "--server", url, "receipt", "revoke", "--", kid]
    subprocess.run(revoke, env={**os.environ, "REPRISE_TOKEN": KEY}, check=True)
    with pytest.raises(InvalidReceipt, match="unknown_key"):
        client.check_receipt(receipt, player=player, ruleset="autobattler")
