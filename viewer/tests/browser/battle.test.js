// The picture of a battle, against the states and effects that the binary gives.

import assert from "node:assert/strict";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { nameOf, ReplayStates } from "../../web/states.js";
import * as harness from "./harness.js";

const {
  assertFits,
  DARK,
  fixture,
  go,
  momentOf,
  open,
  PHONE,
  picture,
  reach,
  screenshot,
  stateAt,
} = harness;

/** A log's page, and each moment of its battles. */
function replay(log) {
  const file = harness.view(log);
  const [, packed] = /id="replay">([^<]*)</.exec(readFileSync(file, "utf8"));
  const states = new ReplayStates(JSON.parse(gunzipSync(Buffer.from(packed, "base64"))));
  const moments = states.stops
    .filter((stop) => stop.effect && states.state(stop).phase === "battle")
    .map((stop) => ({
      at: nameOf(stop),
      state: states.state(stop),
      effect: states.event(stop.at).effects[stop.effect - 1].effect,
    }));
  return { log, file, moments };
}

/** Bots do not reach tier 3, so a referee assigns a knight that has. */
function veteran() {
  const lines = readFileSync(fixture("autobattler-refereed.jsonl"), "utf8").split("\n").slice(0, 8);
  const text = lines
    .join("\n")
    .replace('"tier":1', '"tier":3')
    .replace(/,"state":"\w+"/g, "");
  const log = join(harness.folder, "veteran.jsonl");
  writeFileSync(log, `${text}\n`);
  return log;
}

const duel = replay(fixture("duel-bot-1.rpl"));
const runs = [1, 2, 3].map((n) => fixture(`autobattler-bot-${n}.rpl`)).map(replay);

const living = (state) => state.units.filter((unit) => unit.alive);
const unitOf = (state, id) => state.units.find((unit) => unit.unit === id);
const tokenOf = (id) => `.battle [data-unit="${id}"]`;

/** What the board shows of each unit. */
function shown(page) {
  return picture(page).$$eval(".battle [data-unit]", (tokens) =>
    tokens.map((token) => {
      const all = (name) => [...token.querySelectorAll(`[data-mark~="${name}"]`)];
      const figures = (name) => all(name).map((it) => Number(it.textContent));
      const bar = (name) => token.querySelector(`[data-bar="${name}"]`).getAttribute("width") / 46;
      const [x, y] = token.style.transform.match(/\d+/g).map((it) => it / 64 - 0.5);
      const angle = all("facing")[0].getAttribute("transform").match(/\d+/)[0];
      return {
        unit: Number(token.dataset.unit),
        at: [x, 9 - y],
        facing: ["north", "east", "south", "west"][angle / 90],
        tier: token.querySelectorAll(".pip").length || 1,
        hp: Math.round(bar("hp") * 1e4),
        resolve: Math.round(bar("resolve") * 100),
        morale: ["retreating", "crumbling"].find((name) => all(name).length) ?? "ready",
        vigilant: all("vigilant").length === 1,
        ammo: all("no-ammo").length ? 0 : (figures("ammo")[0] ?? null),
        cooldowns: figures("cooldown"),
        shred: figures("shred")[0] ?? 0,
        phalanx: figures("phalanx")[0] ?? 0,
      };
    }),
  );
}

function expected(state) {
  return living(state).map((it) => ({
    unit: it.unit,
    at: [it.x, it.y],
    facing: it.facing,
    tier: it.tier,
    hp: Math.round((it.hp / it.full_hp) * 1e4),
    resolve: it.resolve,
    morale: it.morale,
    vigilant: it.vigilant,
    ammo: it.ammo,
    cooldowns: Object.values(it.cooldowns).filter(Boolean),
    shred: it.shred,
    phalanx: it.phalanx.armour,
  }));
}

for (const [ruleset, { log, file, moments }] of Object.entries({ duel, autobattler: runs[0] })) {
  test(`${ruleset}: each step shows the units as \`reprise state\` gives them`, async (t) => {
    const page = await open(t, file);
    const from = moments.findLastIndex(({ effect }) => effect.round === 3);
    await go(page, moments[from].at);
    await page.emulateMedia({ reducedMotion: "reduce" });
    for (const { at, state } of moments.slice(from + 1, from + 25)) {
      await page.keyboard.press("ArrowRight");
      await reach(page, at);
      assert.deepEqual(await shown(page), expected(state), at);
    }
    const at = await momentOf(page);
    const { state } = stateAt(log, at);
    assert.deepEqual(await shown(page), expected(state));
    assert.equal(await picture(page).textContent(".battle .round b"), String(state.round));
    await assertFits(page);
    const board = await picture(page).locator(".battle .field").boundingBox();
    const transport = await page.locator(".replay-controls").boundingBox();
    assert.ok(board.y + board.height <= transport.y, "the board ends above the transport");
    await screenshot(page, `battle-${ruleset}`);
    assert.ok(statSync(file).size < 1_000_000);
  });
}

