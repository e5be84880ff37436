// Deliveries of the real service, and those that the `standardwebhooks` library signs.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";

import { InvalidWebhook, verifyWebhook } from "reprise-client";
import { Webhook } from "standardwebhooks";

import { admin, connect, failure, finishRun } from "./helpers.js";
import { answer } from "./proxy.js";

const SECRET = `whsec_${Buffer.alloc(32, 7).toString("base64")}`;
const BODY = '{"type":"run.ended","data":{"players":["紅"]}}';

function signed({ ageSeconds = 0, secret = SECRET } = {}) {
  const time = new Date(Date.now() - ageSeconds * 1000);
  return {
    "Webhook-Id": "one",
    "Webhook-Timestamp": String(Math.floor(time / 1000)),
    "Webhook-Signature": new Webhook(secret).sign("one", time, BODY),
  };
}

async function code(headers, body = BODY) {
  const error = await failure(verifyWebhook(body, headers, SECRET));
  assert.ok(error instanceof InvalidWebhook, error);
  return error.code;
}

test("a real delivery", async (t) => {
  const { proxy } = await connect(t);
  proxy.faults = [answer(200)];
  const { secret } = await admin.createWebhook({ url: proxy.url, events: ["run.ended"] });
  const { run } = await finishRun("紅");
  for (let tries = 0; tries < 3000 && proxy.requests.length === 0; tries++) await setTimeout(10);
  const [{ body, headers }] = proxy.requests;

  const event = await verifyWebhook(body, headers, secret);
  assert.deepEqual([event.type, event.data.run, event.data.players], ["run.ended", run, ["紅"]]);
  const theirs = new Webhook(secret).verify(body, headers);
  assert.deepEqual(event, { ...theirs, id: headers["webhook-id"] });
});

test("one signature of several is enough", async () => {
  const headers = new Headers(signed({ ageSeconds: 200 }));
  headers.set("Webhook-Signature", `v1a,other v1,AAAA ${headers.get("Webhook-Signature")}`);
  assert.equal((await verifyWebhook(BODY, headers, SECRET)).id, "one");
});

test("forgeries and replays", async () => {
  assert.equal(await code(signed(), `${BODY} `), "bad_signature");
  assert.equal(await code(signed({ secret: `whsec_${"A".repeat(32)}` })), "bad_signature");
  assert.equal(await code({ ...signed(), "Webhook-Id": "two" }), "bad_signature");
  const old = signed({ ageSeconds: 400 });
  const now = signed()["Webhook-Timestamp"];
  assert.equal(await code({ ...old, "Webhook-Timestamp": now }), "bad_signature");
  assert.equal(await code(old), "bad_timestamp");
  assert.equal(await code(signed({ ageSeconds: -400 })), "bad_timestamp");
  for (const name of Object.keys(signed())) {
    assert.equal(await code({ ...signed(), [name]: undefined }), "bad_header");
  }
});

test("the receiver's own mistakes are no forgery", async () => {
  for (const secret of [undefined, "", "whsec_", "whsec_!"]) {
    await assert.rejects(verifyWebhook(BODY, signed(), secret), /TypeError.*secret/);
  }
  await assert.rejects(verifyWebhook(JSON.parse(BODY), signed(), SECRET), /TypeError.*raw body/);
});
