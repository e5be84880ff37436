import assert from "node:assert/strict";
import { test } from "node:test";
import { first, placesInView, seenBy, stepTo, texts, written } from "./boards.js";
import {
  assertFits,
  DARK,
  replayOf,
  fixture,
  go,
  open,
  PHONE,
  picture,
  screenshot,
  stateAt,
  view,
} from "./harness.js";

const LOG = fixture("tactics-bot-1.rpl");
const REPLAY = replayOf(LOG);
const PAGE = view(LOG);
const END = REPLAY.events.at(-1).at;
const STATUSES = {
  shield: "shield",
  empower: "empowered",
  weaken: "weakened",
  haste: "hasted",
  slow: "slowed",
};
const REDUCED_MOTION = { reducedMotion: "reduce" };

/** Reads the field from the picture: cells from positions, and everything else from colours. */
function shown(page) {
  return picture(page).$eval(".field", (field) => {
    const labels = [...field.querySelectorAll(".axis")];
    const cell = (it) => {
      const { e, f } = new DOMMatrix(it.style.transform || undefined);
      const own = it.transform.baseVal[0]?.matrix ?? { e, f };
      const x = labels.find((label) => +label.getAttribute("x") === own.e);
      const y = labels.find((label) => +label.getAttribute("y") === own.f + 6);
      return { x: +x.textContent, y: +y.textContent };
    };
    const paint = (it, selector) => getComputedStyle(it.querySelector(selector));
    const unit = (it) => {
      const [red, green] = paint(it, ".dot").fill.match(/\d+/g).map(Number);
      return {
        unit: it.querySelector(".name").textContent.toLowerCase(),
        ...cell(it),
        side: +it.querySelector(".token").dataset.side,
        colour: it.querySelector(".token").dataset.colour,
        hp: +it.querySelector(".hp").textContent,
        dot: green > red ? "green" : "red",
        number: it.querySelector(".charges")?.textContent ?? "",
        isDim: paint(it, ".figure").opacity < 1,
        statuses: [...it.querySelectorAll(".status")].map((sign) => sign.dataset.status),
      };
    };
    const all = (selector) => [...field.querySelectorAll(selector)];
    return { walls: all(".wall").map(cell), units: all(".unit").map(unit) };
  });
}

function expected({ walls, units }) {
  const unit = (it) => ({
    ...Object.fromEntries(["unit", "x", "y", "side", "colour", "hp"].map((key) => [key, it[key]])),
    dot: it.condition ? "green" : "red",
    number: it.charges === 0 ? "" : String(it.charges),
    isDim: it.done,
    statuses: Object.keys(STATUSES).filter((status) => it[STATUSES[status]] > 0),
  });
  return { walls, units: units.filter((it) => it.x !== null).map(unit) };
}

test("a replay shows what `reprise state` gives, in each of the four displays", async (t) => {
  const page = await open(t, PAGE, REDUCED_MOTION);
  const seen = new Set();
  for (const at of [0, 5, 15, 20, 28, 36, 46, 58, 72, 89, END]) {
    await stepTo(page, at);
    const { state } = stateAt(LOG, at);
    const field = await shown(page);
    assert.deepEqual(field, expected(state), `event ${at}`);
    for (const side of [0, 1]) {
      assert.deepEqual(
        await texts(page, `[data-roster="${side}"] .count`),
        state.units.filter((it) => it.side === side).map((it) => `${it.hp}/${it.max_hp}`),
      );
    }
    for (const { dot, number, isDim, statuses } of field.units) {
      for (const it of [number ? `banked ${dot}` : dot, isDim ? "dim" : "full", ...statuses])
        seen.add(it);
    }
  }
  for (const it of [
    "green",
    "red",
    "banked green",
    "banked red",
    "dim",
    "full",
    "empower",
    "slow",
  ]) {
    assert.ok(seen.has(it), it);
  }
  const { winner } = REPLAY.report.outcome;
  assert.deepEqual(await texts(page, ".standing h2"), [
    `${REPLAY.players[winner]} wins by elimination`,
  ]);
  await screenshot(page, "tactics-end");
});

