// Replays of the autobattler and the duel, outside their battles.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as harness from "./harness.js";

const {
  assertFits,
  DARK,
  replayOf,
  fixture,
  go,
  open,
  PHONE,
  picture,
  settle,
  screenshot,
  stateAt,
  view,
} = harness;

const RUN = fixture("autobattler-bot-1.rpl");
const DUEL = fixture("duel-bot-1.rpl");

/** Some of the `data-` attributes of each element that matches, as one string each, sorted. */
function read(page, selector, ...names) {
  const each = (all, names) => all.map((it) => names.map((name) => it.dataset[name]).join(" "));
  return picture(page)
    .$$eval(selector, each, names)
    .then((lines) => lines.sort());
}

async function assertRun(page, state) {
  for (const stat of ["wins", "losses", "gold"]) {
    assert.equal(await picture(page).textContent(`[data-stat=${stat}]`), String(state[stat]), stat);
  }
  assert.deepEqual(await read(page, "[data-leader]", "leader"), [state.leader]);
  const slots = ["i", ".pass", ".fail"].map((it) => picture(page).locator(`.slots ${it}`).count());
  assert.deepEqual(await Promise.all(slots), [9 + 4, state.wins, state.losses]);
  const cards = (place) => read(page, `[data-place=${place}]`, "card", "unit", "tier");
  const named = (cards) => cards.map((it) => `${it.card} ${it.unit} ${it.tier}`).sort();
  assert.deepEqual(await cards("offer"), named(state.offer));
  if (!(await picture(page).isVisible(".prepare"))) return;
  assert.deepEqual(await cards("hand"), named(state.hand));
  assert.deepEqual(await cards("field"), named(state.field));
  assert.deepEqual(
    await read(page, "[data-token]", "token", "tier", "cell"),
    state.field.map((it) => `${it.unit} ${it.tier} ${8 * it.y + it.x}`).sort(),
  );
  assert.deepEqual(
    await read(page, "[data-spell]", "spell", "timing"),
    state.spells.map((it) => `${it.spell} ${it.timing}`).sort(),
  );
}

test("a run's screens show what `state` gives", async (t) => {
  const { events } = replayOf(RUN);
  const verbOf = ({ action }) => Object.keys(Object(action?.command))[0];
  const firstAndLast = (verb) => {
    const alike = events.filter((event) => verb(event)).map(({ at }) => at);
    return [alike[0], alike.at(-1)].filter((at) => at !== undefined);
  };
  const verbs = ["pick", "place", "upgrade", "time_spell", "swap_spell"];
  const fights = firstAndLast(({ action }) => action?.command === "fight");
  const moments = verbs.flatMap((verb) => firstAndLast((event) => verbOf(event) === verb));
  const page = await open(t, view(RUN));
  for (const at of new Set([0, ...moments, ...fights])) {
    await go(page, at);
    await assertRun(page, stateAt(RUN, at).state);
  }

  const { outcome } = stateAt(RUN, fights[1]).state;
  assert.deepEqual(await read(page, ".ending", "status"), [outcome.status]);
  // No service has rated a file.
  assert.doesNotMatch(await picture(page).textContent(".autobattler"), /rating/i);

  // During a battle, the bar does not give its result away.
  await go(page, `${fights[0]}.30`);
  assert.equal(await picture(page).locator(".slots .pass, .slots .fail").count(), 0);

  await go(page, 1);
  const { card } = events[1].action.command.pick;
  assert.deepEqual(await read(page, ".offers .taken.fresh", "card"), [String(card)]);
  const last = picture(page).locator(".offers > li").last();
  await last.hover();
  await settle(page);
  assert.deepEqual(await read(page, ".details", "details"), [await last.getAttribute("data-unit")]);

  const phone = await open(t, view(RUN), { ...PHONE, ...DARK });
  const screens = { start: 0, prepare: fights[1] - 1, after: fights[0], end: fights[1] };
  for (const [name, at] of Object.entries(screens)) {
    for (const [size, each] of Object.entries({ desktop: page, phone })) {
      await go(each, at);
      await assertFits(each);
      await screenshot(each, `run-${name}-${size}`);
    }
  }
});

