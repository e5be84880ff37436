// Sessions in Chromium, against a stand-in for the service that can be taken down.

/* global client, session */

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { after, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { ROOT, buildGame, launchChromium, seedOf } from "./harness.js";

const game = await buildGame(join(ROOT, "sdk/js/tests/games/real-time.js"));
const browser = await launchChromium();
after(() => browser.close());

const PAGE = `<script type="module">
  import * as client from "/game.js";
  window.client = client;
  window.play = (ticks, x = 1) => {
    for (; ticks > 0; ticks--) session.run.tick([{ x: (ticks * x) % 800, y: 100 + (ticks % 600) }]);
  };
</script>`;

/** A browser profile and a service, which has `heads` and `logs` unless it `isDown`. */
async function setUp(t, ticks, initScript = () => {}) {
  const script = readFileSync(game.files.client, "utf8");
  const service = { isDown: false, refusal: null, heads: [], logs: [], script };
  const server = createServer(async (request, response) => {
    if (request.method === "GET") {
      const isScript = request.url === "/game.js";
      response.setHeader("Content-Type", isScript ? "text/javascript" : "text/html");
      return response.end(isScript ? service.script : PAGE);
    }
    const body = await buffer(request).catch(() => null);
    if (service.isDown || !body) return response.writeHead(502).end("<h1>Bad Gateway</h1>");
    if (service.gatewayErrors-- > 0) return response.writeHead(404).end('{"code":404}');
    const problem = { "Content-Type": "application/problem+json" };
    if (service.refusal)
      return response.writeHead(409, problem).end(`{"code":"${service.refusal}"}`);
    if (request.url.endsWith("/progress")) service.heads.push(JSON.parse(body));
    else service.logs.push(body);
    response.end(JSON.stringify({ verdict: service.verdict ?? "verified" }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const context = await browser.newContext();
  t.after(() => context.close().then(() => server.close()));
  await context.addInitScript(initScript);
  async function openTab() {
    const tab = await context.newPage();
    await tab.goto(`http://127.0.0.1:${server.address().port}/`);
    return tab;
  }
  const header = { players: ["ann"], seed: seedOf(1), setup: { ticks } };
  const ticket = { header, tokens: ["token"], paced: true };
  const start = (tab) =>
    tab.evaluate(async (ticket) => {
      window.session = await client.startSession({ service: "/", ticket });
    }, ticket);
  const tab = await openTab();
  await start(tab);
  return { service, tab, openTab, start };
}

const play = (tab, ...values) => tab.evaluate((values) => window.play(...values), values);
const verdictIn = (tab) =>
  tab.evaluate(() =>
    session.verdict.then(
      (it) => it.verdict,
      (it) => it.code,
    ),
  );

/** The tick from which the tab goes on, or `null`. */
const resumeIn = (tab, options) =>
  tab.evaluate(async (options) => {
    window.session = await client.resumeSession(options);
    return session && session.run.status().tick;
  }, options);

async function until(isDone) {
  for (let tries = 0; !isDone(); tries++) {
    assert.ok(tries < 1500, `waited in vain for ${isDone}`);
    await setTimeout(20);
  }
}

/** Checks that the tab's log passes through every head that the service has. */
async function assertPassesThrough(tab, heads) {
  const lines = (await tab.evaluate(() => session.run.toJsonl())).split("\n");
  for (const { events, head } of heads) {
    assert.equal(game.client.resume(lines.slice(0, events + 1).join("\n")).status().head, head);
  }
}

test("after an outage only the newest head is posted, and a reload loses no posted one", async (t) => {
  const { service, tab } = await setUp(t, 800);
  await play(tab, 120);
  await until(() => service.heads.length === 1);
  service.isDown = true;
  for (const ticks of [120, 120, 150]) await play(tab, ticks);
  await tab.evaluate(() => session.saved());
  await setTimeout(100);
  service.isDown = false;
  await until(() => service.heads.length === 2);
  await tab.reload();
  assert.equal(await resumeIn(tab, { player: "bo" }), null);
  assert.equal(await resumeIn(tab, { player: "ann" }), 480);
  await play(tab, 320, 7);
  assert.equal(await verdictIn(tab), "verified");
  assert.deepEqual([...new Set(service.heads.map(({ events }) => events))], [1, 4, 7]);
  await assertPassesThrough(tab, service.heads);
  assert.equal(service.logs.length, 1);
  assert.equal(await resumeIn(tab), null);
});

test("an hour's log outlives an outage and its tab, and one of two new tabs submits it", async (t) => {
  const { service, tab, openTab } = await setUp(t, 216_000);
  service.isDown = true;
  await play(tab, 216_000);
  const log = await tab.evaluate(() => session.saved().then(() => session.run.toJsonl()));
  assert.ok(log.length > 2_500_000);
  await tab.close();
  service.isDown = false;
  const tabs = [await openTab(), await openTab()];
  const ticks = await Promise.all(tabs.map((tab) => resumeIn(tab)));
  assert.deepEqual(ticks.toSorted(), [216_000, null]);
  const winner = tabs[ticks.indexOf(216_000)];
  assert.equal(await verdictIn(winner), "verified");
  assert.ok(log === (await winner.evaluate(() => session.run.toJsonl())));
  assert.equal(service.logs.length, 1);
});

test("a second tab cannot take a run until the first lets go of it", async (t) => {
  const { tab, openTab, start } = await setUp(t, 800);
  await play(tab, 130);
  const second = await openTab();
  await assert.rejects(start(second), /another tab is playing/);
  await tab.evaluate(() => session.close());
  assert.equal(await verdictIn(tab), "closed");
  await start(second);
  assert.equal(await second.evaluate(() => session.run.status().tick), 120);
  await second.evaluate(() => session.abandon());
  assert.equal(await resumeIn(tab), null);
});

test("without locks, the tab that saves a stretch second stops before it posts", async (t) => {
  const { service, tab, openTab } = await setUp(t, 240, () => delete Navigator.prototype.locks);
  const second = await openTab();
  assert.equal(await resumeIn(second), 0);
  await play(second, 120, 3);
  await until(() => service.heads.length === 1);
  await play(tab, 120, 5);
  assert.equal(await verdictIn(tab), "other_tab");
  await play(second, 120);
  assert.equal(await verdictIn(second), "verified");
  await assertPassesThrough(second, service.heads);
});

test("when the disk fills, play goes on, and the stale log is not resumed", async (t) => {
  const { service, tab, openTab } = await setUp(t, 360, () => delete Navigator.prototype.locks);
  await play(tab, 120);
  await until(() => service.heads.length === 1);
  await tab.evaluate(() => {
    IDBObjectStore.prototype.add = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await play(tab, 120);
  await until(() => service.heads.length === 2);
  assert.equal(await tab.evaluate(() => session.isSaved), false);
  assert.equal(await resumeIn(await openTab()), null);
  await play(tab, 120);
  assert.equal(await verdictIn(tab), "verified");
});

test("a ticket that has lapsed ends its session", async (t) => {
  const { service, tab } = await setUp(t, 800);
  service.refusal = "run_ended";
  await play(tab, 120);
  assert.equal(await verdictIn(tab), "run_ended");
  assert.equal(await resumeIn(tab), null);
});

test("a new build submits the whole log that the old one left", async (t) => {
  const { service, tab } = await setUp(t, 130);
  service.isDown = true;
  await play(tab, 130);
  const log = await tab.evaluate(() => session.close().then(() => session.run.toJsonl()));
  service.script = service.script.replace(game.content, seedOf(9));
  await tab.reload();
  service.isDown = false;
  assert.equal(await resumeIn(tab), null);
  await until(() => service.logs.length === 1);
  assert.equal(`${service.logs[0]}`, log);
});

test("a log outlives a gateway's error, and a verdict that leaves its ticket open", async (t) => {
  const { service, tab } = await setUp(t, 100);
  Object.assign(service, { gatewayErrors: 2, verdict: "engine_fault" });
  await play(tab, 100);
  assert.equal(await verdictIn(tab), "engine_fault");
  service.verdict = "verified";
  await tab.reload();
  assert.equal(await resumeIn(tab), null);
  await until(() => service.logs.length === 2);
  assert.equal(game.client.resume(service.logs[1].toString()).status().ended, true);
});