const kind =
  (name, holds = () => true) =>
  ({ effect, state }) =>
    effect.kind === name && holds(effect, state);
const unit =
  (holds) =>
  ({ state }) =>
    living(state).some((it) => holds(it, state));
const aura =
  (holds) =>
  ({ state }) =>
    state.auras.some((it) => holds(it, unitOf(state, it.carrier).body === "undead"));
const isWaiting = (it, state) => unitOf(state, state.active)?.side !== it.side;
const sick = (name) => [`${name}-particles`, unit((it) => it.conditions[name])];

/** Each mark, and when the board must show it. */
const MARKS = [
  ["tier", unit((it) => it.tier === 3)],
  ["undead-resolve", unit((it) => it.body === "undead")],
  ["resolve-flash", kind("resolve", (it) => it.change < 0)],
  ["retreating", kind("retreat")],
  ["crumbling", kind("crumble")],
  ["bypassed", kind("hit", (it) => it.bypassed)],
  ["flanked", kind("hit", (it) => it.no_riposte === "flanked")],
  ["spent", kind("hit", (it) => it.no_riposte === "spent")],
  ["parry", kind("riposte", (it) => it.percent === 100)],
  ["flail", kind("riposte", (it) => it.percent === 50)],
  ["charge-path", kind("charge")],
  ["momentum", kind("charge")],
  ["dust", kind("charge")],
  ["phalanx-link", kind("phalanx")],
  ["full-phalanx", unit((it) => it.phalanx.full)],
  ["friendly-aura", aura((it, isUndead) => !it.hostile && !isUndead)],
  ["hostile-aura", aura((it, isUndead) => it.hostile && !isUndead)],
  ["undead-aura", aura((_, isUndead) => isUndead)],
  ["pulse-aura", aura((it) => it.pulses && it.relic === null)],
  ["relic-aura", kind("relic")],
  ["under-aura", kind("aura")],
  ["no-ammo", kind("out_of_ammo")],
  ["cooldown", unit((it) => Object.values(it.cooldowns).some(Boolean))],
  ["intercept-cover", unit((it, state) => it.intercepts.length && isWaiting(it, state))],
  ["overwatch-cover", unit((it, state) => it.watches.length && isWaiting(it, state))],
  ["overwatch-shot", kind("overwatch")],
  ...["fire", "poison", "curse", "frost"].map(sick),
  ["spread", kind("contagion_spread")],
  ["risk", unit((it) => it.risks.length)],
  ["fragments", kind("shred")],
  ["shred-warning", unit((it) => it.shred && it.shred === it.most_shred)],
  ["water", kind("flood")],
  ["fallen", kind("death")],
];

const WORDS = [
  ["Flanked!", kind("flank")],
  ["Charge Blocked!", kind("charge_blocked")],
  ["Formation Broken!", kind("phalanx_broken")],
  ["Out of Ammo!", kind("out_of_ammo")],
  ["Reloading...", kind("rest", (it, state) => unitOf(state, it.unit).ammo !== null)],
  ["Intercepted!", kind("intercept", (it) => !it.hard)],
  ["Stopped!", kind("intercept", (it) => it.hard)],
  ["Suppressed!", kind("suppress")],
  ["Spread!", kind("contagion_spread")],
  ["Armor Shredded!", kind("shred")],
];

test("every mark and word appears when a real battle calls for it, and not before", async (t) => {
  let missing = [
    ...MARKS.map(([name, holds]) => ({ name, holds, selector: `[data-mark~="${name}"]` })),
    ...WORDS.map(([name, holds]) => ({ name, holds, selector: `.popup:has-text("${name}")` })),
  ];
  for (const { file, moments } of [...runs, replay(veteran())]) {
    const page = await open(t, file);
    const count = ({ selector }) => picture(page).locator(`.battle .field ${selector}`).count();
    await go(page, moments[0].at);
    for (const sign of missing) assert.equal(await count(sign), 0, sign.name);
    for (const sign of missing) {
      const moment = moments.find(sign.holds);
      if (!moment) continue;
      await go(page, moment.at);
      assert.ok(await count(sign), `${sign.name} at ${moment.at}`);
      assert.deepEqual(await shown(page), expected(moment.state), moment.at);
      if (/^(tier|dust|full|relic|spread)/.test(sign.name))
        await screenshot(page, `battle-${sign.name}`);
      missing = missing.filter((it) => it !== sign);
    }
  }
  assert.deepEqual(
    missing.map((it) => it.name),
    [],
  );
});

