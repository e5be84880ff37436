// The example as a player meets it: `start.js`, and Chromium on the page's own origin.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

/** A hit makes the ship safe for two seconds, so these shields outlast the run. */
const SETUP = { seconds: 12, shields: 9 };
const KEYS = { left: "ArrowLeft", right: "ArrowRight", up: "ArrowUp", down: "ArrowDown" };

const journal = mkdtempSync(join(tmpdir(), "comets-"));
const flags = [
  "--port=0",
  "--service-port=0",
  "--journal",
  journal,
  "--setup",
  JSON.stringify(SETUP),
];
const example = spawn("node", [fileURLToPath(new URL("../start.js", import.meta.url)), ...flags], {
  stdio: ["ignore", "pipe", "inherit"],
});
const exited = once(example, "exit");
const [started] = await Promise.race([once(createInterface(example.stdout), "line"), exited]);
const [site, service] = `${started}`.match(/http:[^ )]+/g) ?? assert.fail("it did not start");
const executablePath =
  process.env.CHROMIUM ?? execFileSync("which", ["chromium"]).toString().trim();
const browser = await chromium.launch({ executablePath });
after(async () => {
  await browser.close();
  example.kill();
  await exited;
  rmSync(journal, { recursive: true });
});

/** `SCREENSHOTS=FOLDER` saves a picture at each step. */
async function screenshot(page, name) {
  if (!process.env.SCREENSHOTS) return;
  await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
}

/** The run's status, and what its bot would press. */
function look(page) {
  return page.evaluate(async () => {
    const { run } = (await import("/page/play.js")).session;
    return { ...run.status(), advice: run.bot() };
  });
}

/** Presses the keys that the bot advises, until the run reaches this second or its end. */
async function playUntil(page, second) {
  const held = {};
  for (;;) {
    const { tick, ended, advice } = await look(page);
    const isDone = ended || tick >= second * 60;
    for (const [name, key] of Object.entries(KEYS)) {
      const isDown = advice[name] && !isDone;
      if (isDown !== (held[name] ?? false)) await page.keyboard[isDown ? "down" : "up"](key);
      held[name] = isDown;
    }
    if (isDone) return;
    await setTimeout(20);
  }
}

const leaders = async () => (await fetch(`${site}leaderboard`)).json();

test(
  "an honest run is ranked despite an outage, a pause and a reload",
  { timeout: 240_000 },
  async (t) => {
    assert.notEqual(new URL(site).origin, service);
    const context = await browser.newContext({ viewport: { width: 1200, height: 680 } });
    const page = await context.newPage();
    const errors = [];
    page.on("pageerror", (error) => errors.push(error));
    const failed = [];
    page.on("requestfailed", (request) => failed.push(request.url()));
    await page.goto(site);
    await page.getByLabel("Your name").fill("Åsa");
    await screenshot(page, "menu");
    await page.getByRole("button", { name: "Play" }).click();
    await page.waitForSelector("#menu", { state: "hidden" });
    await playUntil(page, 2.5);

    await context.setOffline(true);
    await Promise.all([playUntil(page, 7.5), setTimeout(5000)]);
    const posted = page.waitForResponse(
      (answer) => answer.url().endsWith("/progress") && answer.ok(),
    );
    await context.setOffline(false);
    assert.ok(failed.some((url) => url.endsWith("/progress")));
    await screenshot(page, "playing");

    await page.keyboard.press("p");
    const paused = await look(page);
    await Promise.all([posted, setTimeout(2000)]);
    assert.equal((await look(page)).tick, paused.tick);
    assert.equal(paused.ended, false);

    await page.reload();
    await page.getByText("Paused").waitFor();
    assert.equal((await look(page)).head, paused.head);
    await page.keyboard.press("p");
    const submitted = page.waitForResponse(`${service}/v1/submissions`);
    await playUntil(page, Infinity);
    const { verdict, message, assurance, pace, scores } = await (await submitted).json();
    assert.deepEqual(
      [verdict, assurance, pace?.game_ms],
      ["verified", "ticketed", 12_000],
      message,
    );
    assert.ok(pace.longest_gap_ms >= 5000 && pace.wall_ms >= 14_000, JSON.stringify(pace));
    assert.ok(scores[0] > 0);
    await page.getByText(`Verified: ${scores[0]} points`).waitFor();
    assert.equal(await page.getByText("1. Åsa").getAttribute("data-score"), `${scores[0]}`);
    await screenshot(page, "ranked");
    assert.deepEqual(errors, []);

    await t.test("its replay plays on the service's page, with the game's drawing", async () => {
      await page.goto(await page.getByText("Watch the replay").getAttribute("href"));
      assert.equal(new URL(page.url()).origin, service);
      await page.waitForSelector("[data-verdict=verified]");
      const canvas = page.frameLocator("iframe").locator("canvas");
      const atStart = await canvas.screenshot();
      await page.getByRole("button", { name: "Play", exact: true }).click();
      await page.waitForFunction(
        () => Number(document.querySelector("[data-moment]").dataset.moment.slice(1)) > 90,
      );
      await page.keyboard.press("End");
      await page.waitForSelector('[data-moment="t720"]');
      await page.waitForSelector("[aria-busy=true]", { state: "detached" });
      assert.ok(!atStart.equals(await canvas.screenshot()));
      await screenshot(page, "replay");
      assert.deepEqual(errors, []);
    });
    await context.close();
  },
);

/** Lets the bot play a new ticket at once, and submits its log's lines after `edit`. */
async function cheat(edit) {
  const { record } = await import("../dist/game.js");
  const request = { method: "POST", body: '{"player":"eve"}' };
  const { ticket } = await (await fetch(`${site}tickets`, request)).json();
  const run = record(ticket.header);
  while (!run.status().ended) run.tick([run.bot()]);
  const lines = run.toJsonl().trim().split("\n").map(JSON.parse);
  edit(lines);
  const answer = await fetch(`${service}/v1/submissions`, {
    method: "POST",
    headers: { Authorization: `Bearer ${ticket.tokens[0]}` },
    body: lines.map((line) => JSON.stringify(line)).join("\n"),
  });
  assert.ok((await leaders()).every(({ player }) => player !== "eve"));
  return answer.json();
}

test("a raised score is caught", async () => {
  const { verdict, fields } = await cheat((lines) => (lines.at(-1).claim.score += 10));
  assert.equal(verdict, "false_claim");
  assert.match(`${fields}`, /score/);
});

test("an edited input is caught", async () => {
  const { verdict, at } = await cheat((lines) => {
    lines[3].command.inputs[0] = { left: [0, 60], up: [30] };
    // Otherwise the hash chain alone would give the edit away.
    delete lines.at(-1).head;
  });
  assert.deepEqual([verdict, at], ["diverged", 3]);
});

test("a true log that was not played at the game's pace is caught", async () => {
  const { verdict, code } = await cheat(() => {});
  assert.deepEqual([verdict, code], ["unauthorized", "too_fast"]);
});

test("the backend serves only the page's files, and passes on a refusal", async () => {
  for (const path of ["backend.js", "rules.ts", "dist/game.wasm", "page/absent.js"]) {
    assert.equal((await fetch(site + path)).status, 404, path);
  }
  const refused = await fetch(`${site}tickets`, { method: "POST", body: '{"player":""}' });
  assert.ok(refused.status >= 400 && refused.status < 500);
});
