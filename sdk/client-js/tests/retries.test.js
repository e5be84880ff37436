// What the client repeats, and that the service then does it only once.

import assert from "node:assert/strict";
import { getEventListeners } from "node:events";
import { test } from "node:test";

import {
  SETUP,
  admin,
  collect,
  connect,
  failure,
  falseLog,
  finishRun,
  newName,
  openTicket,
  openXiangqi,
  raiseFlag,
  trueLog,
} from "./helpers.js";
import { answer, problem } from "./proxy.js";

const reason = "a test";
const grant = { player: "ann", ruleset: "duel" };

/** The newest of all that a repeated request could add or change. */
function stored() {
  const query = { order: "newest", limit: 3 };
  const lists = ["runs", "rejections", "audit"];
  return Promise.all(lists.map((name) => admin.call("GET", ["v1", name], { query })));
}

test("an idempotent write is repeated, and counts once", async (t) => {
  const { client, proxy } = await connect(t);
  async function twice(call) {
    const states = [await stored()];
    proxy.afterService = async () => states.push(await stored());
    proxy.faults = ["drop"];
    const result = await call();
    const [before, afterFirst, afterSecond] = states;
    assert.notDeepEqual(afterFirst, before);
    assert.deepEqual(afterSecond, afterFirst);
    return result;
  }

  const player = newName();
  const ticket = await twice(() => openTicket(client, player));
  const log = await trueLog(ticket.header);
  await twice(() => client.withToken(ticket.tokens[0]).submit(log));
  await twice(() => client.annul(ticket.run, { reason }));
  await twice(() => client.undoAnnul(ticket.run));
  const cheat = falseLog((await openTicket(admin, player)).header);
  await twice(() => assert.rejects(client.submit(cheat), { name: "LogRejected" }));

  const { run } = await openXiangqi(admin);
  await twice(() => client.play(run, { head: run, by: 0, command: { move: "h2e2" } }));
  await twice(() => client.revokeToken(run, 0));
  const terms = { ruleset: "autobattler", custody: "ticketed", setup: SETUP, repeat: "daily" };
  const { series } = await twice(() => client.createChallenge(terms));
  await twice(() => client.stopSeries(series));

  const { id } = await admin.issuePass(grant);
  await twice(() => client.revokePass(id, { reason }));
  const flag = await raiseFlag();
  await twice(() => client.dismissFlag(flag));
  await admin.ban(player, { reason });
  await twice(() => client.liftBan(player));
  const { season } = await admin.getLadder("xiangqi");
  await twice(() => client.endSeason("xiangqi", { season }));
});

test("progress and a preview are repeated", async (t) => {
  const { client, proxy } = await connect(t);
  const { run } = await openTicket(admin, newName(), true);
  const progress = { events: 1, head: "a".repeat(64) };
  proxy.faults = ["drop"];
  assert.deepEqual(
    await client.postProgress(run, progress),
    await admin.postProgress(run, progress),
  );
  proxy.faults = ["drop"];
  assert.ok((await client.ban(newName(), { reason, preview: true })).preview);
});

test("any other write is not repeated once it is sent", async (t) => {
  const { client, proxy } = await connect(t);
  async function once(call, action) {
    const count = async () => (await collect(admin.audit({ action }))).length;
    const before = await count();
    proxy.faults = ["drop"];
    proxy.requests = [];
    await assert.rejects(call, { code: "connection_lost", mayHaveHappened: true });
    assert.equal(proxy.requests.length, 1);
    assert.equal(await count(), before + 1);
  }

  const player = newName();
  const { run } = await finishRun(player);
  await once(() => client.issuePass({ ...grant, reason }), "issue_pass");
  await once(() => client.reissueToken(run, 0), "reissue_token");
  await once(() => client.ban(player, { reason }), "ban");
  await once(() => client.exportPlayer(player), "export");
  await once(() => client.erasePlayer(player), "erase");
  const webhook = { url: proxy.url, events: ["season.ended"] };
  await once(() => client.createWebhook(webhook), "create_webhook");
  const [{ id }] = (await admin.getWebhooks()).webhooks;
  await once(() => client.resumeWebhook(id), "resume_webhook");
  await once(() => client.deleteWebhook(id), "delete_webhook");
  const body = { name: "a test", role: "viewer" };
  await once(() => client.call("POST", ["v1", "keys"], { body }), "create_key");
});

for (const [status, code] of [
  [503, "busy"],
  [503, "stopping"],
  [429, "rate_limited"],
  [408, "too_slow"],
]) {
  test(`any write is repeated after ${code}`, async (t) => {
    const { client, proxy } = await connect(t);
    proxy.faults = [problem(status, code)];
    assert.ok((await client.issuePass(grant)).pass);
    assert.equal(proxy.requests.length, 2);
  });
}

