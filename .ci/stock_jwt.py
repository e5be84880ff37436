"""Shows that PyJWT accepts a receipt with the printed keys, and refuses a changed or revoked one.

Usage: stock_jwt.py PATH_OF_REPRISE
"""

import json
import subprocess
import sys
import tempfile

import jwt
from jwt.utils import base64url_encode


def check(token, jwks):
    key = jwt.PyJWKSet.from_json(jwks)[jwt.get_unverified_header(token)["kid"]]
    return jwt.decode(token, key.key, algorithms=["EdDSA"], leeway=60)


with tempfile.TemporaryDirectory() as folder:

    def reprise(*arguments):
        command = [sys.argv[1], "--journal", f"{folder}/journal", *arguments]
        return subprocess.check_output(command, text=True).strip()

    reprise("simulate", "autobattler", "--runs", "1", "--player", "紅")
    report = json.loads(reprise("verify", "--all", "--json"))
    old = reprise("receipt", "issue", report["run"])
    reprise("receipt", "rotate")
    new = reprise("receipt", "issue", report["run"])
    jwks = reprise("receipt", "keys")
    after_revocation = reprise("receipt", "revoke", jwt.get_unverified_header(old)["kid"])

for token in old, new:
    claims = check(token, jwks)
    for name in "run", "players", "events", "head", "outcome", "scores", "verdict":
        if claims[name] != report[name]:
            sys.exit(f"the receipt's {name} is {claims[name]}, and not {report[name]}")

    claims["scores"][0] += 1
    header, _, signature = token.split(".")
    changed = base64url_encode(json.dumps(claims).encode()).decode()
    try:
        check(f"{header}.{changed}.{signature}", jwks)
    except jwt.InvalidSignatureError:
        continue
    sys.exit("PyJWT accepted a changed receipt")

check(new, after_revocation)
try:
    check(old, after_revocation)
except KeyError:
    print(f"PyJWT {jwt.__version__} accepts both receipts, and refuses changed and revoked ones.")
else:
    sys.exit("PyJWT accepted a receipt of a revoked key")
