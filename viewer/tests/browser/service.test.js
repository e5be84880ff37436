// The page as the service shows it: signing in, the lists, and the way to a replay and back.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { assertFits, DARK, endOf, fixture, go, momentOf, open, PHONE } from "./harness.js";
import { serve, screenshot } from "./harness.js";

const MARKUP = '</script><img src=x onerror="alert(1)">\u001b[31m';
const SETUP = { faction: "order", leader: "high_cleric" };

const refused = (...statuses) => ({ expected: new RegExp(`status of (${statuses.join("|")})`) });
const field = (page, name) => new URLSearchParams(new URL(page.url()).hash.slice(1)).get(name);
const press = (page, role, name) => page.getByRole(role, { name, exact: true }).click();
const down = (from, to) => Array.from({ length: from - to + 1 }, (_, step) => from - step);

/** Waits for the list to hold the entries with these numbers. */
async function assertRows(page, wanted) {
  const shown = () => page.$$eval("tbody tr", (rows) => rows.map((it) => +it.dataset.number));
  const isShown = (wanted) =>
    document.querySelector("[aria-busy=false]") &&
    [...document.querySelectorAll("tbody tr")].map((it) => it.dataset.number).join() === wanted;
  await page.waitForFunction(isShown, wanted.join()).catch(async (error) => {
    assert.deepEqual(await shown(), wanted);
    throw error;
  });
}

/** Runs 1 to 28 and rejections 1 to 3. */
async function stock({ call }) {
  const referee = (ruleset, ...players) =>
    call("/v1/runs", { ruleset, custody: "refereed", players });
  const submit = (name) => call("/v1/submissions", readFileSync(fixture(name)));
  for (let n = 1; n <= 22; n++) await referee("duel", "dee", `guest ${n}`);
  const game = await referee("xiangqi", "ann", "bo");
  const post = (head, by, command) => call(`/v1/runs/${game.run}/events`, { head, by, command });
  await post((await post(game.run, 0, { move: "h2e2" })).head, 1, "resign");
  const live = await referee("duel", "ann", "cy");
  await referee("xiangqi", MARKUP, "w".repeat(200));
  await submit("xiangqi-bot-1.rpl");
  await submit("fleet-bot-1.rpl");

  const terms = { ruleset: "autobattler", custody: "ticketed", players: [MARKUP], setup: SETUP };
  const { header } = await call("/v1/runs", terms);
  const lines = [header, { by: 0, command: "fight" }].map((it) => `${JSON.stringify(it)}\n`);
  await submit("xiangqi-diverged.jsonl");
  await submit("xiangqi-false-claim.jsonl");
  await call("/v1/submissions", Buffer.from(lines.join("")));
  return { game, live };
}

