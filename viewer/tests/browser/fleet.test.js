// The picture of `fleet`, against `reprise state`.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { branch, REPELLED, WON } from "./fleet-logs.js";
import {
  assertFits,
  DARK,
  replayOf,
  folder,
  go,
  momentOf,
  open,
  PHONE,
  picture,
  reach,
  reprise,
  serve,
  screenshot,
  stateAt,
  view,
} from "./harness.js";

/** What the picture says, read from its text and its marks. */
function read(page) {
  return picture(page).$eval(".fleet", (root) => {
    const all = (within, selector, take) => [...within.querySelectorAll(selector)].map(take);
    const text = (it) => it?.textContent ?? null;
    return {
      phase: root.querySelector(".phase")?.dataset.phase,
      readings: Object.fromEntries(
        all(root, "[data-reading]", (it) => [it.dataset.reading, text(it)]),
      ),
      ships: all(root, ".ship", (it) => ({
        name: it.dataset.ship,
        hp: text(it.querySelector(".hp")),
        condition: text(it.querySelector(".condition")),
        equipment: all(it, "[data-item]", (piece) => piece.dataset.item || null),
        mods: all(it, "[data-mod]", (mod) => mod.dataset.mod),
      })),
      sortie: all(root, ".sortie .ship", (it) => it.dataset.ship),
      nodes: all(root, ".node", (it) => [+it.dataset.node, it.classList[1], text(it)]),
      at: all(root, "[aria-current=location]", (it) => +it.dataset.node),
      edges: all(root, ".edge", (it) => it.dataset.edge).sort(),
      taken: all(root, ".edge.taken", (it) => it.dataset.edge).sort(),
      inventory: all(root, ".stack", (it) =>
        Array(+(text(it.querySelector(":scope > b"))?.slice(1) ?? 1)).fill(
          it.firstChild.dataset.item,
        ),
      ).flat(),
      options: all(root, ".option", (it) => it.dataset.option),
      charges: all(root, ".charges .pip:not(.spent)", text).length,
      ending: root.querySelector(".ending")?.dataset.ending,
    };
  });
}

function cards(ships, unprotected) {
  return ships.map(({ name, hp, max_hp, equipment, mods, ...it }) => {
    const own = it.withdrawn ? "Withdrawn" : it.protected ? "Protected" : unprotected;
    const condition = it.sunk ? "Sunk" : it.side === 0 ? own : null;
    return { name, hp: `${hp} / ${max_hp}`, condition, equipment, mods };
  });
}

async function assertShows(page, state) {
  const shown = await read(page);
  if ("tick" in state) {
    assert.equal(shown.readings.tick, String(state.tick));
    assert.deepEqual(shown.ships, cards(state.ships, "Can sink"));
    return;
  }
  const { phase, map, route, ships, newcomer, outcome } = state;
  assert.equal(shown.phase, phase);
  assert.deepEqual(shown.ships, cards([newcomer ?? [], ships].flat(), "Heavy damage"));
  assert.deepEqual(
    shown.sortie,
    ships.filter((it) => it.sortie).map((it) => it.name),
  );
  assert.deepEqual(shown.inventory, state.inventory);
  assert.deepEqual(
    shown.nodes,
    map.map((it) => [it.id, it.kind, String(it.ships ?? "")]),
  );
  assert.deepEqual(shown.edges, map.flatMap((it) => it.edges.map((to) => `${it.id}-${to}`)).sort());
  assert.deepEqual(
    shown.taken,
    route
      .slice(1)
      .map((to, at) => `${route[at]}-${to}`)
      .sort(),
  );
  assert.deepEqual(shown.at, [state.at]);
  assert.deepEqual([+shown.readings.merit, +shown.readings.radar], [state.merit, state.radar]);
  assert.equal(shown.ending, outcome?.ending);
  if (phase === "loot") assert.deepEqual(shown.options, state.loot);
  if (phase === "event") assert.deepEqual(shown.options, Object.keys(state.event.choices));
  if (phase === "dockyard") assert.equal(shown.charges, state.charges);
}

/** Compares each moment with `reprise state`, at desktop and phone sizes. Returns the states. */
async function visit(t, log, moments) {
  const file = view(log);
  const pages = { desk: await open(t, file), phone: await open(t, file, { ...PHONE, ...DARK }) };
  const states = [];
  for (const [name, at] of Object.entries(moments)) {
    const { state } = stateAt(log, at);
    states.push(state);
    for (const [size, page] of Object.entries(pages)) {
      await go(page, String(at));
      await assertShows(page, state);
      await assertFits(page);
      await screenshot(page, `fleet-${name}-${size}`);
    }
  }
  return { ...pages, states };
}

