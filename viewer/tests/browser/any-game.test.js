// The play screen of games that have none of their own.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as harness from "./harness.js";

const { assertFits, DARK, open, PHONE, picture, screenshot, serve, settle } = harness;

const REFUSED = { expected: /status of (409|422)|Failed to load resource/ };

const button = (page, name) => page.getByRole("button", { name, exact: true });

/** Waits until the page shows this event and has no request in progress. */
async function rest(page, at) {
  await page.waitForSelector(`main[aria-busy=false][data-at="${at}"]`);
  await settle(page);
}

const commandButton = (page, command) =>
  page.locator(`[data-command='${JSON.stringify(command)}']`);
// Just after a scroll, Chromium can send a click to the frame that was at that place before.
const press = (page, command) => commandButton(page, command).press("Enter");

async function type(page, text) {
  const field = page.getByLabel("Command, as JSON");
  if (!(await field.isVisible())) await page.getByText("Type a command").click();
  await field.fill(text);
  await field.press("Enter");
}

async function assertOffers(page, { legal }) {
  const offered = await page.$$eval("[data-command]", (all) => all.map((it) => it.dataset.command));
  assert.deepEqual(offered.sort(), legal.map((it) => JSON.stringify(it.command)).sort());
}

test("a pass plays fleet by its picture and buttons, through a reload, to its result", async (t) => {
  const { url, call } = await serve(t);
  const { pass } = await call("/v1/passes", { player: "<i>ann</i>", ruleset: "fleet" });
  const page = await open(t, `${url}/#token=${pass}`, REFUSED);
  await page.getByLabel("Setup, as JSON").fill('{"<b>": 1}');
  await button(page, "Start the run").click();
  assert.match(await page.textContent("[role=alert]"), /<b>/);
  await screenshot(page, "any-setup");
  await page.getByLabel("Setup, as JSON").fill("");
  await button(page, "Start the run").click();
  await rest(page, 0);
  const run = await page.getAttribute("main", "data-run");
  assert.equal(await page.textContent(".masthead bdi"), "<i>ann</i>");
  await screenshot(page, "any-fleet");

  // The bot chooses the commands, up to the end of the first battle.
  let turn = await call(`/v1/runs/${run}/state`);
  while (!turn.state.last_battle) {
    await assertOffers(page, turn);
    await press(page, (await call(`/v1/runs/${run}/bot`)).command);
    await rest(page, turn.at + 1);
    turn = await call(`/v1/runs/${run}/state`);
    assert.equal(await picture(page).getAttribute(".phase", "data-phase"), turn.state.phase);
  }
  await page.reload();
  await rest(page, turn.at);
  await assertOffers(page, turn);
  await screenshot(page, "any-fleet-loot");
  await page.getByLabel("Step back").click();
  await picture(page).waitForSelector("[data-reading=tick]");

  if (!turn.outcome) await press(page, "abandon");
  await page.waitForSelector("[data-outcome]");
  await page.reload();
  const { outcome, scores } = await call(`/v1/runs/${run}`);
  assert.match(await page.textContent("[data-outcome]"), new RegExp(outcome.ending));
  assert.equal(await page.textContent("[data-score]"), String(scores[0]));
  await settle(page);
  await screenshot(page, "any-fleet-end");
  await button(page, "Watch the replay").click();
  await page.waitForSelector(".replay [data-verdict=verified]");
  await page.click("a.brand");
  await page.frameLocator("iframe").locator(".ending").waitFor();
  await button(page, "Play again").click();
  await button(page, "Start the run").click();
  await rest(page, 0);
  await page.frameLocator("iframe").locator("[data-phase=sailing]").waitFor();
  assert.notEqual(await page.getAttribute("main", "data-run"), run);
});

test("a game without a picture is played on its view, with refusals and a lost answer", async (t) => {
  const { url, call } = await harness.serveWith(harness.VAULT, t);
  const { pass } = await call("/v1/passes", { player: "bo", ruleset: "vault" });
  const options = { ...PHONE, ...DARK, ...REFUSED };
  const page = await open(t, `${url}/#token=${pass}`, options);
  await button(page, "Start the run").click();
  await rest(page, 0);
  const run = await page.getAttribute("main", "data-run");
  const turn = () => call(`/v1/runs/${run}/state`);
  await assertOffers(page, await turn());

  await type(page, "leave");
  assert.equal(await page.textContent("[role=alert]"), "You carry no coins to bank.");
  await assertFits(page);
  await screenshot(page, "any-vault-phone");
  await type(page, '{"open"');
  assert.match(await page.$eval(".typed input", (it) => it.validationMessage), /not JSON/);

  // The service takes the command, and its answer never comes.
  const swallow = async (route) => (await route.fetch(), route.abort());
  await page.route("**/events", swallow, { times: 1 });
  await type(page, '"peek"');
  await button(page, "Try again").click();
  await rest(page, 1);
  assert.equal((await turn()).at, 1);

  // Another browser finds the run, and this one follows what is played there.
  const other = await open(t, `${url}/#token=${pass}`);
  for (let now = await turn(); !now.outcome; now = await turn()) {
    await rest(other, now.at);
    assert.equal(await other.textContent('[data-path="/vault"] .value'), String(now.state.vault));
    await button(other, now.state.carried > 0 ? "Leave" : "Open").click();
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
  assert.equal(await black.textContent(".recent"), "ann cannon h2 to e2");
  assert.equal(await picture(black).textContent(".standing h2"), "Black to move");
  await assertFits(black);
  await screenshot(black, "any-xiangqi-phone");

  await red.reload();
  await rest(red, 1);
  await press(black, { move: "h9g7" });
  await rest(red, 2);
  await screenshot(red, "any-xiangqi");
  await press(red, "resign");
  for (const page of [red, black]) {
    assert.match(await page.textContent("[data-outcome]"), /0-1/);
    assert.equal(await button(page, "Play again").count(), 0);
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
