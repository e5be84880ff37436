// The console's queue of flags.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertFits, PHONE, screenshot, serve } from "./harness.js";
import { assertTable, begin, confirm, defeat, openConsole, press, region } from "./operator.js";
import { SETUP } from "./operator.js";

/** Plays an attempt, and returns its commands. `choose` gives each from its number, or else the bot does. */
async function attempt({ call }, challenge, player, choose) {
  const { run } = await call("/v1/runs", { challenge, players: [player] });
  const commands = [];
  for (let turn = { head: run }; !turn.outcome;) {
    const command = choose(commands.length) ?? (await call(`/v1/runs/${run}/bot`)).command;
    turn = await call(`/v1/runs/${run}/events`, { head: turn.head, command });
    commands.push(command);
  }
  return commands;
}

test("a copy is shown beside its original, and annulled", async (t) => {
  const service = await serve(t);
  const terms = { ruleset: "autobattler", custody: "refereed", setup: SETUP };
  let id;
  let line = [];
  // A short run of the bot's own moves has too few choices to show a copy.
  while (line.length < 42) {
    ({ id } = await service.call("/v1/challenges", terms));
    line = await attempt(service, id, "ann", () => undefined);
  }
  await attempt(service, id, "bo", (number) => line[number]);
  const page = await openConsole(t, service, { screen: "flags" });
  await screenshot(page, "console-flags");
  await page.getByLabel("Reason").selectOption("copy");
  await assertTable(page, ["Player", "Beside"], [["bo", "ann"]]);
  await press(page, "link", "Copy");
  await region(page, "The original").getByRole("link", { name: "ann" }).waitFor();
  const listed = (title) => region(page, title).locator("li").allTextContents();
  assert.ok((await listed("The original")).length >= line.length);
  assert.deepEqual(await listed("The flagged run"), await listed("The original"));
  await screenshot(page, "console-flag");

  const dialog = await begin(page, "Annul", { Reason: "a copy" });
  await press(dialog, "button", "Preview");
  await confirm(page, "Annul", "The run is annulled.");
  assert.equal(await page.getByRole("button", { name: "Dismiss" }).count(), 0);
  const { entries } = await service.call(`/v1/challenges/${id}/leaderboard`);
  assert.deepEqual(
    entries.map((it) => it.player),
    ["ann"],
  );
});

test("names that look alike are spelt out, and their flag is dismissed", async (t) => {
  const service = await serve(t);
  await defeat(service, "ann", "bo");
  await defeat(service, "\u0430nn", "bo");
  const page = await openConsole(t, service, { screen: "player", name: "ann" }, PHONE);
  await press(region(page, "Flags"), "link", "Similar name");
  await page.getByText("\\u{430}nn").waitFor();
  await assertFits(page);
  await screenshot(page, "console-flag-phone");
  await begin(page, "Dismiss", { Reason: "two people" });
  await confirm(page, "Dismiss", "The flag is closed.");
  await press(page, "link", "Flags");
  await page.getByText("Nothing to review").waitFor();
});
