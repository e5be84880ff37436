// Colour tactics, played by pointing.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertOffersLegal, drawingOf } from "./board-commands.js";
import {
  confirm,
  nameOf,
  openRun,
  placesInView,
  screenful,
  SHORT_PHONE,
  storedCommand,
  tabTo,
  texts,
  written,
} from "./boards.js";
import { assertFits, open, picture, replayOf, reprise, serve, settle } from "./harness.js";
import {
  button,
  give,
  inPicture,
  nextTurn,
  openGame,
  pairByQueue,
  press,
  rest,
  runOf,
  turnOf,
  waitFor,
} from "./playing.js";

const STILL = { reducedMotion: "reduce" };
/** The phone drafts units that strike from afar, and the desktop frail ones, so the match is short. */
const TEAMS = [
  ["captain", "stormcaller", "frostweaver", "warder", "pikeman"],
  ["pyromancer", "wisp", "cutthroat", "outrider", "trapper"],
];
/** Each unit with its seat and cell, in the order of the draft. */
const UNITS = [0, 1, 2, 3, 4].flatMap((index) =>
  TEAMS.map((team, seat) => ({ seat, unit: team[index], x: index + 1, y: [1, 6][seat] })),
);
/** It leaves the first team with a charge each, and an enemy in range. */
const OPENING = [
  ...UNITS.map(({ seat, unit }) => [seat, { draft: { unit } }]),
  ...UNITS.map(({ seat, ...place }) => [seat, { place }]),
  [0, "end_turn"],
  [1, { move: { unit: "wisp", x: 2, y: 4 } }],
  [1, "end_turn"],
];

const cell = ({ x, y }) => `[data-point="${x},${y}"]`;

/** Gives a command by pointing, and checks that the service has that one. `look` runs before each press. */
async function play(service, page, { at, state }, command, look) {
  await nextTurn(page);
  await rest(page, at);
  const name = nameOf(command);
  const it = command[name];
  const unit = (wanted) => state.units.find((other) => other.unit === wanted);
  const choose = async (selector) => {
    const target = inPicture(page, selector);
    if ((await target.getAttribute("aria-pressed")) !== "true") await press(page, target);
    await look?.();
  };
  if (name === "end_turn") await give(page, button(page, "End turn"));
  else {
    const source = { draft: `[data-kind=${it.unit}]`, place: `[data-waiting=${it.unit}]` }[name];
    await choose(source ?? cell(unit(it.unit)));
    if (name === "use") {
      await choose(`[data-ability=${it.ability}]`);
      for (let spent = unit(it.unit).charges; spent > it.charges; spent--) {
        await choose("[aria-label='Spend fewer charges']");
      }
    }
    const isButton = name === "draft" || name === "finish";
    await give(
      page,
      inPicture(page, isButton ? `[data-action=${name}]` : cell(unit(it.target) ?? it)),
    );
  }
  assert.deepEqual(await storedCommand(service, await runOf(page), at + 1), command);
}

test("the picture and the bar offer exactly the legal commands, of every kind", async () => {
  const drawing = await drawingOf("tactics");
  const { schemas } = JSON.parse(reprise(["rules", "tactics", "--json"]));
  const kinds = schemas.command.oneOf.flatMap((it) => it.required ?? it.enum ?? it.const);
  const seen = new Set();
  const targets = new Set();
  const log = written("every-command", "tactics", {}, OPENING);
  const { catalogue } = replayOf(log);
  const abilities = catalogue.units.flatMap((it) => it.abilities);
  for (const at of [0, 3, 10, 13, 20, 22, OPENING.length]) {
    for (const command of assertOffersLegal(drawing, log, at, catalogue)) {
      seen.add(nameOf(command));
      const ability = abilities.find((it) => it.name === command.use?.ability);
      if (command.use?.charges > 0) targets.add(ability.target);
    }
  }
  assert.deepEqual([...seen].sort(), kinds.sort());
  assert.deepEqual([...targets].sort(), ["ally", "cell", "enemy", "itself"]);
});

