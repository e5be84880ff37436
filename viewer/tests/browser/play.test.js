// A refereed autobattler run, played by clicks against a service.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertFits, DARK, endOf, open, PHONE, serve, screenshot } from "./harness.js";

const button = (page, name) => page.getByRole("button", { name, exact: true });

/** Waits until the page shows this event and has no request in progress. */
const rest = (page, at) => page.waitForSelector(`main[aria-busy=false][data-at="${at}"]`);

/** Clicks, and waits for the events that follow: a fight is also the referee's assignment. */
async function act(page, target, events = 1) {
  const at = Number(await page.getAttribute("main", "data-at"));
  await target.click();
  await rest(page, at + events);
}

const pick = (page) => act(page, page.getByRole("button", { name: /^Pick / }).first());

async function start(page) {
  await button(page, "Start the run").click();
  await rest(page, 0);
  return page.getAttribute("main", "data-run");
}

async function assertShows(page, { state }) {
  for (const stat of ["wins", "losses", "gold", "rating"]) {
    assert.equal(await page.textContent(`[data-stat=${stat}]`), String(state[stat]), stat);
  }
}

test("a pass plays a whole run, through reloads, to its rating, receipt and retry", async (t) => {
  const { url, call } = await serve(t);
  const { pass } = await call("/v1/passes", { player: "ann", ruleset: "autobattler" });
  const page = await open(t, `${url}/#token=${pass}&play`);
  await page.click("[data-faction=machine]");
  await page.click("[data-choice=master_gunner]");
  await page.locator("[data-spell]").last().click();
  assert.equal(await page.locator("[data-faction]").count(), 6);
  assert.equal(await page.locator("[data-choice]").count(), 3);
  await screenshot(page, "play-setup");
  const run = await start(page);
  const turn = () => call(`/v1/runs/${run}/state`);
  const { setup } = await call(`/v1/runs/${run}`);
  const { catalogue } = await call("/v1/rules/autobattler");
  const spells = catalogue.factions.machine.leaders.master_gunner.spells.slice(1);
  assert.deepEqual(
    [setup.faction, setup.leader, setup.spells],
    ["machine", "master_gunner", spells],
  );

  await pick(page);
  await screenshot(page, "play-draft");
  await pick(page);
  await pick(page);
  await page.waitForSelector(".prepare");
  assert.ok(await button(page, "Fight").isDisabled());
  const [cheapest] = (await turn()).state.hand.sort((one, other) => one.cost - other.cost);
  const card = page.locator(`[data-card="${cheapest.card}"]`);
  await card.locator(".front").click();
  assert.equal(await page.locator("[data-target]").count(), 16);
  await act(page, page.locator('[data-target="11"]'));
  await act(page, button(page, "Late").first());
  await screenshot(page, "play-prepare");
  const { state } = await turn();
  assert.deepEqual([state.field[0].x, state.field[0].y, state.spells[0].timing], [3, 1, "late"]);

  await act(page, button(page, "Fight"), 2);
  await page.reload();
  await page.getByLabel("Moment").fill("1");
  await button(page, "Play").click();
  await button(page, "Pause").click();
  const effect = async () => Number(await page.getAttribute("footer", "data-effect"));
  const paused = await effect();
  await button(page, "Step forward").click();
  assert.ok((await effect()) > paused);
  await page.getByLabel("Speed").selectOption("32");
  await button(page, "Play").click();
  await button(page, "Continue").waitFor();
  await screenshot(page, "play-battle");
  await button(page, "Continue").click();
  await page.reload();
  await page.waitForSelector(".draft");
  await assertShows(page, await turn());

  await pick(page);
  await act(page, page.getByRole("button", { name: /^Replace / }).first());
  assert.equal((await turn()).state.shop.spell, spells[0]);
  for (let upgrades = 1; !(await page.isVisible(".ending"));) {
    if ((await turn()).state.phase === "draft") await pick(page);
    await page.waitForSelector(".prepare");
    const upgrade = card.locator("button.offer:enabled");
    if (upgrades > 0 && (await upgrade.isVisible()) && upgrades--) await act(page, upgrade);
    await act(page, button(page, "Fight"), 2);
    await page.getByRole("button", { name: /^(Skip|Continue)$/ }).click();
    await assertShows(page, await turn());
  }

  await page.reload();
  const { outcome, state: last } = await turn();
  assert.ok(outcome.wins === 9 || outcome.losses === 4);
  assert.equal(last.field[0].tier, 2);
  const headline = outcome.status === "won" ? "Victory" : "Defeat";
  assert.equal(await page.textContent(".ending > h2"), headline);
  const rating = String(1000 + outcome.rating_change);
  assert.equal(await page.textContent("[data-rating]"), rating);
  const receipt = await page.textContent("[data-receipt]");
  const claims = JSON.parse(Buffer.from(receipt.split(".")[1], "base64url"));
  assert.deepEqual([claims.run, claims.assurance, claims.outcome], [run, "refereed", outcome]);
  await screenshot(page, "play-end");

  await button(page, "Watch the replay").click();
  await page.waitForSelector(".replay [data-verdict=verified]");
  await page.click("a.brand");
  await button(page, "Play again").click();
  await rest(page, 0);
  assert.notEqual(await page.getAttribute("main", "data-run"), run);
  assert.equal(await page.textContent("[data-stat=rating]"), rating);
  assert.equal(await page.getAttribute("[data-leader]", "data-leader"), "master_gunner");
});

test("a pass finds its open run in another browser", async (t) => {
  const { url, call } = await serve(t);
  const { link } = await call("/v1/passes", { player: "ann", ruleset: "autobattler" });
  const address = `${url}/${new URL(link).hash}`;
  const first = await open(t, address);
  const run = await start(first);
  await pick(first);
  const second = await open(t, address);
  await rest(second, 1);
  assert.equal(await second.getAttribute("main", "data-run"), run);
});