test("a duel's screens show what `state` gives", async (t) => {
  const last = replayOf(DUEL).events.length - 1;
  const page = await open(t, view(DUEL));
  for (const at of [0, 3, last >> 1, last - 1, last]) {
    await go(page, at);
    const { sides, outcome } = stateAt(DUEL, at).state;
    for (const [seat, { units, points, locked }] of sides.entries()) {
      const side = `[data-side="${seat}"]`;
      const placed = units.filter(({ x }) => x !== null);
      assert.deepEqual(
        await read(page, `${side} [data-unit]`, "unit"),
        units.map((it) => it.unit),
      );
      assert.deepEqual(
        await read(page, `${side} [data-token]`, "token", "cell"),
        placed.map(({ unit, x, y }) => `${unit} ${8 * y + x}`),
      );
      assert.equal(
        await picture(page).textContent(`${side} .budget`),
        `${points} of 30 points left`,
      );
      assert.equal(await picture(page).isVisible(`${side} [data-locked]`), locked);
    }
    assert.deepEqual(
      await read(page, ".ending", "winner"),
      outcome ? [`${outcome.winner ?? ""}`] : [],
    );
  }
  await screenshot(page, "duel-end-desktop");
});

test("on a phone, every step of a duel changes what is in sight", async (t) => {
  const { events } = replayOf(DUEL);
  const page = await open(t, view(DUEL), PHONE);
  const { y: lowest } = await page.locator(".replay-controls").boundingBox();
  for (const { at, action } of events.slice(1, -1)) {
    await go(page, at);
    const { buy, place } = action.command;
    const card = buy && `[data-unit=${buy.unit}]`;
    const changed = card ?? (place ? `[data-token=${place.unit}]` : "[data-locked]");
    const box = await picture(page).locator(`[data-side="${action.by}"] ${changed}`).boundingBox();
    assert.ok(box.y >= 0 && box.y + box.height <= lowest, `event ${at} is in sight`);
  }
  await assertFits(page);
  await screenshot(page, "duel-steps-phone");
});

test("a deployment shows lanes, blocks, corridors and charges, and names stay text", async (t) => {
  const name = "<b>ann</b></script>";
  const header = { reprise: 1, ruleset: "duel", rules_version: 1, seed: "07".repeat(32) };
  const places = { crossbowman: [3, 0], berserker: [7, 1], knight: [3, 1] };
  const commands = Object.entries(places).flatMap(([unit, [x, y]]) => [
    { buy: { unit } },
    { place: { unit, x, y } },
  ]);
  const lines = [
    { ...header, players: [name, "bo"], setup: {} },
    ...commands.map((command) => ({ by: 0, command })),
  ];
  const log = join(harness.folder, "lanes.jsonl");
  writeFileSync(log, lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
  const page = await open(t, view(log), { ...PHONE, ...DARK });
  const count = (selector) => picture(page).locator(`.ground ${selector}`).count();
  const ahead = '[data-cell="27"]';

  await go(page, 4);
  assert.equal(await picture(page).textContent('[data-side="0"] .seat'), name);
  assert.deepEqual([await count(`.lane${ahead}`), await count(".blocked")], [1, 0]);
  assert.equal(await count(".approach:not(.guarded)"), 1);
  // A charger of speed 3 gains 15% a cell.
  assert.equal(await picture(page).textContent(".momentum"), "+45%3 cells");

  await go(page, 6);
  assert.deepEqual([await count(`.lane${ahead}`), await count(`.shadow${ahead}`)], [0, 1]);
  assert.deepEqual(await read(page, ".ground .blocked", "cell"), ["3"]);
  await picture(page).click("[data-token=knight]");
  // Two tanks add 10% to the knight's 120 HP.
  assert.match(await picture(page).textContent(".details"), /HP132Attack12/);
  assert.equal(await count(".guard"), 7);
  await assertFits(page);
  await screenshot(page, "duel-lanes-phone");
});