/** The first moment with such an effect. */
function first(events, isWanted) {
  for (const { at, effects } of events) {
    const index = effects.findIndex(({ effect }) => isWanted(effect));
    if (index >= 0) return `${at}.${index + 1}`;
  }
  assert.fail(`no effect is ${isWanted}`);
}

test("a won run is shown as it was, between battles and inside them", async (t) => {
  const { events } = replayOf(WON);
  const boss = events.slice(-1);
  const moments = {
    port: 0,
    sortie: 1,
    loot: 2,
    taken: 3,
    dockyard: 14,
    won: boss[0].at,
    torpedo: first(events, (it) => it.kind === "hit" && it.item === "steam_torpedo"),
    plane: first(boss, (it) => it.kind === "miss" && it.item === "dive_bomber"),
    capped: first(boss, (it) => it.capped),
    sink: first(boss, (it) => it.kind === "sink"),
    grade: first(boss, (it) => it.kind === "battle_end"),
  };
  const { desk, phone, states } = await visit(t, WON, moments);
  const phases = states.slice(0, 6).map((it) => it.phase);
  assert.deepEqual(phases, ["sailing", "sortie", "loot", "sailing", "dockyard", "ended"]);
  assert.match(await picture(desk).textContent(".caption p"), /^Battle won, with grade [SABCD]$/);
  await go(desk, moments.plane);
  assert.equal(await picture(desk).locator(".piece.active").count(), 1);
  assert.match(await picture(desk).textContent(".ship:has(.flagship)"), /^Tempest #10/);
  await go(desk, moments.capped);
  assert.match(await picture(desk).textContent(".pop"), /Protected$/);
  await go(desk, "3");
  const chosen = await picture(desk).getAttribute(".option.chosen", "data-option");
  assert.equal(chosen, events[3].action.command.take.item);

  await picture(phone).click(".ship-head");
  await assertFits(phone);
  await picture(phone).waitForFunction(() => {
    const { style } = document.documentElement;
    return parseFloat(style.getPropertyValue("--hidden-below")) > 0;
  });
  const sheet = await picture(phone).locator(".inspector").boundingBox();
  const transport = await phone.locator(".replay-controls").boundingBox();
  assert.ok(sheet.y >= 0 && sheet.y + sheet.height <= transport.y, "the selection is in sight");
  await assertFits(phone);
  await screenshot(phone, "fleet-selected-phone");
});

test("an event, a reserve and a lost run are shown", async (t) => {
  const { events } = replayOf(REPELLED);
  const answer = events.findIndex((it) => it.action?.command.choose);
  const reserve = events.findIndex((it) => it.action?.command.swap);
  const moments = { reserve, event: answer - 1, repelled: events.length - 1, answer };
  const { desk, states } = await visit(t, REPELLED, moments);
  assert.ok(states[0].ships.some((it) => !it.sortie));
  assert.deepEqual([states[1].phase, states[2].outcome.ending], ["event", "repelled"]);
  const chosen = await picture(desk).getAttribute(".option.chosen", "data-option");
  assert.equal(chosen, events[answer].action.command.choose.choice);
});

test("a seventh hull waits, and a run can be given up", async (t) => {
  const hulls = ["carrier", "destroyer", "cruiser", "battleship"];
  const orders = hulls.map((hull) => ({ new_hull: { hull } }));
  const log = branch("seventh", 13, [...orders, { scrap: { ship: 4 } }, "abandon"]);
  const { desk, states } = await visit(t, log, { scrap: 17, abandoned: 19 });
  assert.deepEqual([states[0].phase, states[1].outcome.ending], ["scrap", "abandoned"]);
  assert.match(await desk.textContent(".timeline"), /scrap Destroyer #4/);
});

test("a failing log opens on the state that refused its command", async (t) => {
  const log = branch("failing", 2, [{ take: { item: "<b>golden_gun" } }]);
  const page = await open(t, view(log));
  assert.equal(await momentOf(page), "3");
  await assertShows(page, stateAt(WON, 2).state);
  assert.equal(await picture(page).locator(".option:is(.chosen, .passed)").count(), 0);
  await screenshot(page, "fleet-failing");
});

test("the keys step through a battle, and a selection follows it", async (t) => {
  const { events, catalogue } = replayOf(WON);
  const hit = first(events, (it) => it.kind === "hit");
  const [at, number] = hit.split(".").map(Number);
  const { effect } = events[at].effects[number - 1];
  const page = await open(t, view(WON));
  await go(page, String(at));
  await picture(page).click(".debrief button");
  await picture(page).click(`.mark[data-effect="${number}"]`);
  await reach(page, hit);
  assert.equal(await picture(page).textContent(".pop"), `−${effect.damage}`);

  await picture(page).press(`[data-ship="${effect.target}"] .ship-head`, "Enter");
  for (const [key, moment] of [
    ["ArrowLeft", `${at}.${number - 1}`],
    ["ArrowRight", hit],
  ]) {
    await page.keyboard.press(key);
    await reach(page, moment);
    const { state } = stateAt(WON, moment);
    await assertShows(page, state);
    const ship = state.ships.find((it) => it.name === effect.target);
    const { readings } = await read(page);
    assert.equal(readings["hit points"], `${ship.hp} / ${ship.max_hp}`);
    for (const [name, amount] of Object.entries(ship.stats)) assert.equal(+readings[name], amount);
  }
  await screenshot(page, "fleet-ship");

  await picture(page).click(".piece.active");
  const { stats, title } = catalogue.equipment[effect.item];
  const { readings } = await read(page);
  assert.equal(await picture(page).textContent(".inspector h2"), title);
  assert.deepEqual([+readings.firepower, +readings.accuracy], [stats.firepower, stats.accuracy]);
  await picture(page).click(".inspector [aria-label=Close]");
  assert.equal(await picture(page).locator(".inspector").count(), 0);
});

test("a shot shows its chance and the target's armour", async (t) => {
  const { events, catalogue } = replayOf(WON);
  const { equipment, hulls } = catalogue;
  const page = await open(t, view(WON), PHONE);
  const isOwn = (it) => it.unit === "cruiser#1" && it.item === "cruiser_gun";
  for (const kind of ["hit", "miss"]) {
    const moment = first(events, (it) => it.kind === kind && isOwn(it));
    const [at, number] = moment.split(".").map(Number);
    const { effect } = events[at].effects[number - 1];
    const { evasion, armour } = hulls[effect.target.split("#")[0]].stats;
    const chance = equipment.cruiser_gun.stats.accuracy - evasion;
    await go(page, moment);
    const words = await picture(page).textContent(".caption");
    assert.match(words, new RegExp(`${chance}% to hit.*evasion ${evasion}.*armour ${armour}$`));
  }
  await assertFits(page);
  await screenshot(page, "fleet-shot-phone");
});

test("a ship that withdraws is shown leaving the battle", async (t) => {
  const out = join(folder, "withdrawals");
  reprise(["simulate", "fleet@2", "--runs", "3", "--difficulty", "easy", "--out", out]);
  const isWithdrawal = ({ kind }) => kind === "withdraw";
  const { log, events } = readdirSync(out)
    .map((name) => join(out, name))
    .map((log) => ({ log, ...replayOf(log) }))
    .find(({ events }) =>
      events.some(({ effects }) => effects.some((it) => isWithdrawal(it.effect))),
    );
  const { desk } = await visit(t, log, { withdraw: first(events, isWithdrawal) });
  assert.match(await picture(desk).textContent(".caption"), /#\d withdraws from the battle$/);
  assert.equal(await picture(desk).locator(".vessel.withdrawn, .lane .withdraw.now").count(), 2);
});

test("a player's view leaves the far chart and the enemy unknown", async (t) => {
  const { url, key, call } = await serve(t);
  const { run } = await call("/v1/submissions", readFileSync(WON));
  const page = await open(t, `${url}/#token=${key}&run=${run}&as=0`);
  for (const at of ["3", "2.12", "1"]) {
    await page.waitForSelector("[data-moment]");
    await go(page, at);
    const seen = JSON.parse(reprise(["state", WON, "--at", at, "--as", "0", "--json"]));
    await assertShows(page, seen.state);
  }
  const { state } = stateAt(WON, 1);
  const here = state.map.find((it) => it.id === state.at);
  assert.ok((await read(page)).nodes.length < state.map.length);
  assert.equal(await picture(page).locator(".phase .contacts .unknown").count(), here.ships);
  assert.ok(await picture(page).isVisible(".fog"));
  await picture(page).click(`[data-node="${here.edges[0]}"]`);
  assert.equal((await read(page)).readings.squadron, undefined);
  await screenshot(page, "fleet-player");
});
