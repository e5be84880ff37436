// The page's own list of commands, with which any game can be played.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as harness from "./harness.js";
import * as playing from "./playing.js";

const { assertFits, DARK, open, PHONE, screenshot, serve, settle } = harness;
const { button, listed, rest, start, waitFor } = playing;

const REFUSED = { expected: /status of (409|422)|Failed to load resource/ };

const press = async (page, command) => playing.press(page, await listed(page, command));

async function type(page, text) {
  const field = page.getByLabel("Command, as JSON");
  await listed(page);
  if (!(await field.isVisible())) await page.getByText("Type a command").click();
  await field.fill(text);
  await page.keyboard.press("Shift");
  await field.press("Enter");
}

async function assertOffers(page, { legal }) {
  const offered = await page.$$eval("[data-command]", (all) => all.map((it) => it.dataset.command));
  assert.deepEqual(offered.sort(), legal.map((it) => JSON.stringify(it.command)).sort());
}

test("a game that draws no setup takes it as JSON, and lists its commands", async (t) => {
  const service = await serve(t);
  const picture = () => ({ draw: (view) => view.phase });
  const settings = { player: "<i>ann</i>", ...REFUSED };
  const page = await playing.openDrawn(t, service, "autobattler", picture, settings);
  for (const [text, words] of [
    ['{"faction"', /not JSON/],
    ['{"<b>": 1}', /<b>/],
  ]) {
    await page.getByLabel("Setup, as JSON").fill(text);
    await playing.choose(page, "Start the run");
    await page.getByRole("alert").filter({ hasText: words }).waitFor();
  }
  await screenshot(page, "any-setup");
  await page.getByLabel("Setup, as JSON").fill('{"faction": "order", "leader": "high_cleric"}');
  await start(page);
  assert.equal(await page.textContent(".masthead bdi"), "<i>ann</i>");
  await assertOffers(page, await playing.turnOf(service, page));
  await playing.give(page, page.locator("[data-command]").first());
  await assertOffers(page, await playing.turnOf(service, page));
  await screenshot(page, "any-list");
});

test("a game without a picture is played on its view, with refusals and a lost answer", async (t) => {
  const { url, call } = await harness.serveWith(harness.VAULT, t);
  const { pass } = await call("/v1/passes", { player: "bo", ruleset: "vault" });
  const options = { ...PHONE, ...DARK, ...REFUSED };
  const page = await open(t, `${url}/#token=${pass}`, options);
  const run = await start(page);
  const turn = () => call(`/v1/runs/${run}/state`);
  await assertOffers(page, await turn());

  await type(page, "leave");
  assert.equal(await page.textContent("[role=alert]"), "You carry no coins to bank.");
  await assertFits(page);
  await screenshot(page, "any-vault-phone");
  await type(page, '{"open"');
  assert.match(await page.$eval(".typed input", (it) => it.validationMessage), /not JSON/);

  // The service takes the command, and its answer never comes. The long poll brings its event.
  const swallow = async (route) => (await route.fetch(), route.abort());
  await page.route("**/events", swallow, { times: 1 });
  await type(page, '"peek"');
  await rest(page, 1);
  assert.equal(await page.locator("[role=alert]").count(), 0);
  assert.equal((await turn()).at, 1);

  // Another browser finds the run, and this one follows what is played there.
  const other = await open(t, `${url}/#token=${pass}`);
  for (let now = await turn(); !now.outcome; now = await turn()) {
    await rest(other, now.at);
    assert.equal(await other.textContent('[data-path="/vault"] .value'), String(now.state.vault));
    await playing.choose(other, now.state.carried > 0 ? "Leave" : "Open");
    await rest(page, now.at + 1);
  }
  assert.equal(await page.textContent("[data-outcome]"), `Banked ${(await turn()).outcome.banked}`);
});

test("two players play Xiangqi with their tokens, and each waits for the other", async (t) => {
  const { url, call } = await serve(t);
  const players = ["ann", "<img src=x>"];
  const { run, tokens } = await call("/v1/runs", {
    ruleset: "xiangqi",
    custody: "refereed",
    players,
  });
  const red = await open(t, `${url}/#token=${tokens[0]}&play`, REFUSED);
  const black = await open(t, `${url}/#token=${tokens[1]}&play`, { ...PHONE, ...DARK });
  await Promise.all([rest(red, 0), rest(black, 0)]);
  const status = (page) => page.textContent("h2[role=status]");
  assert.deepEqual([await status(red), await status(black)], ["Your turn", "Waiting for ann"]);
  await assertOffers(red, await call(`/v1/runs/${run}/state?as=0`));

  await type(red, '{"move": "a0a5"}');
  await red.waitForSelector("[role=alert]");
  await red.getByLabel("Filter the commands").fill("H2E2");
  assert.equal(await red.locator("[data-command]").count(), 1);
  await press(red, { move: "h2e2" });
  await Promise.all([rest(red, 1), rest(black, 1)]);
  assert.deepEqual(
    [await status(red), await status(black)],
    ["Waiting for <img src=x>", "Your turn"],
  );
  assert.match(await black.textContent(".recent"), /^ann .*h2.*e2/);
  await assertFits(black);
  await screenshot(black, "any-xiangqi-phone");

  await red.reload();
  await rest(red, 1);
  await press(black, { move: "h9g7" });
  await rest(red, 2);
  await screenshot(red, "any-xiangqi");
  await press(red, "resign");
  for (const page of [red, black]) {
    await waitFor(page, "over");
    assert.equal(await status(page), page === red ? "You lose" : "You win");
    assert.match(await page.textContent("[data-outcome]"), /0-1/);
    assert.equal(await button(page, "New game").count(), 0);
    assert.equal(await page.locator("img").count(), 0);
  }
  await settle(red);
  await screenshot(red, "any-xiangqi-end");
});

test("a run that times out is void without a reload, and a ticket is not played here", async (t) => {
  const { url, call } = await serve(t);
  const terms = { ruleset: "fleet", players: ["ann"] };
  const ticket = await call("/v1/runs", { ...terms, custody: "ticketed" });
  const page = await open(t, `${url}/#token=${ticket.tokens[0]}&play`);
  assert.match(await page.textContent("[role=alert]"), /not refereed/);
  const { tokens } = await call("/v1/runs", { ...terms, custody: "refereed", deadline_seconds: 2 });
  await page.goto(`${url}/#token=${tokens[0]}&play`);
  await page.getByText("The run is void").waitFor();
  assert.equal(await page.locator("[data-outcome], [data-command]").count(), 0);
});