test("a charge shows its lane before the first step, and gains momentum with each", async (t) => {
  const { file, moments } = runs[0];
  const end = moments.findIndex(kind("charge", (it) => it.cells === 3 && it.percent === 45));
  const start = moments.slice(0, end).findLastIndex(kind("turn"));
  const page = await open(t, file);
  const counts = [];
  for (const { at } of [moments[start], ...moments.slice(start, end).filter(kind("step"))]) {
    await go(page, at);
    assert.equal(await picture(page).locator('.field [data-mark="charge-path"]').count(), 1);
    counts.push(await picture(page).textContent('[data-mark="momentum"]'));
    if (counts.length === 1) await screenshot(page, "battle-charge");
  }
  assert.deepEqual(
    counts,
    [0, 15, 30, 45].map((percent) => `3 cells +${percent}%`),
  );
});

test("a unit shows its stats and a hit its arithmetic, on a phone and by keyboard", async (t) => {
  const { log, file, moments } = runs[0];
  const page = await open(t, file, { ...PHONE, ...DARK });
  const index = moments.findLastIndex(kind("hit", (it) => it.charge && it.armour));
  const { at, effect: hit } = moments[index];
  const later = moments.slice(index + 1).find(kind("hit")).at;
  const cells = (key) =>
    picture(page).$$eval(
      `.battle .detail [data-${key}]`,
      (all, key) => Object.fromEntries(all.map((it) => [it.dataset[key], it.textContent])),
      key,
    );
  await go(page, later);

  const [it] = living(stateAt(log, later).state);
  await picture(page).press(tokenOf(it.unit), "Enter");
  assert.deepEqual(await cells("stat"), {
    HP: `${it.hp}/${it.full_hp}`,
    Resolve: `${it.resolve}/${it.most_resolve}`,
    Attack: it.hits > 1 ? `${it.attack} × ${it.hits}` : `${it.attack}`,
    Armour: `${it.armour}`,
    Speed: `${it.speed}`,
    Initiative: `${it.initiative}`,
    Dodge: `${it.dodge}%`,
    Range: `${it.range}`,
  });
  await assertFits(page);
  await screenshot(page, "battle-phone-unit");

  // A click on a hit goes to its moment, which the link then names.
  await picture(page).click(`.battle [data-hit="${at.split(".")[1]}"]`);
  await reach(page, at);
  await page.waitForURL(({ hash }) => new URLSearchParams(hash.slice(1)).get("at") === at);
  const { base, charge, armour, damage, shock } = await cells("term");
  assert.deepEqual(
    [base, charge, armour, damage, shock],
    [`${hit.base}`, `+${hit.charge}`, `−${hit.armour}`, `${hit.damage}`, `${hit.shock}`],
  );
  const sums = await picture(page).$$eval(".battle .sums table", (tables) =>
    tables.map((table) =>
      [...table.querySelectorAll(".term td")].reduce(
        (sum, it) => sum + Number(it.textContent.replace("−", "-")),
        0,
      ),
    ),
  );
  assert.deepEqual(sums, [hit.damage, hit.shock]);
  await picture(page).click(".battle .legend summary");
  await assertFits(page);
  await screenshot(page, "battle-phone-hit");

  // The card follows the moment: to the next hit, and to a turn that has none yet.
  const next = moments.slice(index + 1).find(kind("hit", (it) => it.damage !== hit.damage));
  await go(page, next.at);
  assert.equal((await cells("term")).damage, `${next.effect.damage}`);
  await go(page, moments.slice(index).find(kind("turn")).at);
  assert.deepEqual(await cells("term"), {});
});

test("the word Slain stands on the cell of the slain, and on no living unit", async (t) => {
  const { file, moments } = duel;
  const page = await open(t, file);
  const deaths = moments.filter(kind("death"));
  assert.ok(deaths.length > 3);
  for (const { at, effect, state } of deaths) {
    await go(page, at);
    const popup = picture(page).locator('.popup:has-text("Slain")').last();
    const [x, y] = (await popup.getAttribute("transform")).match(/[\d.]+/g).map((it) => it >> 6);
    const slain = unitOf(state, effect.unit);
    assert.deepEqual([x, 9 - y], [slain.x, slain.y], at);
  }
  await screenshot(page, "battle-slain");
});