for (const [fault, code] of [
  [problem(503, "no_leader"), "no_leader"],
  [problem(503, "journal_stopped"), "journal_stopped"],
  [answer(502), "bad_response"],
  [answer(504), "bad_response"],
  ["cut", "connection_lost"],
]) {
  test(`the outage ${code} may follow the write`, async (t) => {
    const { client, proxy } = await connect(t);
    proxy.faults = [fault];
    await assert.rejects(client.issuePass(grant), {
      name: "Unavailable",
      code,
      mayHaveHappened: true,
    });
    proxy.faults = [fault];
    assert.ok((await openTicket(client, newName())).header);
    assert.equal(proxy.requests.length, 3);
  });
}

for (const fault of ["hang", "stall"]) {
  test(`a try times out on a ${fault}`, async (t) => {
    const { client, proxy } = await connect(t);
    proxy.faults = [fault];
    const call = client.withOptions({ timeoutSeconds: 0.3 }).issuePass(grant);
    await assert.rejects(call, { code: "timeout", mayHaveHappened: true });
  });
}

test("a long poll has its wait beside the timeout", async () => {
  const { run } = await openXiangqi(admin);
  const client = admin.withOptions({ timeoutSeconds: 0.9, retrySeconds: 5 });
  assert.deepEqual((await client.waitForEvents(run, { after: 0, wait: 1, seat: 1 })).events, []);
});

test("Retry-After is waited for", async (t) => {
  const { client, proxy } = await connect(t);
  proxy.faults = [problem(429, "rate_limited", "1")];
  await client.getMe();
  const [first, second] = proxy.requests;
  assert.ok(second.time - first.time >= 1000);
});

test("a Retry-After past the limit ends the call", async (t) => {
  const { client, proxy } = await connect(t);
  for (const retryAfter of ["3600", new Date(Date.now() + 3600_000).toUTCString()]) {
    proxy.faults = [problem(503, "busy", retryAfter)];
    const outage = await failure(client.getMe());
    assert.deepEqual([outage.status, outage.mayHaveHappened], [503, false]);
    assert.ok(Math.abs(outage.retryAfter - 3600) < 60);
  }
});

test("a signal ends a try or a pause, and keeps no listener", async (t) => {
  const { client, proxy } = await connect(t);
  const patient = client.withOptions({ timeoutSeconds: Infinity, retrySeconds: Infinity });
  for (const fault of ["hang", problem(503, "busy", "3600")]) {
    proxy.faults = [fault];
    const controller = new AbortController();
    const { signal } = controller;
    setTimeout(() => controller.abort(new Error("the player has left")), 200);
    await assert.rejects(patient.withOptions({ signal }).getMe(), /the player has left/);
    assert.deepEqual(getEventListeners(signal, "abort"), []);
  }
});

test("the last error remembers an earlier doubt", async (t) => {
  const { client, proxy } = await connect(t);
  proxy.faults = ["drop", problem(401, "key_revoked")];
  await assert.rejects(openTicket(client, newName()), {
    name: "RequestRefused",
    mayHaveHappened: true,
  });
});

test("a service that is down is no verdict", async (t) => {
  const { client, proxy } = await connect(t);
  proxy.close();
  const call = client.withOptions({ retrySeconds: 0.3 }).submit("a log");
  await assert.rejects(call, { name: "Unavailable", code: "unreachable", mayHaveHappened: false });
});

test("a useless answer is no verdict", async (t) => {
  const { client, proxy } = await connect(t);
  for (const fault of [
    answer(200),
    answer(200, "{}"),
    answer(413),
    problem(500, "journal_error"),
  ]) {
    proxy.faults = [fault];
    await assert.rejects(client.submit("a log"), { name: "Unavailable" });
  }
  assert.equal(proxy.requests.length, 4);
});

test("a lasting limit is a refusal", async (t) => {
  const { client, proxy } = await connect(t);
  const player = newName();
  async function openMany() {
    for (let count = 0; count < 100; count++) {
      proxy.requests = [];
      await openTicket(client, player);
    }
  }
  await assert.rejects(openMany, { name: "RequestRefused", status: 429, code: "too_many_tickets" });
  assert.equal(proxy.requests.length, 1);
});

test("no redirect is followed", async (t) => {
  const { client, proxy } = await connect(t);
  const elsewhere = (await connect(t)).proxy;
  proxy.faults = [answer(307, "", { Location: `${elsewhere.url}v1/me` })];
  await assert.rejects(client.getMe(), { code: "redirect", status: 307 });
  assert.deepEqual(elsewhere.requests, []);
});
