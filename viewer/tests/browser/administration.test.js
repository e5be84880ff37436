// The console's screens for keys, tokens, passes, webhooks and challenges, and what each role is offered.

import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { assertFits, DARK, open, PHONE, screenshot, serve } from "./harness.js";
import { assertTable, begin, confirm, defeat, eventually, MARKUP } from "./operator.js";
import { openConsole, press, refused, region, SETUP, statusOf } from "./operator.js";

/** Reads the secret that a dialog shows, and closes it. */
async function takeSecret(page, label) {
  const secret = await page.getByRole("dialog").getByLabel(label, { exact: true }).inputValue();
  await press(page, "button", "Done");
  await page.locator("dialog").waitFor({ state: "detached" });
  return secret;
}

test("a key is made, shown once, and revoked", async (t) => {
  const service = await serve(t);
  const page = await openConsole(t, service, { screen: "keys" });
  const dialog = await begin(page, "New key", { Name: MARKUP, Reason: "joins the team" });
  await dialog.getByLabel("Role").selectOption("moderator");
  await confirm(page, "Make key", "The key is made.");
  await screenshot(page, "console-new-key");
  const key = await takeSecret(page, "Key");
  assert.equal((await service.call("/v1/me", undefined, key)).role, "moderator");
  assert.ok(!(await page.content()).includes(key));

  const theirs = await openConsole(t, { ...service, key }, {}, refused(401));
  await begin(page, "Revoke", { Reason: "left & gone" });
  await confirm(page, "Revoke", "The key is revoked.");
  await screenshot(page, "console-keys");
  await press(theirs, "button", "Refresh");
  assert.match(await theirs.getByRole("alert").textContent(), /revoked/);
  await theirs.getByLabel("Token").waitFor();
  await press(page, "link", "Audit trail");
  await assertTable(page, ["Reason"], [["left & gone"], ["joins the team"]]);
});

test("a key that a restore has suspended is shown so, and is resumed", async (t) => {
  const service = await serve(t);
  const { key } = await service.call("/v1/keys", { name: "dana", role: "moderator" });
  await service.restart(() => writeFileSync(join(service.journal, "restored"), ""));
  await assert.rejects(service.call("/v1/me", undefined, key), /key_suspended/);

  const page = await openConsole(t, service, { screen: "keys" });
  await assertTable(page, ["Status"], [["valid"], ["suspended"]]);
  await begin(page, "Resume", { Reason: "still in the team" });
  await confirm(page, "Resume", "The key works again.");
  assert.equal((await service.call("/v1/me", undefined, key)).role, "moderator");
});

test("a moderator is told why a live run is withheld, and is offered no seat", async (t) => {
  const service = await serve(t);
  const { key } = await service.call("/v1/keys", { name: "dana", role: "moderator" });
  const terms = { ruleset: "xiangqi", custody: "refereed", players: ["ann", "bo"] };
  const { run } = await service.call("/v1/runs", terms);
  const page = await open(t, `${service.url}/#token=${key}&run=${run}`, refused(403));
  assert.match(await page.getByRole("alert").textContent(), /withheld/);
  assert.equal(await page.getByRole("link", { name: /sees it/ }).count(), 0);
});

