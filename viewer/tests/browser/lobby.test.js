// Finding an opponent: a bot, a friend by a link, or the queue. And the front page of a key.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertFits, DARK, open, screenshot, serve, TOUCH_PHONE } from "./harness.js";
import { button, choose, give, inPicture, invite, listed, nextTurn, openDrawn } from "./playing.js";
import { openGame, pairByQueue, press, rest, runOf, startAgainstBot, waitFor } from "./playing.js";

const FAILED = { expected: /Failed to load resource/ };

const summaryOf = async ({ call }, page) => call(`/v1/runs/${await runOf(page)}`);
const move = async (page, move) => give(page, await listed(page, { move }));

test("a bot has the chosen difficulty and seat, and Play again keeps them", async (t) => {
  const service = await serve(t);
  const page = await openGame(t, service, "xiangqi", { ...TOUCH_PHONE, ...DARK });
  await assertFits(page);
  await screenshot(page, "lobby-phone");
  const run = await startAgainstBot(page, { difficulty: "Easy", seat: "Second" });
  await rest(page, 1);
  assert.match(await page.textContent(".step"), /^\(easy bot\) /);
  await screenshot(page, "lobby-bot-phone");
  await give(page, await listed(page, "resign"));
  assert.equal(await page.textContent(".consequences"), "This run changes no rating.");
  await choose(page, "Play again");
  await waitFor(page, "turn");
  assert.notEqual(await runOf(page), run);
  assert.deepEqual((await summaryOf(service, page)).players, ["(easy bot)", "ann"]);
});

test("a bot's reply is shown after the player's own move, and only then may they move", async (t) => {
  const history = (h) => {
    const seen = new Set();
    return {
      draw: (_, { moment, legal }) =>
        h("output", null, [...seen.add(`${moment}:${legal.length > 0}`)].join(" ")),
    };
  };
  const page = await openDrawn(t, await serve(t), "xiangqi", history);
  await startAgainstBot(page);
  // The page's timers stand still, so the first step stays on show however slow the machine is.
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 30_000);
  await page.locator(`[data-command='{"move":"h2e2"}']`).press("Enter");
  await waitFor(page, "steps");
  assert.match(await page.textContent(".step"), /^ann /);
  await page.clock.resume();
  await rest(page, 2);
  assert.equal(await inPicture(page, "output").textContent(), "0:true 1:false 2:true");
});

test("a guest accepts an invitation, through reloads, a restart and a lost answer", async (t) => {
  const service = await serve(t);
  const permissions = ["clipboard-read", "clipboard-write"];
  const host = await openGame(t, service, "xiangqi", { ...FAILED, permissions, player: "<b>ann" });
  const link = await invite(host, "Second");
  await service.restart();
  await host.reload();
  await choose(host, "Copy the link");
  await button(host, "Copied").waitFor();
  assert.equal(await host.evaluate(() => navigator.clipboard.readText()), link);
  await screenshot(host, "lobby-inviting");

  const guest = await open(t, link, { ...FAILED, ...TOUCH_PHONE });
  await waitFor(guest, "invited");
  assert.match(await guest.textContent("main"), /<b>ann invites you to Xiangqi.*the first seat/);
  await assertFits(guest);
  await screenshot(guest, "lobby-invited-phone");
  const swallow = async (route) => (await route.fetch(), route.abort());
  await guest.route("**/accept", swallow, { times: 1 });
  await choose(guest, "Accept as a guest");
  await button(guest, "Try again").waitFor();
  await guest.reload();
  await waitFor(guest, "turn");
  await move(guest, "h2e2");
  await rest(host, 1);
  assert.equal(await host.title(), "Your turn · Reprise");

  await service.restart(() => guest.getByText("The page keeps trying").waitFor());
  await move(host, "h9g7");
  await rest(guest, 2);
  await guest.getByRole("alert").waitFor({ state: "detached" });
  assert.match(await guest.textContent("[role=timer]"), /^(9:\d\d|10:00)$/);
  await screenshot(guest, "lobby-guest-phone");
  const late = await open(t, link);
  assert.match(await late.textContent("[role=alert]"), /already been accepted/);

  await give(guest, await listed(guest, "resign"));
  await choose(guest, "Sign out");
  await guest.getByLabel("Token").waitFor();
  assert.equal(await guest.evaluate(() => localStorage.length), 0);
});

test("an invitation can be withdrawn, or accepted with a pass", async (t) => {
  const service = await serve(t);
  const host = await openGame(t, service, "tactics");
  const friend = await openGame(t, service, "tactics", { player: "bo", ...FAILED });
  const withdrawn = await invite(host);
  await choose(host, "Cancel");
  await waitFor(host, "lobby");
  await friend.goto(withdrawn);
  assert.match(await friend.textContent("[role=alert]"), /expired, or was withdrawn/);

  await friend.goto(await invite(host));
  await choose(friend, "Accept as bo");
  for (const page of [host, friend]) await waitFor(page, "turn", "waiting");
  const { players, rated } = await summaryOf(service, friend);
  assert.deepEqual([players, rated], [["ann", "bo"], false]);
});