test("each effect leaves its mark, and the draft shows who has what", async (t) => {
  const page = await open(t, PAGE, REDUCED_MOTION);
  const kinds = "place move attack ability damage heal status shift trait death bank".split(" ");
  for (const kind of kinds) {
    const [at, effect] = first(REPLAY, { kind });
    await go(page, at);
    const marks = await texts(page, `.field [data-mark="${kind}"]`);
    assert.ok(marks.length > 0, kind);
    if (kind === "damage") assert.equal(marks[0], `−${effect.amount}`);
    if (["place", "ability", "death"].includes(kind)) await screenshot(page, `tactics-${kind}`);
  }
  await go(page, 5);
  assert.equal(await picture(page).locator(".field [data-mark]").count(), 0);
  assert.equal(await picture(page).locator(".offer").count(), REPLAY.catalogue.units.length);
  const picks = stateAt(LOG, 5).state.units.map((it) => it.unit);
  const taken = await texts(page, ".offer[data-taken] b");
  assert.deepEqual(taken.map((it) => it.toLowerCase()).sort(), picks.toSorted());
  assert.equal((await picture(page).textContent(".offer[data-mark] b")).toLowerCase(), picks[4]);
  const hues = await picture(page).$$eval(".offer .body", (all) =>
    all.map((it) => getComputedStyle(it).fill),
  );
  const emblems = await picture(page).$$eval(".offer .emblem", (all) =>
    all.map((it) => it.getAttribute("d")),
  );
  assert.deepEqual([new Set(hues).size, new Set(emblems).size], [6, 6]);
  await screenshot(page, "tactics-draft");
});

test("the keyboard selects a unit for its stats, and a phone holds every phase", async (t) => {
  const page = await open(t, PAGE, { ...PHONE, ...DARK, ...REDUCED_MOTION });
  for (const at of [5, 15, 46]) {
    await go(page, at);
    await assertFits(page);
    await screenshot(page, `tactics-phone-${at}`);
  }
  const unit = stateAt(LOG, 46).state.units.find((it) => it.x !== null && it.max_mana > 0);
  const kind = REPLAY.catalogue.units.find((it) => it.name === unit.unit);
  await picture(page).press(`[data-unit="${unit.unit}"]`, "Enter");
  assert.deepEqual(
    await texts(page, ".stats dd"),
    [
      `${unit.hp}/${kind.hp}`,
      kind.attack,
      kind.range,
      kind.movement,
      `${unit.mana}/${kind.mana}`,
    ].map(String),
  );
  assert.match(
    await picture(page).textContent(".sheet"),
    new RegExp(kind.abilities[0].name.replace("_", " "), "i"),
  );
  await assertFits(page);
  await screenshot(page, "tactics-phone-sheet");
  await page.keyboard.press("Escape");
  await picture(page).waitForSelector(".sheet", { state: "detached" });
});

test("a failing log shows the refused command on the state before it", async (t) => {
  const played = REPLAY.events.slice(1, 21).map(({ action }) => [action.by, action.command]);
  const own = played[0][1].draft.unit;
  const markup = "<img src=x onerror=alert(1)>";
  for (const [unit, x, arrows] of [
    [markup, 200, 0],
    [own, 0, 1],
  ]) {
    const log = written("refused", "tactics", {}, [...played, [0, { move: { unit, x, y: 7 } }]], {
      players: [markup, "bob"],
    });
    const page = await open(t, view(log), REDUCED_MOTION);
    assert.deepEqual(await shown(page), expected(stateAt(log, 20).state));
    assert.ok((await page.textContent(".step")).includes(markup));
    assert.deepEqual(await texts(page, ".standing h2"), [`${markup} to act`]);
    assert.equal(await picture(page).locator('.arrow[data-mark="refused"]').count(), arrows);
    await picture(page).click(`[data-unit="${own}"]`);
    await screenshot(page, "tactics-refused");
  }
});

test("a player's view has their side at the bottom, and shows what each command changed", async (t) => {
  const page = await seenBy(t, LOG, 1, REDUCED_MOTION);
  await go(page, 20);
  const { state } = stateAt(LOG, 20);
  assert.deepEqual(await shown(page), expected(state));
  const [far, near] = await Promise.all(
    [0, 1].map((side) =>
      picture(page).locator(`[data-unit="${state.units[side].unit}"]`).boundingBox(),
    ),
  );
  assert.ok(near.y > far.y);
  for (const kind of ["place", "move", "bank", "death", "damage"]) {
    await go(page, first(REPLAY, { kind })[0]);
    assert.ok((await picture(page).locator(`.field [data-mark="${kind}"]`).count()) > 0, kind);
  }
  await screenshot(page, "tactics-seat");
});

test("a step's effects are sentences, and on a phone they are in view with the field", async (t) => {
  const page = await open(t, PAGE, { ...PHONE, ...REDUCED_MOTION });
  const places = new Set();
  for (const kind of ["place", "move", "damage", "death", "bank"]) {
    const [at, effect] = first(REPLAY, { kind });
    await go(page, at);
    places.add(await placesInView(page, ".field, .standing"));
    const words = await page.textContent(".step");
    assert.doesNotMatch(words, /\b(kind|unit|amount|absorbed|hp|x|y)[ :]+\d|[{}_]/);
    if (kind === "damage")
      assert.ok(words.includes(`${effect.unit} loses ${effect.amount} HP`), words);
  }
  assert.equal(places.size, 1);
  await go(page, 5);
  await placesInView(page, ".pool, .standing");
});