test("a tab that is left behind does not lose the run of another", async (t) => {
  const { url, key } = await serve(t);
  const old = await open(t, `${url}/#token=${key}&play`);
  await old.getByLabel("Player's name").fill("ann");
  await old.keyboard.press("Enter");
  await button(old, "Start the run").waitFor();
  const fresh = await old.context().newPage();
  await fresh.goto(`${url}/#token=${key}&play`);
  const run = await start(fresh);
  assert.equal(await start(old), run);
});

test("the backend's key plays under a name, through a lost answer and a stale head", async (t) => {
  const { url, key, call } = await serve(t);
  const expected = /Failed to load resource/;
  const page = await open(t, `${url}/#token=${key}&play`, { ...PHONE, ...DARK, expected });
  await page.getByLabel("Player's name").fill("<i>bo</i>");
  await page.keyboard.press("Enter");
  await button(page, "Start the run").waitFor();
  await assertFits(page);
  await screenshot(page, "play-setup-phone");
  const run = await start(page);
  const turn = () => call(`/v1/runs/${run}/state`);
  assert.equal(await page.textContent(".masthead bdi"), "<i>bo</i>");

  // The service takes the pick, and its answer never comes.
  const swallow = async (route) => (await route.fetch(), route.abort());
  await page.route("**/events", swallow, { times: 1 });
  await page
    .getByRole("button", { name: /^Pick / })
    .first()
    .click();
  assert.match(await page.textContent("[role=alert]"), /does not answer/);
  await screenshot(page, "play-draft-phone");
  await act(page, button(page, "Try again"));
  const { at, head, state } = await turn();
  assert.deepEqual([at, state.hand.length], [1, 1]);

  const command = { pick: { card: state.offer.at(-1).card } };
  await call(`/v1/runs/${run}/events`, { head, command });
  await pick(page);
  assert.match(await page.textContent("[role=alert]"), /moved on elsewhere/);
  assert.equal((await turn()).at, 2);

  await pick(page);
  await page.locator(".hand .front").first().press("Enter");
  await page.locator('[data-target="3"]').press("Enter");
  await rest(page, 4);
  await assertFits(page);
  await screenshot(page, "play-prepare-phone");

  await button(page, "Give up").click();
  assert.match(await page.textContent("footer"), /costs 60 rating/);
  await act(page, button(page, "Give up the run"));
  assert.equal(await page.textContent("[data-rating]"), "940");
  await assertFits(page);
  await screenshot(page, "play-end-phone");
  await button(page, "Change faction").click();
  await page.waitForSelector("[data-phase=setup]");
});

test("a busy service is asked again, and a long wait is left to the player", async (t) => {
  const { url, call } = await serve(t);
  const { pass } = await call("/v1/passes", { player: "ann", ruleset: "autobattler" });
  const page = await open(t, `${url}/#token=${pass}&play`, { expected: /status of (429|503)/ });
  const refuseOnce = (path, status, code, seconds) => {
    const answer = { status, headers: { "Retry-After": seconds }, json: { code, detail: code } };
    return page.route(path, (route) => route.fulfill(answer), { times: 1 });
  };

  await refuseOnce("**/v1/runs", 429, "too_many_runs", "1");
  await button(page, "Start the run").click();
  assert.match(await page.textContent("[role=alert]"), /too_many_runs/i);
  assert.equal(await button(page, "Try again").count(), 0);

  await refuseOnce("**/v1/runs", 503, "busy", "1");
  await start(page);
  await refuseOnce("**/events", 429, "rate_limited", "1");
  await pick(page);
  assert.equal(await page.locator("[role=alert]").count(), 0);

  await refuseOnce("**/events", 429, "rate_limited", "600");
  await act(page, page.getByRole("button", { name: /^Pick / }).first(), 0);
  await act(page, button(page, "Try again"));
});

test("a run that times out before its first move is void, and costs no rating", async (t) => {
  const { url, key, call } = await serve(t, "--deadline", "3");
  const page = await open(t, `${url}/#token=${key}&play`);
  await page.getByLabel("Player's name").fill("ann");
  await page.keyboard.press("Enter");
  const run = await start(page);
  const rating = await page.textContent("[data-stat=rating]");
  assert.equal(await endOf(call, run), "voided");
  await page.reload();
  await rest(page, 1);
  assert.equal(await page.textContent(".ending h2"), "Void");
  assert.equal(await page.textContent("[data-stat=rating]"), rating);
  assert.doesNotMatch(await page.textContent("main"), /forfeit/i);
  await screenshot(page, "play-void");
});

test("a pass for a challenge opens its one attempt, and a ticketed challenge none", async (t) => {
  const { url, call } = await serve(t);
  const setup = { faction: "order", leader: "high_cleric" };
  const enter = async (id, custody) => {
    await call("/v1/challenges", { id, ruleset: "autobattler", custody, setup });
    const { pass } = await call("/v1/passes", { player: "ann", challenge: id });
    return open(t, `${url}/#token=${pass}&play`);
  };
  const page = await enter("daily", "refereed");
  await button(page, "Start an attempt").click();
  await rest(page, 0);
  await act(page, page.locator("[data-command]").first());
  const { runs } = await call("/v1/runs?challenge=daily");
  assert.deepEqual([runs.length, runs[0].players, runs[0].events], [1, ["ann"], 1]);
  // It follows its open run, and would go on asking once the service has stopped.
  await page.close();

  const other = await enter("offline", "ticketed");
  await other.getByText("It is played in the game's own client.").waitFor();
  assert.equal(await button(other, "Start an attempt").count(), 0);
});