test("the queue pairs two players for a rated game, after a reload and a restart", async (t) => {
  const service = await serve(t);
  const [ann, bo, cy] = await Promise.all(
    ["ann", "bo", "cy"].map((player) => openGame(t, service, "duel", { player, ...FAILED })),
  );
  await choose(cy, "Anyone", "Find an opponent");
  await waitFor(cy, "queued");
  await screenshot(cy, "lobby-queued");
  await choose(cy, "Cancel");
  await waitFor(cy, "lobby");
  await choose(ann, "Anyone", "Find an opponent");
  await waitFor(ann, "queued");
  await ann.reload();
  await waitFor(ann, "queued");
  await service.restart();
  await choose(bo, "Anyone", "Find an opponent");
  for (const page of [ann, bo]) await waitFor(page, "turn");
  assert.deepEqual((await summaryOf(service, ann)).players.sort(), ["ann", "bo"]);

  assert.match(await ann.textContent("[role=timer]"), /^Void in (1:\d\d|2:00)$/);
  await give(bo, await listed(bo));
  await rest(ann, 1);
  assert.match(await ann.textContent("[role=timer]"), /^Void in /);
  await give(ann, await listed(ann));
  await bo.reload();
  await rest(bo, 2);
  for (const page of [ann, bo]) {
    assert.match(await page.textContent("[role=timer]"), /^(9:\d\d|10:00)$/);
  }
  await give(ann, await listed(ann, "resign"));
  const ratings = [ann, bo].map((page) => page.textContent("[data-rating]"));
  assert.deepEqual(await Promise.all(ratings), ["984", "1016"]);
});

test("a player who leaves the page leaves the queue, and is not put back unasked", async (t) => {
  const service = await serve(t);
  // A request that outlasts its page is hidden from the test, so the page notes it.
  const noteDeletes = () => {
    const send = fetch;
    window.fetch = (path, init) => {
      if (init.method === "DELETE") sessionStorage.deleted = `${path} ${init.keepalive}`;
      return send(path, init);
    };
  };
  const prepare = (page) => page.addInitScript(noteDeletes);
  const page = await openGame(t, service, "duel", { prepare });
  const reload = () => page.reload().then(() => waitFor(page, "queued"));
  const goHome = () =>
    page.click("a.brand").then(() => page.waitForSelector(".play", { state: "detached" }));
  await choose(page, "Anyone", "Find an opponent");
  await waitFor(page, "queued");
  for (const leave of [reload, goHome]) {
    await page.evaluate(() => delete sessionStorage.deleted);
    await leave();
    assert.equal(await page.evaluate(() => sessionStorage.deleted), "v1/queue true");
  }
  await page.goBack();
  assert.equal(await waitFor(page, "lobby", "queued"), "lobby");
});

test("a game from the queue that nobody begins is void, and says why", async (t) => {
  const service = await serve(t, "--deadline", "4");
  const page = await openGame(t, service, "xiangqi", TOUCH_PHONE);
  const other = await openGame(t, service, "xiangqi", { player: "bo" });
  for (const it of [page, other]) await choose(it, "Anyone", "Find an opponent");
  await waitFor(page, "over");
  await screenshot(page, "lobby-void-phone");
  assert.doesNotMatch(await inPicture(page, ".stage").textContent(), /Choose a piece/);
  assert.equal(await page.textContent(".dock h2"), "The run is void");
  assert.equal(
    await page.textContent(".consequences"),
    "A player's first command did not come in time. This run changes no rating.",
  );
});

test("a key reaches every game and the console, and two tabs play under two names", async (t) => {
  const service = await serve(t);
  const page = await open(t, `${service.url}/#token=${service.key}&play`, { ready: ".welcome" });
  const games = await page.$$eval("[data-game]", (all) => all.map((it) => it.value));
  assert.deepEqual(games, ["autobattler", "duel", "fleet", "tactics", "xiangqi"]);
  await page.click("[data-game=xiangqi]");
  assert.ok(await page.getByLabel("Your name").evaluate((it) => it.validity.valueMissing));
  await screenshot(page, "front-page");
  const opened = page.context().waitForEvent("page");
  await page.getByRole("link", { name: "open a second tab" }).click();
  const tab = await opened;
  async function enter(page, name) {
    await page.getByLabel("Your name").fill(name);
    await press(page, page.locator("[data-game=xiangqi]"));
    await waitFor(page, "lobby");
  }
  await enter(page, "<i>ann</i>");
  await enter(tab, "bo");
  await screenshot(page, "lobby");
  const [red, black] = await pairByQueue(service, page, tab);
  await move(red, "h2e2");
  await black.reload();
  assert.equal(await nextTurn(black), "turn");
  assert.equal(await page.textContent(".masthead bdi"), "<i>ann</i>");
  assert.equal(await page.evaluate(() => localStorage.length), 0);
  await screenshot(black, "lobby-paired");

  await press(page, page.getByRole("link", { name: "All games" }));
  await page.getByRole("link", { name: "Console", exact: true }).click();
  await page.locator("tbody tr", { hasText: "bo" }).waitFor();
  await choose(page, "Sign out");
  await tab.getByLabel("Token").waitFor();
  assert.equal(await tab.evaluate(() => sessionStorage.length), 0);
});
