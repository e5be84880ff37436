// What every game's replay shares: the transport, links, verdicts and the tree.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";
import * as it from "./harness.js";

const { VAULT } = it;
const DUEL = it.fixture("duel-bot-1.rpl");

function written(name, text) {
  writeFileSync(join(it.folder, name), text);
  return name;
}

test("buttons, keys and the scrubber move through every stop", async (t) => {
  const stops = it
    .replayOf(DUEL)
    .events.flatMap(({ at, effects }) => [
      ...effects.flatMap((effectFrame, index) => (effectFrame.frame ? [`${at}.${index + 1}`] : [])),
      `${at}`,
    ]);
  const inBattle = stops.findIndex((stop) => stop.includes("."));
  const page = await it.open(t, it.view(DUEL));
  const after = async (act) => (await act, it.momentOf(page));
  assert.equal(await it.momentOf(page), "0");
  assert.equal(await after(page.getByLabel("Step forward").click()), "1");
  assert.equal(await after(page.keyboard.press("ArrowRight")), "2");
  assert.equal(await after(page.getByLabel("Step back").click()), "1");
  assert.equal(await after(page.keyboard.press("End")), stops.at(-1));
  assert.equal(await after(page.keyboard.press("ArrowRight")), stops.at(-1));
  assert.equal(await after(page.keyboard.press("ArrowLeft")), stops.at(-2));
  assert.equal(await after(page.keyboard.press("Shift+ArrowLeft")), stops[inBattle - 1]);
  assert.equal(await after(page.getByLabel("Next event").click()), stops.at(-1));
  const scrubber = page.getByRole("slider");
  assert.equal(await after(scrubber.fill(`${inBattle + 5}`)), stops[inBattle + 5]);
  assert.equal(await after(page.keyboard.press("ArrowRight")), stops[inBattle + 6]);
  assert.equal(await after(page.keyboard.press("Home")), "0");

  await page.keyboard.press("Space");
  await page.waitForSelector('[data-moment="1"]');
  await page.getByLabel("Pause").click();
  await page.getByLabel("Speed").selectOption("32");
  await page.getByLabel("Play", { exact: true }).click();
  await page.waitForSelector(`[data-moment="${stops.at(-1)}"]`);
  assert.equal(await page.getByLabel("Pause").count(), 0);
});

