// The play screen's session: reloads, other tabs and devices, a failing service, deadlines and results.
// Commands are given from the page's own list, so these tests do not depend on any game's picture.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertFits, DARK, momentOf, open, PHONE, screenshot, serve } from "./harness.js";
import {
  button,
  choose,
  eventOf,
  give,
  inPicture,
  listed,
  nextTurn,
  openDrawn,
} from "./playing.js";
import { openGame, press, rest, runOf, start, turnOf, waitFor } from "./playing.js";

const FAILED = { expected: /Failed to load resource/ };

/** A picture that says only whether the run is rated. */
const ratedOrNot = (h) => ({
  draw: (_, { isRated }) => h("output", null, isRated ? "rated" : "unrated"),
  drawSetup: () => null,
  firstSetup: () => ({ faction: "order", leader: "high_cleric" }),
  buttons: () => [{ command: "abandon", label: "Give up", question: "It costs rating." }],
});

/** Gives the command that the game's bot would. */
async function playOne({ call }, page) {
  const { command } = await call(`/v1/runs/${await runOf(page)}/bot`);
  await give(page, await listed(page, command));
}

/** Keeps the page from hearing of events by its long poll. */
const deafen = (page) => page.route("**/events?*", () => {});

test("a run goes through a battle and reloads to its rating, its receipt and another run", async (t) => {
  const service = await serve(t);
  const page = await openGame(t, service, "fleet");
  await screenshot(page, "play-setup");
  const run = await start(page);
  while ((await waitFor(page, "turn", "frames")) === "turn") await playOne(service, page);
  const at = await eventOf(page);

  // A battle that has not been watched is shown again, and the controls stay inside it.
  await page.reload();
  await waitFor(page, "frames");
  await page.keyboard.press("Home");
  const first = await momentOf(page);
  await page.keyboard.press("Shift+ArrowLeft");
  await choose(page, "Step back");
  assert.equal(await momentOf(page), first);
  await choose(page, "Step forward");
  const { events } = await service.call(`/v1/runs/${run}/replay?as=0&from=${at}`);
  const [event, effect] = (await momentOf(page)).split(".").map(Number);
  assert.deepEqual(
    [event, await page.textContent(".step")],
    [at, events[0].effects[effect - 1].text],
  );
  await screenshot(page, "play-battle");
  await page.getByLabel("Speed").selectOption("32");
  await choose(page, "Play", "Continue");
  await page.reload();
  await rest(page, at);
  await choose(page, "Watch it again");
  assert.equal(await page.getByLabel("Speed").inputValue(), "32");

  if ((await nextTurn(page)) === "turn") await give(page, await listed(page, "abandon"));
  await page.reload();
  const receipt = await page.textContent("[data-receipt]");
  const { outcome, scores } = await service.call(`/v1/runs/${run}`);
  const claims = JSON.parse(Buffer.from(receipt.split(".")[1], "base64url"));
  assert.deepEqual([claims.run, claims.assurance, claims.outcome], [run, "refereed", outcome]);
  assert.equal(await page.textContent("[data-score]"), String(scores[0]));
  const download = page.waitForEvent("download");
  await press(page, page.getByRole("link", { name: "Save" }));
  assert.equal((await download).suggestedFilename(), `${run.slice(0, 12)}.receipt`);
  await screenshot(page, "play-end");

  await choose(page, "Watch the replay");
  await page.waitForSelector(".replay [data-verdict=verified]");
  await page.click("a.brand");
  await waitFor(page, "over");
  await choose(page, "Play again");
  await rest(page, 0);
  assert.notEqual(await runOf(page), run);
});

test("giving up a rated run shows the new rating, and so does its replay", async (t) => {
  const service = await serve(t);
  const page = await openDrawn(t, service, "autobattler", ratedOrNot, { ...PHONE, ...DARK });
  const run = await start(page);
  await playOne(service, page);
  await choose(page, "Give up");
  await screenshot(page, "play-question-phone");
  await choose(page, "Keep playing", "Give up", "Give up");
  const rating = await page.textContent("[data-rating]");
  const { outcome } = await service.call(`/v1/runs/${run}`);
  assert.ok(outcome.rating_change < 0);
  assert.equal(rating, String(1000 + outcome.rating_change));
  await assertFits(page);
  await screenshot(page, "play-end-phone");
  await choose(page, "Watch the replay");
  await page.waitForSelector(".replay");
  assert.equal(await inPicture(page, "output").textContent(), "rated");
});

