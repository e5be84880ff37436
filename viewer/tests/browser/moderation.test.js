// The console's screens for runs and players: annulling, banning, erasing, pruning and seasons.
// Between players of equal rating, a win gains 16 and a loss costs 16.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { assertFits, DARK, fixture, PHONE, screenshot, serve } from "./harness.js";
import { assertTable, begin, confirm, defeat, download, eventually } from "./operator.js";
import { MARKUP, openConsole, press, refused, region, SETUP, statusOf } from "./operator.js";

async function ratingOf({ call }, player) {
  const { ladders } = await call(`/v1/players/${encodeURIComponent(player)}`);
  return ladders.find((it) => it.ruleset === "xiangqi" && it.custody === "refereed").rating;
}

const rowNumbers = (page) => () =>
  page.$$eval(".entries tbody tr", (rows) => rows.map((it) => Number(it.dataset.number)));

test("a run is annulled by keyboard, after a preview, and put back", async (t) => {
  const service = await serve(t);
  await defeat(service, "ann", "bo");
  await defeat(service, "cy", "dee");
  const page = await openConsole(t, service);
  await press(page, "link", "Details of run 1");
  await page.getByRole("button", { name: "Annul", exact: true }).press("Enter");
  const dialog = page.getByRole("dialog");
  await page.keyboard.press("Enter");
  assert.equal(await dialog.locator("input:invalid").count(), 1, "a reason is required");
  await page.keyboard.type(MARKUP);
  await page.keyboard.press("Enter");
  await dialog.getByText("This will annul 1 run.").waitFor();
  const changes = [
    ["ann", "1016", "1000"],
    ["bo", "984", "1000"],
  ];
  await assertTable(dialog, ["Player", "Before", "After"], changes);
  await page.keyboard.press("Enter");
  await screenshot(page, "console-annul");
  assert.equal(await ratingOf(service, "bo"), 984);
  for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await page.getByText("This run is annulled.").waitFor();
  assert.equal(await ratingOf(service, "bo"), 1000);
  await assertTable(region(page, "Audit trail"), ["Reason"], [[MARKUP]]);
  await screenshot(page, "console-run");

  await press(page, "link", "Replay");
  assert.match(await page.textContent(".replay .reason"), /^Annulled: /);
  await screenshot(page, "console-replay-annulled");
  await press(page, "link", "Back");
  await press(page, "link", "Runs");
  await page.getByLabel("Status").selectOption("annulled");
  await eventually(rowNumbers(page), [1]);
  assert.match(await page.textContent(".entries tbody"), /annulled.*does not count/);

  await press(page, "link", "Details of run 1");
  await begin(page, "Undo annulment", { Reason: "on appeal" });
  await confirm(page, "Undo annulment", "The run counts again.");
  assert.equal(await ratingOf(service, "bo"), 984);
  await press(page, "link", "Audit trail");
  await assertTable(page, ["Reason"], [["on appeal"], [MARKUP]]);
  await page.getByLabel("Action", { exact: true }).selectOption("undo_annul");
  await assertTable(page, ["Reason"], [["on appeal"]]);
});

