// Receipts of the real service, and forgeries of them.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHmac, generateKeyPairSync, sign } from "node:crypto";
import { test } from "node:test";

import { InvalidReceipt, verifyReceipt } from "reprise-client";

import { KEY, admin, failure, finishRun, url } from "./helpers.js";

const expected = { player: "紅", ruleset: "autobattler" };
const { run, receipt } = await finishRun("紅");
const keys = await admin.getPublicKeys();
const { kid, x } = keys.keys[0];
const [header, payload, signature] = receipt.split(".");
const claims = JSON.parse(Buffer.from(payload, "base64url"));

const own = generateKeyPairSync("ed25519");
const ownJwk = { ...own.publicKey.export({ format: "jwk" }), kid: "own" };
const encode = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");

function token(head, changes = {}, signer = (bytes) => sign(null, bytes, own.privateKey)) {
  const signed = `${encode({ alg: "EdDSA", ...head })}.${encode({ ...claims, ...changes })}`;
  return `${signed}.${signer(Buffer.from(signed)).toString("base64url")}`;
}

async function code(receipt, changes = {}, trusted = keys) {
  const error = await failure(verifyReceipt(receipt, trusted, { ...expected, ...changes }));
  assert.ok(error instanceof InvalidReceipt, error);
  return error.code;
}

test("a receipt must be for what is expected", async () => {
  assert.deepEqual(await verifyReceipt(`${receipt}\n`, keys, { ...expected, run }), claims);
  for (const other of [
    { player: "bo" },
    { ruleset: "duel" },
    { run: "" },
    { challenge: "daily" },
  ]) {
    assert.equal(await code(receipt, other), "receipt_mismatch");
  }
  assert.equal(await code(receipt, { require: "refereed" }), "low_assurance");
  for (const mistake of [{}, { ...expected, runId: "another" }]) {
    await assert.rejects(verifyReceipt(receipt, keys, mistake), TypeError);
  }
});

test("forgeries", async () => {
  const changed = encode({ ...claims, scores: [99] });
  const hmac = (bytes) => createHmac("sha256", x).update(bytes).digest();
  assert.equal(await code(`${header}.${changed}.${signature}`), "bad_signature");
  assert.equal(await code(token({ kid })), "bad_signature");
  assert.equal(await code(token({ kid: "own", jwk: ownJwk })), "unknown_key");
  assert.equal(await code(token({ kid, alg: "HS256" }, {}, hmac)), "unknown_algorithm");
  assert.equal(await code(token({ kid, alg: "none" }, {}, () => "")), "unknown_algorithm");
  for (const junk of ["", "a.b.c", "紅", null, 7, `${header}.${changed}`]) {
    assert.equal(await code(junk), "bad_receipt");
  }
});

test("genuine receipts of other kinds", async () => {
  const trusted = { keys: [ownJwk] };
  const signed = (changes) => token({ kid: "own" }, changes);
  assert.equal(await code(signed({ verdict: "stated" }), {}, trusted), "receipt_mismatch");
  assert.equal(await code(signed({ assurance: "replayed" }), {}, trusted), "low_assurance");
  assert.equal(await code(signed({ receipt: 2 }), {}, trusted), "unknown_receipt_version");
  const ahead = signed({ iat: claims.iat + 3600, scores: ["9007199254740993"] });
  assert.deepEqual((await verifyReceipt(ahead, trusted, expected)).scores, ["9007199254740993"]);
});

test("a genuine receipt of a run that the service lacks is invalid", async () => {
  const client = admin.withToken(KEY);
  client.getPublicKeys = async () => ({ keys: [ownJwk] });
  const lost = token({ kid: "own" }, { run: "07".repeat(32) });
  const error = { name: "InvalidReceipt", code: "not_in_journal" };
  await assert.rejects(client.checkReceipt(lost, expected), error);
});

test("the service knows of an annulment and a revoked key", async () => {
  assert.equal((await admin.checkReceipt(receipt, expected)).run, run);
  await admin.annul(run, { reason: "a test" });
  await assert.rejects(admin.checkReceipt(receipt, expected), { code: "annulled" });
  const env = { ...process.env, REPRISE_TOKEN: KEY };
  execFileSync(process.env.REPRISE, ["--server", url, "receipt", "revoke", "--", kid], { env });
  await assert.rejects(admin.checkReceipt(receipt, expected), { code: "unknown_key" });
});
