// Playing `fleet` by pointing.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertPlayable, kindsIn, layoutOf, liveScenes, openDrawing } from "./drawing.js";
import { branch, REPELLED, WON } from "./fleet-logs.js";
import { assertFits, PHONE, replayOf, screenshot, serve, TOUCH_PHONE } from "./harness.js";
import {
  button,
  give,
  inPicture,
  nextTurn,
  openGame,
  press,
  rest,
  start,
  turnOf,
} from "./playing.js";

/** The selectors to press, in order, for each kind of command that is given in the picture. */
const PRESSES = {
  sail: ({ node }, isPhone) => [isPhone ? `[data-course="${node}"]` : `[data-node="${node}"]`],
  take: ({ item }) => [`[data-option=${item}]`],
  decline: () => ["[data-target=decline]"],
  choose: ({ choice }) => [`[data-option=${choice}]`],
  fit: ({ ship, slot, item }) => [pieceIn(null, item), `${berth(ship)} [data-slot="${slot}"]`],
  unfit: ({ ship, slot }) => [`${berth(ship)} [data-slot="${slot}"]`, "[data-target=unfit]"],
  swap: ({ ship, with: other }) => [headOf(ship), `${berth(other)} .swap`],
  scrap: ({ ship }) => [headOf(ship), "[data-target=scrap]"],
  upgrade: ({ item, ship }) => [pieceIn(ship, item), "[data-target=upgrade]"],
  trade: ({ item, ship }) => [pieceIn(ship, item), "[data-target=trade]"],
  new_equipment: () => ["[data-target=new_equipment]"],
  new_hull: ({ hull }) => [`[data-hull=${hull}]`],
  apply_mod: ({ ship, name }) => [headOf(ship), `[data-offer=${name}]`],
  remove_mod: ({ ship, name }) => [`${berth(ship)} [data-mod=${name}]`, "[data-target=remove_mod]"],
  trade_mod: ({ ship, name }) => [`${berth(ship)} [data-mod=${name}]`, "[data-target=trade_mod]"],
};

const berth = (ship) => `[data-berth="${ship}"]`;
const headOf = (ship) => `[data-ship$="#${ship}"] .ship-head`;
const pieceIn = (ship, item) => `${ship === null ? ".inventory" : berth(ship)} [data-item=${item}]`;

const isOnward = (it) => it === "lock" || it.sail || it.take || it.choose;

async function pointAt(page, command, isPhone) {
  if (command === "lock") return give(page, button(page, "Fight"));
  const [kind, fields] = command === "decline" ? [command] : Object.entries(command)[0];
  const targets = PRESSES[kind](fields, isPhone).map((it) => inPicture(page, it).first());
  for (const target of targets.slice(0, -1)) await press(page, target);
  await give(page, targets.at(-1));
}

for (const [size, settings] of Object.entries({ desktop: {}, phone: TOUCH_PHONE })) {
  test(`fleet is played to its end by pointing, on a ${size}`, async (t) => {
    const service = await serve(t);
    const page = await openGame(t, service, "fleet", settings);
    const run = await start(page);
    const { catalogue } = await service.call("/v1/rules/fleet");
    const commands = [];
    while ((await nextTurn(page)) === "turn") {
      // To keep the run short, it follows the bot's refits only at first.
      const { legal } = await turnOf(service, page);
      const hasty = commands.length >= 12 && legal.find(({ command }) => isOnward(command));
      const { command } = hasty || (await service.call(`/v1/runs/${run}/bot`));
      commands.push(command);
      await pointAt(page, command, size === "phone");
      if (command.take) {
        const news = await inPicture(page, ".orders .news").textContent();
        assert.equal(news, `Gained ${catalogue.equipment[command.take.item].title}`);
      }
      if (commands.length === 2) await screenshot(page, `fleet-play-battle-${size}`);
    }
    const { events } = await service.call(`/v1/runs/${run}/replay`);
    assert.deepEqual(
      events.slice(1).map(({ action }) => action.command),
      commands,
    );
    const { outcome } = await service.call(`/v1/runs/${run}`);
    assert.equal(await inPicture(page, ".ending").getAttribute("data-ending"), outcome.ending);
    assert.equal(await inPicture(page, ".inspector").count(), 0);
    await assertFits(page);
    await screenshot(page, `fleet-play-end-${size}`);
  });
}

test("a fleet is refitted and sails by keyboard, and can be abandoned", async (t) => {
  const service = await serve(t);
  const page = await openGame(t, service, "fleet");
  const run = await start(page);
  async function enter(at, ...selectors) {
    for (const selector of selectors) {
      await page.keyboard.press("Shift");
      await inPicture(page, selector).first().press("Enter");
    }
    await rest(page, at);
  }
  const gun = `${berth(0)} [data-slot="0"]`;
  await enter(1, gun, "[data-target=unfit]");
  await enter(2, gun, ".inventory [data-target=fit]");
  await enter(3, headOf(1), `${berth(4)} .swap`);
  await enter(4, ".node[data-target=sail]");
  const { state } = await turnOf(service, page);
  assert.deepEqual([state.phase, state.inventory], ["sortie", []]);
  assert.deepEqual(
    state.ships.map(({ number }) => number),
    [0, 2, 4],
  );
  assert.equal(await inPicture(page, ".node:focus").getAttribute("data-node"), String(state.at));

  await press(page, button(page, "Abandon"));
  await give(page, button(page, "Abandon"));
  assert.equal((await service.call(`/v1/runs/${run}`)).outcome.ending, "abandoned");
});

test("every legal command of fleet can be given by pointing, and nothing moves", async (t) => {
  // Event 13 of the won run reaches a dockyard with four charges.
  const hulls = ["carrier", "destroyer", "cruiser", "battleship"];
  const crowded = branch(
    "crowded",
    13,
    hulls.map((hull) => ({ new_hull: { hull } })),
  );
  const modded = branch("modded", 13, [
    { apply_mod: { ship: 1, name: "tall_mast" } },
    { unfit: { ship: 2, slot: 1 } },
  ]);
  const answer = replayOf(REPELLED).events.findIndex((it) => it.action?.command.choose);
  const scenes = [
    ...liveScenes(WON, [0, 1, 2, 3]),
    ...liveScenes(crowded, [16, 17]),
    ...liveScenes(modded, [15]),
    ...liveScenes(REPELLED, [answer - 1]),
  ];
  const kinds = `abandon apply_mod choose decline fit lock new_equipment new_hull remove_mod sail
    scrap swap take trade trade_mod unfit upgrade`;
  assert.deepEqual(kindsIn(scenes), kinds.split(/\s+/));
  for (const settings of [{}, PHONE]) {
    const page = await openDrawing(t, "fleet", settings);
    const layouts = new Set();
    for (const scene of scenes) {
      await assertPlayable(page, scene);
      layouts.add(await layoutOf(page, ".phase, .inventory, .berth, .chart"));
    }
    assert.equal(layouts.size, 1, "no step moves the choices, a berth or the chart");
  }
});