test("a player is banned, let back, exported and erased", async (t) => {
  const service = await serve(t);
  const { call } = service;
  const run = await defeat(service, MARKUP, "bo");
  await defeat(service, "cy", "dee");
  await call("/v1/runs", { ruleset: "duel", custody: "refereed", players: [MARKUP, "cy"] });
  const options = { timezoneId: "Asia/Tokyo", ...refused(410) };
  const page = await openConsole(t, service, { screen: "player" }, options);
  const playerPath = `/v1/players/${encodeURIComponent(MARKUP)}`;
  await page.getByLabel("Find a player").fill(MARKUP);
  await page.keyboard.press("Enter");
  await assertTable(
    region(page, "Ratings"),
    ["Ladder", "Rating"],
    [
      ["Duel, refereed", "1000"],
      ["Xiangqi, refereed", "1016"],
    ],
  );
  assert.equal(await page.textContent("h1"), MARKUP);

  let dialog = await begin(page, "Ban", { Expires: "2099-01-02T09:00", Reason: "an engine" });
  await press(dialog, "button", "Preview");
  await dialog.getByText("This will end 1 open run and annul 0 runs.").waitFor();
  await dialog.getByLabel("Annul their runs since").fill("2020-01-01T00:00");
  assert.equal(await dialog.locator(".answer").count(), 0, "the preview was of other values");
  await press(dialog, "button", "Preview");
  await dialog.getByRole("row", { name: /^bo .* 984 1000$/ }).waitFor();
  await screenshot(page, "console-ban");
  assert.equal((await call(playerPath)).ban, null);
  await confirm(page, "Ban", "The player is banned");
  assert.equal((await call(playerPath)).ban.expires_at, "2099-01-02T00:00:00.000Z");
  assert.equal(await ratingOf(service, "bo"), 1000);
  assert.match(await page.textContent(".notice.fail"), /^Banned since .*until Jan 2, 2099 09:00/);
  await screenshot(page, "console-player");

  const phone = await openConsole(
    t,
    service,
    { screen: "player", name: MARKUP },
    { ...PHONE, ...DARK },
  );
  await assertFits(phone);
  await screenshot(phone, "console-player-phone");

  await begin(page, "Lift ban", { Reason: "served" });
  await confirm(page, "Lift ban", "The ban is lifted.");
  assert.equal((await call(playerPath)).ban, null);
  const exported = JSON.stringify((await download(page, "Export")).json);
  assert.ok(exported.includes(run) && exported.includes("an engine"));

  dialog = await begin(page, "Erase", { "Type the player's name": "bo", Reason: "a request" });
  await press(dialog, "button", "Erase for good");
  await dialog.getByRole("alert").getByText("nothing was erased").waitFor();
  await screenshot(page, "console-erase");
  assert.deepEqual((await call("/v1/erasures")).erasures, []);
  await dialog.getByLabel("Type the player's name").fill(MARKUP);
  await confirm(page, "Erase for good", "The player is erased, with 2 runs");
  assert.doesNotMatch(page.url(), /onerror/);

  await press(page, "link", "Runs");
  assert.match(await page.textContent('[data-number="1"]'), /^\(erased\) v bo.*log erased/);
  await screenshot(page, "console-runs-erased");
  await page.click('[data-number="1"]');
  await page.getByText("Its log was erased with one of its players").waitFor();
  await page.goto(`${service.url}/#run=${run}`);
  await page.getByText("This log has been removed").waitFor();
  await page.goto(`${service.url}/#screen=audit`);
  // The export, the lifting, the annulment and the ban stay, and their reasons are erased with the player.
  await assertTable(page, ["Reason"], [["a request"], [""], [""], [""], [""]]);
  assert.doesNotMatch(await page.textContent("#page"), /onerror/);
  await screenshot(page, "console-audit");

  await press(page, "link", "Retention");
  await page.getByText("The journal records 1 erasure,").waitFor();
  const { path, json } = await download(page, "Download");
  assert.deepEqual(json, await call("/v1/erasures"));
  dialog = await begin(page, "Apply again", { Reason: "after a restore" });
  await dialog.getByLabel("Erasures file").setInputFiles(fixture("README.md"));
  await press(dialog, "button", "Apply");
  await dialog.getByRole("alert").getByText("The file is not JSON").waitFor();
  const buffer = Buffer.from(`\ufeff${readFileSync(path, "utf8").replaceAll("\n", "\r\n")}`);
  const saved = { name: "erasures.json", mimeType: "application/json", buffer };
  await dialog.getByLabel("Erasures file").setInputFiles(saved);
  await confirm(page, "Apply", "Applied 0 erasures, and skipped 1.");
});

test("old logs are pruned after a preview, and their runs still count", async (t) => {
  const service = await serve(t);
  const run = await defeat(service, "ann", "bo");
  const page = await openConsole(t, service, { screen: "retention" });
  await screenshot(page, "console-retention");
  const dialog = await begin(page, "Prune", { "Older than, in days": "1", Reason: "disk" });
  await press(dialog, "button", "Preview");
  await dialog.getByText("This will drop the logs of 0 runs").waitFor();
  await dialog.getByLabel("Older than, in days").fill("0");
  await press(dialog, "button", "Preview");
  await dialog.getByText("This will drop the logs of 1 run").waitFor();
  assert.equal(await statusOf(service, `/v1/runs/${run}/log`, service.key), 200);
  await confirm(page, "Prune", "Pruned the logs of 1 run");
  assert.equal(await statusOf(service, `/v1/runs/${run}/log`, service.key), 410);
  await press(page, "link", "Runs");
  assert.match(await page.textContent('[data-number="1"]'), /verified.*log pruned.*2 : 0/);
});