test("each role is offered only what it may do", async (t) => {
  const service = await serve(t);
  const run = await defeat(service, "ann", "bo");
  await service.call("/v1/passes", { player: "ann", ruleset: "autobattler" });
  const offers = {
    viewer: [],
    moderator: ["Annul", "Revoke token", "Ban", "Revoke"],
    backend: ["Play", "New token", "Revoke token", "Revoke", "New challenge"],
    admin: [
      ...["Play", "Keys", "Webhooks", "Retention", "Annul", "New token", "Revoke token"],
      ...["Ban", "Export", "Erase", "Revoke", "End season 1", "New challenge"],
    ],
  };
  const screens = [`run&id=${run}`, "player&name=ann", "ladders", "challenges"];
  const common = ["", "Runs", "Flags", "Players", "Ladders", "Challenges", "Audit trail"];
  for (const [role, wanted] of Object.entries(offers)) {
    const { key } = await service.call("/v1/keys", { name: `a ${role}`, role });
    const page = await openConsole(t, { ...service, key }, { screen: "keys" });
    assert.equal(await page.getByText("Not for this key").count(), role === "admin" ? 0 : 1);
    const seen = new Set();
    for (const screen of screens) {
      await page.goto(`${service.url}/#screen=${screen}`);
      const title = new RegExp(`^${screen.split("&")[0]}`, "i");
      await page
        .getByRole("region", { name: title })
        .and(page.locator("[aria-busy=false]"))
        .waitFor();
      assert.equal(await page.getByRole("alert").count(), 0);
      const controls = page.locator(".masthead a.button, .menu a, main button");
      for (const label of await controls.allTextContents()) seen.add(label);
    }
    assert.deepEqual(
      [...seen].filter((it) => !common.includes(it)),
      wanted,
      role,
    );
    await page.close();
  }
});

test("a seat's token is revoked and issued again, and a pass is revoked", async (t) => {
  const service = await serve(t);
  const request = { ruleset: "duel", custody: "refereed", players: ["ann", "bo"] };
  const { run, tokens } = await service.call("/v1/runs", request);
  const { pass } = await service.call("/v1/passes", { player: "bo", ruleset: "autobattler" });
  const statuses = (...all) => Promise.all(all.map((it) => statusOf(service, "/v1/me", it)));
  const page = await openConsole(t, service, { screen: "run", id: run });
  const seat = page.getByRole("row", { name: /^1 bo/ });
  await begin(page, "Revoke token", { Reason: "leaked" }, seat);
  await confirm(page, "Revoke", "The token is revoked.");
  assert.deepEqual(await statuses(...tokens), [200, 401]);
  await begin(page, "New token", { Reason: "to go on" }, seat);
  await confirm(page, "Issue token", "The seat has a new token.");
  const token = await takeSecret(page, "Token");
  assert.equal((await service.call("/v1/me", undefined, token)).player, "bo");

  await press(seat, "link", "bo");
  await begin(page, "Revoke", { Reason: "leaked too" });
  await confirm(page, "Revoke", "The pass is revoked.");
  await assertTable(region(page, "Passes"), ["For", "Status"], [["Autobattler", "revoked"]]);
  assert.deepEqual(await statuses(pass, token), [401, 200]);
});

test("a webhook is added, resumed after its endpoint was gone, and removed", async (t) => {
  let status = 410;
  const endpoint = createServer((_, answer) => answer.writeHead(status).end());
  await once(endpoint.listen(0, "127.0.0.1"), "listening");
  t.after(() => endpoint.close().closeAllConnections());
  const Address = `http://127.0.0.1:${endpoint.address().port}/hook`;
  const service = await serve(t);
  const webhook = async () => (await service.call("/v1/webhooks")).webhooks[0];
  const page = await openConsole(t, service, { screen: "webhooks" });
  const dialog = await begin(page, "New webhook", { Address, Reason: "for the shop" });
  await dialog.getByLabel("run.ended").check();
  await screenshot(page, "console-new-webhook");
  await confirm(page, "Add webhook", "The webhook is added.");
  assert.match(await takeSecret(page, "Signing secret"), /^whsec_/);

  await defeat(service, "ann", "bo");
  await eventually(async () => (await webhook()).paused, true);
  await press(page, "button", "Refresh");
  await page.getByText("paused", { exact: true }).waitFor();
  await screenshot(page, "console-webhooks");
  status = 204;
  await begin(page, "Resume", { Reason: "it is back" });
  await confirm(page, "Deliver", "The webhook is delivering again.");
  await eventually(async () => (await webhook()).delivered, 1);
  await press(page, "button", "Refresh");
  await assertTable(page, ["Address", "Events", "Status"], [[Address, "run.ended", "up to date"]]);
  await begin(page, "Remove", { Reason: "no shop" });
  await confirm(page, "Remove", "The webhook is removed.");
  assert.equal(await webhook(), undefined);
});