test("two people whom the queue pairs play to elimination, on a phone and a desktop", async (t) => {
  const service = await serve(t);
  const phone = await openGame(t, service, "tactics", { ...SHORT_PHONE, ...STILL });
  const desktop = await openGame(t, service, "tactics", { player: "bob", ...STILL });
  assert.equal(await phone.locator("textarea").count(), 0);
  await screenful(phone, "tactics-lobby");
  const pages = await pairByQueue(service, phone, desktop);
  const run = await runOf(phone);
  const places = { draft: new Set(), placement: new Set(), battle: new Set() };
  const given = [];

  /** The desktop only walks up to the enemy, once. The phone does as the bot would. */
  async function commandFor(page, { state, legal }) {
    const commands = legal.map((it) => it.command);
    const team = TEAMS[Number(page === desktop)];
    const wanted = (kind) =>
      team.flatMap((unit) => commands.filter((it) => it[kind]?.unit === unit));
    const forward = (it) => Math.abs(it.y - 3.5) + Math.abs(it.x - 3.5) / 4;
    const nearest = (kind) =>
      wanted(kind).sort((one, other) => forward(one[kind]) - forward(other[kind]))[0];
    if (state.phase === "draft") return wanted("draft")[0];
    if (state.phase === "placement") return nearest("place");
    if (page === desktop) return (state.round === 1 && nearest("move")) || "end_turn";
    // In the first round the phone banks charges. In the second, a manoeuvre spends none of them.
    if (state.round === 1) return given.some((it) => it.finish) ? "end_turn" : wanted("finish")[0];
    const cry = commands.find(({ use }) => use?.ability === "war_cry" && use.charges === 0);
    if (cry && state.round === 2) return cry;
    // The bot may win without these, so each is given at the first chance.
    const owed = [(it) => it.attack, (it) => it.use?.charges > 0].filter((it) => !given.some(it));
    const first = commands.find((command) => owed.some((fits) => fits(command)));
    return first ?? (await service.call(`/v1/runs/${run}/bot`)).command;
  }

  for (;;) {
    const { state } = await turnOf(service, phone);
    if (state.outcome) break;
    const page = pages[state.turn];
    const turn = await turnOf(service, page, state.turn);
    const command = await commandFor(page, turn);
    const shot = `tactics-${page === phone ? "phone" : "desktop"}-${nameOf(command)}`;
    await play(service, page, turn, command, async () => {
      if (page === phone)
        places[state.phase].add(await placesInView(page, ".arena, .prompt, .actions"));
      if (given.filter((it) => nameOf(it) === nameOf(command)).length < 6)
        await screenful(page, shot);
    });
    given.push(command);
  }
  t.diagnostic(`${given.length} commands`);

  assert.deepEqual(
    Object.values(places).map((it) => it.size),
    [1, 1, 1],
  );
  const kinds = new Set(given.map(nameOf));
  assert.deepEqual([...kinds].sort(), [
    "attack",
    "draft",
    "end_turn",
    "finish",
    "move",
    "place",
    "use",
  ]);
  assert.ok(given.some(({ use }) => use?.charges > 0));
  assert.ok(given.some(({ use }) => use?.ability === "war_cry"));
  for (const [seat, page] of pages.entries()) {
    await nextTurn(page);
    assert.deepEqual(await texts(page, ".standing h2"), ["ann wins by elimination"]);
    const top = async (y) => (await inPicture(page, cell({ x: 0, y })).boundingBox()).y;
    assert.equal((await top(0)) > (await top(7)), seat === 0);
    await assertFits(page);
  }
});

test("the keyboard drafts, places, moves and resigns", async (t) => {
  const service = await serve(t);
  const { run, send, linkOf } = await openRun(service, "tactics", {});
  for (const event of OPENING.slice(0, 8)) await send(...event);
  const page = await open(t, linkOf(0), { ...STILL, ready: "[data-run]" });
  const enter = async (selector) => {
    await tabTo(page, selector);
    await page.keyboard.press("Enter");
    await settle(page);
  };
  const giveEvents = async (from, to) => {
    await rest(page, from);
    for (const event of OPENING.slice(from, to)) await send(...event);
    await page.waitForSelector(`main[data-at="${to}"]`);
    await nextTurn(page);
  };
  await rest(page, 8);
  await enter("[data-kind=pikeman]");
  await enter("[data-action=draft]");
  await giveEvents(9, 18);
  await enter(cell(UNITS[8]));
  await giveEvents(19, 20);
  const { legal } = await turnOf(service, page);
  const { unit } = UNITS[8];
  await page.keyboard.press("Shift");
  await enter(cell(UNITS[8]));
  const moves = legal.filter(({ command }) => command.move?.unit === unit).map((it) => it.command);
  const marked = await picture(page).$$eval("[data-offer=move]", (all) =>
    all.map((it) => it.dataset.point),
  );
  assert.deepEqual(
    marked,
    moves.map(({ move }) => `${move.x},${move.y}`),
  );
  await enter(cell(moves.at(-1).move));
  await rest(page, 21);
  assert.deepEqual(await storedCommand(service, run, 21), moves.at(-1));
  await confirm(page, "Resign");
  await waitFor(page, "over");
  assert.deepEqual(await texts(page, ".standing h2"), ["bob wins by resignation"]);
});