test("the address names the moment, and shows its hashes when opened again", async (t) => {
  const [report] = [it.reprise(["verify", DUEL, "--json"])].map(JSON.parse);
  const page = await it.open(t, it.view(DUEL));
  await page.locator(".timeline .line").nth(3).click();
  await page.waitForURL(/#at=3$/);
  await page.reload();
  assert.equal(await it.momentOf(page), "3");
  assert.match(await page.textContent(".masthead"), /verified.*replayed/is);
  await page.getByRole("button", { name: "Proof" }).click();
  assert.equal(await page.textContent("[data-hash=state]"), it.stateAt(DUEL, 3).hash);
  assert.equal(await page.textContent("[data-hash=run]"), report.run);
  await page.keyboard.press("End");
  assert.equal(await page.textContent("[data-hash=head]"), report.head);
  await it.screenshot(page, "proof");
});

const FAILING = ["xiangqi-diverged", "xiangqi-tampered", "xiangqi-false-claim"];
for (const name of [...FAILING, "autobattler-fight-in-draft", "autobattler-incomplete"]) {
  test(`${name} opens where it fails, with the reason`, async (t) => {
    const log = it.fixture(`${name}.jsonl`);
    const report = JSON.parse(it.reprise(["verify", log, "--json"]));
    const page = await it.open(t, it.view(log), name.includes("tampered") ? it.PHONE : {});
    assert.equal(await it.momentOf(page), `${report.at ?? report.events}`);
    assert.ok((await page.textContent(".reason")).includes(report.message));
    await it.assertFits(page);
    await it.screenshot(page, name);
  });
}

test("a file that is no log has a page that says why", async (t) => {
  const log = readFileSync(it.fixture("xiangqi-diverged.jsonl"), "utf8");
  const page = await it.open(t, it.view(written("noise.jsonl", log.replace("h2e2", "</script>"))));
  assert.match(await page.textContent(".reason"), /Malformed: line 2.*<\/script>/);
  await it.screenshot(page, "malformed");
});

test("markup and escapes in names and labels stay text", async (t) => {
  const markup = "</script><img src=x onerror=alert(1)>";
  const escapes = "\u001b[31mred\u202e";
  const lines = readFileSync(it.fixture("xiangqi-false-claim.jsonl"), "utf8").split("\n");
  const header = { ...JSON.parse(lines[0]), players: [markup, escapes] };
  const records = [
    { ...header, labels: { [markup]: escapes } },
    { by: 0, command: { move: "h2e2" } },
  ];
  const log = written("markup.jsonl", records.map((it) => JSON.stringify(it)).join("\n"));
  const page = await it.open(t, it.view(log), it.PHONE);
  await page.getByRole("button", { name: "Proof" }).click();
  for (const part of [".masthead", ".proof"]) {
    const text = await page.textContent(part);
    assert.ok(text.includes(markup) && text.includes("[31mred"), text);
  }
  const whole = await page.textContent("#page");
  assert.ok(!whole.includes("\u001b") && !whole.includes("\u202e"));
  assert.equal(await page.locator("img").count(), 0);
  await it.assertFits(page);
});

test("a user's own game is a tree, with its changes marked", async (t) => {
  it.reprise(["simulate", "vault", "--runs", "1", "--seed", "3", "--out", "vault"], VAULT);
  const log = join("vault", readdirSync(join(it.folder, "vault"))[0]);
  const page = await it.open(t, it.view(log, VAULT), it.DARK);
  let was = it.stateAt(log, 0, VAULT).state;
  for (const at of [1, 2, 3, 4]) {
    await page.keyboard.press("ArrowRight");
    const { state } = it.stateAt(log, at, VAULT);
    for (const [key, value] of Object.entries(state)) {
      const row = page.locator(`main [data-path="/${key}"]`);
      const isChanged = JSON.stringify(value) !== JSON.stringify(was[key]);
      assert.equal(await row.getAttribute("data-change"), isChanged ? "changed" : null, key);
      const values = await row.locator(".value").allTextContents();
      assert.deepEqual(values, [value].flat().map(String), key);
    }
    was = state;
  }
  await it.screenshot(page, "own-game");
});

test("a full run's page is under 2 MB", () => {
  for (const ruleset of ["autobattler", "fleet", "tactics", "xiangqi"]) {
    it.reprise(["simulate", ruleset, "--runs", "50", "--seed", "1", "--out", ruleset]);
    const size = (path) => statSync(resolve(it.folder, path)).size;
    const logs = readdirSync(join(it.folder, ruleset)).map((name) => join(ruleset, name));
    const longest = logs.toSorted((a, b) => size(b) - size(a))[0];
    const bytes = size(it.view(longest));
    assert.ok(bytes < 2e6, `${ruleset}: ${bytes} bytes`);
  }
});

test("a forged log's banner names the players and the command", async (t) => {
  const [header] = readFileSync(it.fixture("xiangqi-false-claim.jsonl"), "utf8").split("\n");
  const records = [
    { ...JSON.parse(header), players: ["ann", "bo"] },
    { by: 1, command: { move: "h9g7" } },
  ];
  const log = written("early.jsonl", records.map((it) => JSON.stringify(it)).join("\n"));
  const page = await it.open(t, it.view(log));
  const banner = await page.textContent(".reason");
  assert.match(banner, /bo may not act now; the run waits for ann.*The event: bo move h9g7/);
  await it.screenshot(page, "forged-command");
});

test("a log with an edited header shows no winner, and says where to look", async (t) => {
  const text = readFileSync(it.fixture("xiangqi-false-claim.jsonl"), "utf8");
  const file = it.view(written("renamed.jsonl", text.replace("bot2", "eve")));
  const draw = "{ draw: (view) => h('output', null, JSON.stringify(view.outcome)) }";
  writeFileSync(file, it.redrawn(readFileSync(file, "utf8"), "xiangqi", draw));
  const page = await it.open(t, file, it.PHONE);
  await page.keyboard.press("End");
  await it.reach(page, 3);
  assert.equal(await it.picture(page).textContent("output"), "null");
  assert.match(await page.textContent(".reason"), /look first at the header/);
  await it.screenshot(page, "forged-header");
  await page.getByRole("button", { name: "Show the header" }).click();
  assert.match(await page.textContent(".proof"), /Playersbot1, eve/);
});

test("a click on a battle shows that battle, and its row stays under the pointer", async (t) => {
  const log = it.fixture("fleet-bot-1.rpl");
  const battles = it.replayOf(log).events.filter(({ effects }) => effects.some((it) => it.frame));
  const page = await it.open(t, it.view(log));
  for (const { at, effects } of battles.slice(0, 3)) {
    const row = page.locator(".timeline > li > .line").nth(at);
    await row.scrollIntoViewIfNeeded();
    const { y } = await row.boundingBox();
    await row.click();
    assert.equal(await it.momentOf(page), `${at}.${effects.findIndex((it) => it.frame) + 1}`);
    if (at === battles[0].at) assert.equal((await row.boundingBox()).y, y);
  }
  await page.getByRole("button", { name: "What came after" }).click();
  assert.equal(await it.momentOf(page), String(battles[2].at));
});

test("an address with no such moment says so", async (t) => {
  const page = await it.open(t, it.view(DUEL));
  await it.go(page, "2");
  await page.evaluate(() => (location.hash = "at=2.999"));
  assert.match(await page.textContent("[role=alert]"), /no moment “2.999”/);
  assert.equal(await it.momentOf(page), "2");
  await page.keyboard.press("ArrowRight");
  assert.equal(await page.locator("[role=alert]").count(), 0);
  const link = page.url().replace(/#.*/, "#at=<b>");
  await page.goto("about:blank");
  await page.goto(link);
  assert.match(await page.textContent("[role=alert]"), /no moment “<b>”. Its events go from 0 to/);
});

test("the keys control playback after a click, and a control that was tabbed to keeps its own", async (t) => {
  const page = await it.open(t, it.view(DUEL));
  const isPlaying = () => page.getByLabel("Pause").isVisible();
  await page.getByLabel("Step back").click();
  await page.keyboard.press("Space");
  assert.ok(await isPlaying());
  await page.keyboard.press("Home");

  await page.getByLabel("Speed").click();
  await page.keyboard.press("Escape");
  await page.keyboard.press("ArrowRight");
  assert.deepEqual(
    [await it.momentOf(page), await page.getByLabel("Speed").inputValue()],
    ["1", "1"],
  );

  await page.getByLabel("Previous event").click();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Space");
  assert.ok(!(await isPlaying()));

  // The focused row goes when the moment leaves its event.
  await page.keyboard.press("End");
  await page.locator(".timeline .effect").first().click();
  await page.keyboard.press("Home");
  assert.ok(await page.evaluate(() => document.activeElement.closest(".timeline") !== null));
});

const NARROW_PHONE = { viewport: { width: 360, height: 640 } };

for (const [size, settings] of Object.entries({ desktop: {}, phone: NARROW_PHONE })) {
  test(`on a ${size}, each step's words are in view, and the controls stay in place`, async (t) => {
    const { events } = it.replayOf(DUEL);
    const page = await it.open(t, it.view(DUEL), settings);
    const boxes = () =>
      page.$$eval(".step, .transport :is(button, select, input)", (all) =>
        all.map((element) => element.getBoundingClientRect().toJSON()),
      );
    const first = await boxes();
    assert.ok(first.every(({ top, bottom }) => top > 0 && bottom <= page.viewportSize().height));
    const battle = events.at(-1);
    for (const at of [1, 5, battle.at - 1, `${battle.at}.9`, `${battle.at}.100`, battle.at]) {
      await it.go(page, at);
      assert.deepEqual(await boxes(), first, String(at));
      const [event, effect] = String(at).split(".");
      const words = effect ? battle.effects[effect - 1].text : `bot${events[event].action.by + 1}`;
      assert.ok((await page.textContent(".step")).startsWith(words), String(at));
      if (effect === "100") await it.screenshot(page, `step-${size}`);
    }
  });
}