test("the service's page", async (t) => {
  const service = await serve(t);
  const { url, key, call } = service;
  const { game, live } = await stock(service);

  await t.test("takes a true token alone, and keeps it until signing out", async (t) => {
    const page = await open(t, `${url}/#player=ann`, refused(401));
    for (const [token, words] of [
      ["ключ", /ASCII/],
      ["guess", /not one of this service/],
    ]) {
      await page.getByLabel("Token").fill(token);
      await page.keyboard.press("Enter");
      await page.getByRole("alert").filter({ hasText: words }).waitFor();
    }
    await screenshot(page, "service-sign-in");
    await page.getByLabel("Token").fill(` ${key} `);
    await page.keyboard.press("Enter");
    await assertRows(page, [24, 23]);
    await page.reload();
    await assertRows(page, [24, 23]);
    assert.equal(await page.evaluate(() => localStorage.length), 0);

    await press(page, "button", "Sign out");
    await page.reload();
    await page.getByLabel("Token").waitFor();
    assert.equal(await page.evaluate(() => sessionStorage.length), 0);
  });

  await t.test("filters and pages, by an address without the token", async (t) => {
    const page = await open(t, `${url}/#token=${key}`);
    await assertRows(page, down(28, 4));
    assert.ok(!page.url().includes(key));
    assert.match(await page.textContent('[data-number="28"]'), /ticketed.*Forfeit: log rejected/);
    assert.match(await page.textContent('[data-number="23"]'), /ann v bo.*verified.*2 : 0/);
    await screenshot(page, "service-runs");
    await press(page, "link", "Older");
    await page.reload();
    await assertRows(page, [3, 2, 1]);
    assert.ok(await page.getByRole("button", { name: "Older" }).isDisabled());
    await press(page, "link", "Newer");
    await assertRows(page, down(28, 4));
    await page.goBack();
    await assertRows(page, [3, 2, 1]);

    await page.getByLabel("Ruleset").selectOption("xiangqi");
    await assertRows(page, [26, 25, 23]);
    await page.getByLabel("Verdict").selectOption("verified");
    await assertRows(page, [26, 23]);
    await page.getByRole("searchbox").fill("bo");
    await page.keyboard.press("Enter");
    await assertRows(page, [23]);
    await page.reload();
    await assertRows(page, [23]);
    const values = await page.$$eval("input, select", (all) => all.map((it) => it.value));
    assert.deepEqual(values, ["bo", "xiangqi", "verified", ""]);

    await press(page, "link", "Clear");
    await assertRows(page, down(28, 4));
    await page.getByLabel("Verdict").selectOption("false_claim");
    await assertRows(page, []);
    await screenshot(page, "service-none");
    await press(page, "link", "rejected logs");
    await assertRows(page, [2]);
  });

  await t.test("opens a run, a live run and a rejected log", async (t) => {
    const page = await open(t, `${url}/#token=${key}&player=ann`, refused(403, 404));
    await page.click('[data-number="23"]');
    await page.waitForSelector(".replay [data-assurance=refereed]");
    assert.equal(field(page, "run"), game.run);
    await go(page, "1");
    await page.reload();
    assert.equal(await momentOf(page), "1");
    await page.goto(`${url}/#player=ann`);

    await page.click('[data-number="24"]');
    await page.getByText("This run is live").waitFor();
    await screenshot(page, "service-live");
    await press(page, "link", "As cy sees it");
    await page.locator(".replay .badge", { hasText: "as cy sees it" }).waitFor();
    await press(page, "link", "Reprise");
    await assertRows(page, [24, 23]);

    await page.goto(`${url}/#list=rejections`);
    await assertRows(page, [3, 2, 1]);
    await screenshot(page, "service-rejections");
    await page.click('[data-number="1"]');
    await page.waitForSelector(".replay [data-verdict=diverged]");
    const { rejections } = await call("/v1/rejections");
    assert.equal(await momentOf(page), String(rejections[0].at));
    await page.goto(`${url}/#rejection=9`);
    assert.match(await page.getByRole("alert").textContent(), /No rejected log has that number/);
  });

  await t.test("gives a player their own run, and a pass the game", async (t) => {
    const page = await open(t, `${url}/#token=${live.tokens[0]}`, refused(403));
    await page.locator(".replay .badge", { hasText: "as ann sees it" }).waitFor();
    assert.equal(field(page, "run"), live.run);
    await page.goto(`${url}/#run=${game.run}`);
    assert.match(await page.getByRole("alert").textContent(), /their own run alone/);
    await screenshot(page, "service-refused");

    const { pass } = await call("/v1/passes", { player: MARKUP, ruleset: "autobattler" });
    await page.goto(`${url}/#token=${pass}`);
    await page.waitForURL(/#play=?$/);
    await page.goto(`${url}/#`);
    await page.evaluate(() => sessionStorage.clear());
    await page.reload();
    await page.getByText("Your pass opens refereed runs of Autobattler").waitFor();
    assert.match(await page.textContent("h1"), /^<\/script><img/);
    await screenshot(page, "service-home");
    await press(page, "button", "Sign out");
    await page.reload();
    await page.getByLabel("Token").waitFor();
  });

  await t.test("keeps markup as text, and fits a phone", async (t) => {
    const page = await open(t, url, { ...PHONE, ...DARK });
    await assertFits(page);
    await screenshot(page, "service-sign-in-phone");
    await page.goto(`${url}/#token=${key}`);
    await assertRows(page, down(28, 4));
    await assertFits(page);
    await screenshot(page, "service-runs-phone");
    const spelt = MARKUP.replace("\u001b", "\\u{1b}");
    for (const [list, numbers] of [
      ["runs", [28, 25]],
      ["rejections", [3]],
    ]) {
      await page.goto(`${url}/#${new URLSearchParams({ list, player: MARKUP })}`);
      await assertRows(page, numbers);
      assert.equal(await page.textContent(".who bdi"), spelt);
      assert.equal(await page.locator("img").count(), 0);
      await assertFits(page);
    }
    await screenshot(page, "service-rejections-phone");
  });
});

test("a run in which nobody acts is shown as void, and not as a forfeit", async (t) => {
  const { url, key, call } = await serve(t, "--deadline", "1");
  const request = { ruleset: "xiangqi", custody: "refereed", players: ["ann", "bo"] };
  const { run } = await call("/v1/runs", request);
  assert.equal(await endOf(call, run), "voided");
  const page = await open(t, `${url}/#token=${key}&run=${run}&at=1`);
  await page.waitForSelector('[data-moment="1"]');
  assert.match(await page.textContent("[data-void]"), /^Void: /);
  assert.match(await page.textContent(".masthead"), /void/);
  assert.match(await page.textContent(".timeline"), /voids the run/);
  assert.doesNotMatch(await page.textContent("#page"), /forfeit|wins|winner/i);
  await screenshot(page, "void");
  await press(page, "button", "Proof");
  assert.match(await page.textContent(".proof"), /OutcomeVoid/);
  assert.doesNotMatch(await page.textContent(".proof"), /forfeit|Claim/i);
});
