// Requests and their answers, when the network works.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Client, LogRejected, RepriseError } from "reprise-client";

import {
  KEY,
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
  url,
} from "./helpers.js";
import { answer } from "./proxy.js";

const runIds = async (items) => (await collect(items)).map((item) => item.run);

test("a ticket is played and read back", async () => {
  const { run, header, tokens } = await openTicket(admin, newName());
  const player = admin.withToken(tokens[0]);
  // A Buffer is a view into a larger pool of bytes.
  const result = await player.submit(Buffer.from(await trueLog(header)));
  assert.deepEqual([result.run, result.assurance, result.scores], [run, "ticketed", [0]]);
  assert.equal((await player.getRun(run)).status, "ended");
  assert.equal((await player.getReceipt(run)).receipt, result.receipt);
  const text = new TextDecoder().decode(await player.getLog(run));
  assert.deepEqual(JSON.parse(text.split("\n")[0]), header);
  const binary = await player.getLog(run, { format: "rpl" });
  assert.equal((await admin.verify(binary.buffer)).head, result.head);
  assert.equal((await player.getMe()).kind, "player");
});

test("a cheat is an error with its report", async () => {
  const player = newName();
  const { run, header, tokens } = await openTicket(admin, player);
  const error = await failure(admin.withToken(tokens[0]).submit(falseLog(header)));
  assert.ok(error instanceof LogRejected && error instanceof RepriseError);
  assert.deepEqual([error.code, error.report.verdict], ["claim_mismatch", "false_claim"]);
  assert.deepEqual(await runIds(admin.rejections({ player })), [run]);
});

test("a log without a ticket passes only on request", async () => {
  const { header } = await openTicket(admin, newName());
  const log = await trueLog({ ...header, custody: undefined });
  await assert.rejects(admin.submit(log), { name: "LogRejected", code: "low_assurance" });
  assert.equal((await admin.submit(log, { require: "replayed" })).assurance, "replayed");
});

test("unknown rules accuse nobody", async () => {
  const { header } = await openTicket(admin, newName());
  const log = falseLog({ ...header, rules_version: 999 });
  await assert.rejects(admin.submit(log), { name: "LogNotJudged", code: "unknown_version" });
});

test("a cut upload and an unknown ticket accuse nobody", async () => {
  const { header } = await openTicket(admin, newName());
  for (const [log, code] of [
    ["", "not_a_log"],
    [JSON.stringify(header), "unsealed"],
    [await trueLog({ ...header, seed: "07".repeat(32) }), "unknown_custody"],
  ]) {
    await assert.rejects(admin.submit(log), { name: "LogNotJudged", code });
  }
});

test("a refereed run", async () => {
  const { run, tokens, turns } = await openXiangqi(admin);
  const [red, black] = tokens.map((token) => admin.withToken(token));
  const { head } = await red.play(run, { head: run, command: { move: "h2e2" } });
  assert.equal((await black.waitForEvents(run, { after: 0 })).events[0].head, head);
  assert.deepEqual(await admin.getState(run, { at: 0, seat: 1 }), turns[1]);
  const stale = await failure(black.play(run, { head: run, command: "resign" }));
  assert.deepEqual([stale.status, stale.code, stale.problem.head], [409, "stale_head", head]);
});

test("a challenge", async () => {
  const player = newName();
  const made = await admin.createChallenge({
    ruleset: "autobattler",
    custody: "ticketed",
    setup: SETUP,
  });
  const attempt = () =>
    admin.openRun({ players: [player], challenge: made.id }, { idempotencyKey: player });
  const ticket = await attempt();
  assert.deepEqual(await attempt(), ticket);
  await admin.submit(await trueLog(ticket.header));
  assert.deepEqual(await admin.getChallenge(made.id), made);
  assert.deepEqual(await collect(admin.challenges()), [made]);
  assert.equal((await admin.getLeaderboard(made.id)).entries[0].player, player);
});

test("a flag has its runs", async () => {
  const flag = await admin.getFlag(await raiseFlag());
  assert.deepEqual(new Set(await runIds(flag.runs)), new Set([flag.run, flag.other_run]));
});

for (const player of ["a/b", "...", "../keys", "紅", "a b+c&d=e?f#g", "%2e%2e", "a\\b"]) {
  test(`the name ${player} stays a name`, async (t) => {
    const { client } = await connect(t);
    const { run } = await finishRun(player);
    assert.equal((await client.ban(player, { reason: "a test" })).player, player);
    assert.ok((await client.getPlayer(player)).ban);
    assert.deepEqual(await client.liftBan(player, { reason: player }), {
      player,
      was_banned: true,
    });
    assert.equal((await collect(client.audit({ player, action: "lift_ban" })))[0].reason, player);
    assert.deepEqual(await runIds(client.runs({ player })), [run]);
  });
}

test("a list goes on past an empty page", async (t) => {
  const { client, proxy } = await connect(t);
  const player = newName();
  const runs = [];
  while (runs.length < 5) runs.push((await finishRun(player)).run);
  assert.deepEqual(await runIds(client.runs({ player, order: "oldest", limit: 2 })), runs);
  assert.equal(proxy.requests.length, 3);
  const { next } = await admin.call("GET", ["v1", "runs"], { query: { player, limit: 2 } });
  proxy.faults = [answer(200, JSON.stringify({ runs: [], next }))];
  assert.equal((await collect(client.runs({ player }))).length, 3);
});

test("a bigint above 2^53 is sent as a string", async (t) => {
  const { client, proxy } = await connect(t);
  proxy.faults = [answer(200, "{}")];
  await client.play("a", { head: "a", command: [2n ** 53n, 2n ** 53n + 1n, -(2n ** 53n) - 1n] });
  const { command } = JSON.parse(proxy.requests[0].body);
  assert.deepEqual(command, [9007199254740992, "9007199254740993", "-9007199254740993"]);
});

test("a token from a file may end with a line break", async () => {
  assert.equal((await new Client(new URL(url), `${KEY}\r\n`).getMe()).role, "admin");
});

test("a mistake sends nothing", async (t) => {
  const { client, proxy } = await connect(t);
  for (const mistake of [
    ...["", ".", "..", undefined].map((name) => () => client.erasePlayer(name)),
    () => client.ban("ann", { reason: "a test", duration_seconds: NaN }),
    () => client.submit({ parsed: true }),
    () => client.submit("a log", { require: "strict" }),
    () => client.openRun({ players: ["ann"] }, { idempotencyKey: " " }),
    async () => client.withToken(undefined),
    () => client.call("GET", "/v1/me"),
  ]) {
    await assert.rejects(mistake, TypeError);
  }
  assert.deepEqual(proxy.requests, []);
});

test("a bad setting is refused, and not quoted", () => {
  for (const [address, token] of [
    ["127.0.0.1:7377", KEY],
    ["http://127.0.0.1/?a=secret", KEY],
    ["http://ann:secret@127.0.0.1", KEY],
    ["http://127.0.0.1", "a\nsecret"],
  ]) {
    const isDiscreet = (error) => error instanceof TypeError && !error.message.includes("secret");
    assert.throws(() => new Client(address, token), isDiscreet);
  }
});