test("challenges", async (t) => {
  const service = await serve(t);
  const { call, url } = service;
  const terms = { ruleset: "autobattler", custody: "refereed", setup: SETUP };
  await call("/v1/challenges", { id: "private", ...terms });
  await call("/v1/challenges", { id: "cup", public: true, ...terms });
  await defeat(service, "cy", "dee");
  // Both attempts give the same commands, so they have the same score, and the earlier one ranks first.
  const commands = [];
  for (const player of ["ann", MARKUP]) {
    const { run } = await call("/v1/runs", { challenge: "cup", players: [player] });
    for (let head = run, at = 0; (await call(`/v1/runs/${run}`)).status === "open"; at++) {
      const command = (commands[at] ??= (await call(`/v1/runs/${run}/bot`)).command);
      ({ head } = await call(`/v1/runs/${run}/events`, { head, by: 0, command }));
    }
  }
  const board = [
    ["1", "ann"],
    ["2", MARKUP],
  ];

  await t.test("a series is made for later, and stopped", async (t) => {
    const page = await openConsole(
      t,
      service,
      { screen: "challenges" },
      { timezoneId: "Asia/Tokyo" },
    );
    const fields = { Name: "weekly", Opens: "2099-01-05T09:00", Setup: "{", Reason: "a trial" };
    const dialog = await begin(page, "New challenge", fields);
    await dialog.getByLabel("Ruleset").selectOption("autobattler");
    await dialog.getByLabel("Repeat").selectOption("weekly");
    await dialog.getByLabel("Public").check();
    await press(dialog, "button", "Make challenge");
    await dialog.getByRole("alert").getByText("The setup cannot be read as JSON").waitFor();
    await screenshot(page, "console-new-challenge");
    await dialog.getByLabel("Setup").fill(JSON.stringify(SETUP));
    await confirm(page, "Make challenge", "is made.");
    await screenshot(page, "console-challenges");
    const [made] = (await call("/v1/challenges?status=scheduled")).challenges;
    assert.deepEqual(
      [made.opens_at, made.repeat, made.public],
      ["2099-01-05T00:00:00.000Z", "weekly", true],
    );
    await page.getByLabel("Status").selectOption("scheduled");
    await assertTable(page, ["Challenge"], [[made.id]]);
    await press(page, "link", made.id);
    await begin(page, "Stop the series", { Reason: "enough" });
    await confirm(page, "Stop the series", "The series is stopped.");
    assert.equal((await call(`/v1/challenges/${made.id}`)).repeat, null);
  });

  await t.test("a leaderboard has a search, and leads to its runs", async (t) => {
    const page = await openConsole(t, service, { screen: "challenge", id: "cup" });
    await assertTable(page, ["Rank", "Player"], board);
    await screenshot(page, "console-challenge");
    await page.getByLabel("Find a player").fill("cy");
    await page.keyboard.press("Enter");
    await page.getByText("cy is not ranked here").waitFor();
    await press(page, "link", "Its runs");
    await eventually(() => page.locator(".who > a").allTextContents(), [MARKUP, "ann"]);
  });

  await t.test("only a public leaderboard opens without signing in", async (t) => {
    const options = { ...PHONE, ...DARK, ...refused(401, 404) };
    const page = await open(t, `${url}/#leaderboard=cup`, options);
    await assertTable(page, ["Rank", "Player"], board);
    await page.getByLabel("Find a player").fill(MARKUP);
    await page.keyboard.press("Enter");
    assert.equal(await page.textContent("[aria-current=true] bdi"), MARKUP);
    await assertFits(page);
    await screenshot(page, "console-public-phone");
    await page.goto(`${url}/#leaderboard=private`);
    await press(page, "link", "sign in");
    await page.getByLabel("Token").fill(service.key);
    await page.keyboard.press("Enter");
    await page.getByRole("heading", { name: "private" }).waitFor();
  });
});