test("a challenge's attempt shows no rating, and a ticketed challenge is not played here", async (t) => {
  const service = await serve(t);
  const { url, call } = service;
  const page = await openDrawn(t, service, "autobattler", ratedOrNot);
  const setup = { faction: "order", leader: "high_cleric" };
  async function enter(id, custody) {
    await call("/v1/challenges", { id, ruleset: "autobattler", custody, setup });
    const { pass } = await call("/v1/passes", { player: "ann", challenge: id });
    await page.goto(`${url}/#token=${pass}&play`);
    await page.getByText(`Challenge ${id}`).waitFor();
  }
  await enter("daily", "refereed");
  await start(page);
  await choose(page, "Give up", "Give up");
  await page.waitForSelector("[data-receipt]");
  assert.equal(await inPicture(page, "output").textContent(), "unrated");
  assert.equal(await page.textContent(".consequences"), "This run changes no rating.");
  assert.doesNotMatch(await page.textContent("main"), /rating/i);
  assert.equal((await call("/v1/runs?challenge=daily")).runs.length, 1);
  await choose(page, "Watch the replay");
  await page.waitForSelector(".replay");
  assert.equal(await inPicture(page, "output").textContent(), "unrated");

  await enter("offline", "ticketed");
  await page.getByText("It is played in the game's own client.").waitFor();
  assert.equal(await button(page, "Start an attempt").count(), 0);
});

test("a deadline counts down by the service's clock", async (t) => {
  const page = await openGame(t, await serve(t, "--deadline", "300"), "fleet");
  await page.evaluate(() => {
    const now = Date.now;
    Date.now = () => now() + 3600_000;
  });
  await start(page);
  const first = await page.textContent("[role=timer]");
  assert.match(first, /^(4:\d\d|5:00)$/);
  await page.getByRole("timer").filter({ hasNotText: first }).waitFor();
});

test("a run that becomes void costs no rating", async (t) => {
  const service = await serve(t, "--deadline", "2");
  const page = await openDrawn(t, service, "autobattler", ratedOrNot);
  await choose(page, "Start the run");
  await page.getByText("The run is void").waitFor();
  await waitFor(page, "over");
  assert.equal(await inPicture(page, "output").textContent(), "unrated");
  assert.equal(await page.textContent(".consequences"), "This run changes no rating.");
  assert.ok(await page.getByRole("timer").isHidden());
  assert.doesNotMatch(await page.textContent("#page"), /forfeit/i);
});

test("Start on a second device joins the open run, and each follows the other", async (t) => {
  const service = await serve(t);
  const first = await openGame(t, service, "fleet");
  const second = await openGame(t, service, "fleet");
  const run = await start(first);
  assert.ok(await first.getByRole("timer").isHidden());
  assert.equal(await start(second), run);
  await playOne(service, second);
  await rest(first, 1);
  assert.equal((await service.call("/v1/runs")).runs.length, 1);
});

test("an expired pass goes on with its run, which a tab that is left behind does not lose", async (t) => {
  const service = await serve(t);
  const old = await openGame(t, service, "fleet", FAILED);
  await start(old);
  await give(old, await listed(old, "abandon"));
  const fresh = await old.context().newPage();
  await fresh.goto(old.url());
  await choose(fresh, "Play again");
  await rest(fresh, 0);
  const run = await runOf(fresh);
  const expired = { status: 401, json: { code: "pass_expired", detail: "the pass has expired" } };
  await old.context().route(/v1\/(me|rules)/, (route) => route.fulfill(expired));
  await choose(old, "New game");
  await rest(old, 0);
  await old.reload();
  await rest(old, 0);
  assert.equal(await runOf(old), run);
});