test("with more than a page of players", async (t) => {
  const service = await serve(t);
  for (let n = 1; n <= 26; n++) await defeat(service, `winner ${n}`, `loser ${n}`);
  await defeat(service, "winner 7", "winner 8");
  // One player has won twice, 24 once, one has won and lost, and the rest have lost. Equals share a rank.
  const allRanks = [1, ...Array(24).fill(2), 26, ...Array(26).fill(27)];
  const ranks = (from, to) => allRanks.slice(from - 1, to).map((rank) => [`${rank}`]);

  await t.test("Back returns to the filters, the place and the link", async (t) => {
    const page = await openConsole(t, service, { status: "ended" });
    const row = page.locator('[data-number="5"] .who > a');
    await row.scrollIntoViewIfNeeded();
    const top = await page.evaluate(() => scrollY);
    assert.ok(top > 500);
    for (const goBack of [() => page.goBack(), () => press(page, "link", "Back")]) {
      await row.press("Enter");
      await page.waitForSelector(".replay");
      await goBack();
      await eventually(() => page.evaluate(() => scrollY), top);
      assert.equal(await page.getByLabel("Status").inputValue(), "ended");
      assert.equal(await page.textContent(":focus"), "winner 5 v loser 5");
    }
    await press(page, "link", "Older");
    await eventually(rowNumbers(page), [2, 1]);
    await press(page, "link", "Newer");
    await row.waitFor();
    assert.equal(await page.evaluate(() => scrollY), 0, "a link leads to the top");
  });

  await t.test("a row opens in a new tab, and no other tab gets the key", async (t) => {
    const page = await openConsole(t, service);
    const context = page.context();
    const link = page.locator('[data-number="26"] .who > a');
    const [tab] = await Promise.all([
      context.waitForEvent("page"),
      link.click({ button: "middle" }),
    ]);
    await tab.locator(".replay .players", { hasText: "winner 26" }).waitFor();
    assert.ok(!tab.url().includes(service.key));
    assert.ok(!JSON.stringify(await context.storageState()).includes(service.key));

    const unasked = await context.newPage();
    await unasked.goto(`${service.url}/${await link.getAttribute("href")}`);
    await unasked.getByLabel("Token").waitFor();

    await press(page, "button", "Sign out");
    await tab.getByLabel("Token").waitFor();
    assert.equal(await tab.evaluate(() => sessionStorage.length), 0);
  });

  await t.test("a ladder has pages, a search, and the final table of a season", async (t) => {
    const page = await openConsole(t, service, { screen: "ladders" });
    await page.getByLabel("Ruleset").selectOption("xiangqi");
    const first = region(page, "Season 1");
    await assertTable(first, ["Rank"], ranks(1, 25));
    await press(page, "link", "Lower");
    await assertTable(first, ["Rank"], ranks(26, 50));
    await page.getByLabel("Find a player").fill("winner 8");
    await page.keyboard.press("Enter");
    await assertTable(first, ["Rank"], ranks(21, 31));
    assert.match(await first.locator("[aria-current=true]").textContent(), /^26winner 8Silver1000/);

    const keep = { "Percent of each rating to keep": "50", Reason: "a new year" };
    await begin(page, "End season 1", keep);
    await confirm(page, "End season", "Season 1 has ended.");
    assert.equal(await ratingOf(service, "winner 7"), 1016);
    await press(page, "link", "Season 1");
    await page.getByLabel("Find a player").fill("winner 7");
    await page.keyboard.press("Enter");
    const final = region(page, "Final table of season 1");
    await final.getByRole("row", { name: /^1 winner 7 Silver 1032/ }).waitFor();
    await screenshot(page, "console-ladder");
    await page.setViewportSize(PHONE.viewport);
    await assertFits(page);
    await screenshot(page, "console-ladder-phone");
  });
});

test("tickets and rejected logs read clearly", async (t) => {
  const service = await serve(t);
  const { call, url } = service;
  const ticket = (player) =>
    call("/v1/runs", {
      ruleset: "autobattler",
      custody: "ticketed",
      players: [player],
      setup: SETUP,
    });
  const later = readFileSync(fixture("xiangqi-diverged.jsonl"), "utf8");
  await call("/v1/submissions", Buffer.from(later.replace('_version":1', '_version":99')));
  const lines = [(await ticket("ann")).header, { by: 0, command: "fight" }];
  await call("/v1/submissions", Buffer.from(lines.map((it) => `${JSON.stringify(it)}\n`).join("")));
  await ticket("bo");
  const page = await openConsole(t, service);

  await t.test("a forfeit links to its rejected log", async () => {
    await press(page, "link", "Forfeit: log rejected");
    await page.waitForSelector(".replay [data-verdict=illegal_command]");
    assert.match(page.url(), /#rejection=2/);
  });

  await t.test("an open ticket is no failure", async () => {
    await page.goto(`${url}/#status=open`);
    await eventually(rowNumbers(page), [2]);
    await page.click('[data-number="2"]');
    assert.match(await page.textContent(".replay .reason"), /^Open: /);
    assert.equal(await page.locator(".replay :is(.warn, .fail)").count(), 0);
    await screenshot(page, "console-open-ticket");
  });

  await t.test("a log of an unknown version has its players", async () => {
    await page.goto(`${url}/#list=rejections`);
    await eventually(rowNumbers(page), [2, 1]);
    assert.match(await page.textContent('[data-number="1"]'), /^bot1 v bot2.*Xiangqi.*unsupported/);
    await page.click('[data-number="1"]');
    assert.equal(await page.textContent(".replay .players"), "bot1 v bot2");
  });
});