test("a lost answer is tried again safely, and a stale command is not played", async (t) => {
  const service = await serve(t);
  const page = await openDrawn(t, service, "autobattler", ratedOrNot, FAILED);
  await deafen(page);
  const swallow = async (route) => (await route.fetch(), route.abort());
  await page.route("**/v1/runs", swallow, { times: 1 });
  await choose(page, "Start the run", "Try again");
  await rest(page, 0);
  assert.equal((await service.call("/v1/runs")).runs.length, 1);

  await page.route("**/events", swallow, { times: 1 });
  await press(page, await listed(page));
  assert.match(await page.textContent("[role=alert]"), /does not answer/);
  await give(page, button(page, "Try again"));
  const { run, at, head, legal } = await turnOf(service, page);
  assert.equal(at, 1);

  await service.call(`/v1/runs/${run}/events`, { head, command: legal[1].command });
  await give(page, await listed(page));
  assert.match(await page.textContent("[role=alert]"), /moved on/);
  assert.equal((await turnOf(service, page)).at, 2);
});

test("a busy service is asked again, and a long wait is left to the player", async (t) => {
  const service = await serve(t);
  const page = await openGame(t, service, "fleet", FAILED);
  const refuseOnce = (path, status, code, seconds) => {
    const answer = { status, headers: { "Retry-After": seconds }, json: { code, detail: code } };
    return page.route(path, (route) => route.fulfill(answer), { times: 1 });
  };
  await refuseOnce("**/v1/runs", 429, "too_many_runs", "1");
  await choose(page, "Start the run");
  assert.match(await page.textContent("[role=alert]"), /too_many_runs/i);
  assert.equal(await button(page, "Try again").count(), 0);

  await refuseOnce("**/v1/runs", 503, "busy", "1");
  await start(page);
  await refuseOnce("**/events", 429, "rate_limited", "600");
  await press(page, await listed(page));
  await give(page, button(page, "Try again"));
  assert.equal(await page.locator("[role=alert]").count(), 0);
});

test("a hung request times out and says so, without moving the buttons", async (t) => {
  const service = await serve(t);
  const page = await openDrawn(t, service, "autobattler", ratedOrNot, PHONE);
  await start(page);
  const box = await button(page, "Give up").boundingBox();
  await page.clock.install();
  await page.route("**/events", () => {}, { times: 1 });
  await press(page, await listed(page));
  await page.clock.fastForward(3000);
  await page.getByText("Waiting for the service…").waitFor();
  await page.clock.fastForward(13_000);
  assert.match(await page.textContent("[role=alert]"), /has not answered in 15 seconds/);
  assert.deepEqual(await button(page, "Give up").boundingBox(), box);
  await screenshot(page, "play-hung-phone");
  await give(page, button(page, "Try again"));
});

test("a browser that refuses storage can play, and is told what a reload needs", async (t) => {
  const refuse = () => {
    for (const area of ["localStorage", "sessionStorage"]) {
      Object.defineProperty(window, area, { get: () => window.refused() });
    }
  };
  const service = await serve(t);
  const { pass } = await service.call("/v1/passes", { player: "ann", ruleset: "fleet" });
  const prepare = (page) => page.addInitScript(refuse);
  const page = await open(t, `${service.url}/#token=${pass}`, { prepare });
  await waitFor(page, "lobby");
  await start(page);
  await playOne(service, page);
  await page.getByText("This browser keeps nothing").waitFor();
});

test("a hidden tab follows its run without holding a connection", async (t) => {
  const service = await serve(t);
  const page = await openGame(t, service, "fleet");
  await page.evaluate(() => Object.defineProperty(document, "hidden", { value: true }));
  const waits = new Set();
  page.on("request", (request) => waits.add(new URL(request.url()).searchParams.get("wait")));
  const run = await start(page);
  await service.call(`/v1/runs/${run}/events`, { head: run, command: "abandon" });
  await waitFor(page, "over");
  assert.deepEqual(waits, new Set([null, "0"]));
});
