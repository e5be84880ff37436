// How inputs are written, and what the bot plays on. None of it needs a module.

import assert from "node:assert/strict";
import { test } from "node:test";
import { runInThisContext } from "node:vm";
import { wrapRules } from "../src/build/wrap.js";
import { libm } from "../src/native/libm.js";
import { fractions } from "../src/native/stream.js";
import { fork } from "../src/runtime/fork.js";
import { declare, decodeStretch, encodeStretch, inputsAt } from "../src/runtime/inputs.js";
import { Rules } from "../src/runtime/rules.js";
import { write } from "./harness.js";

const declared = declare({ fire: "button", x: [0, 799], y: [-9, -2] });
const RESTING = { fire: false, x: 0, y: -2 };
const PLACE = { players: 1, firstTick: 121, fullLength: 120 };
const seeded = () => fractions(new Uint8Array(32), "test", 0);

function decode(command) {
  const stretch = decodeStretch(declared, command, PLACE);
  return Array.from({ length: stretch.ticks }, (_, index) => inputsAt(declared, stretch, index));
}

test("a stretch is written as the format says", () => {
  for (const [encoded, inputAt] of [
    [{}, () => ({})],
    [{ fire: [30, 12] }, (index) => ({ fire: index >= 30 && index < 42 })],
    [{ fire: [0] }, () => ({ fire: true })],
    [{ fire: [0, 119] }, (index) => ({ fire: index < 119 })],
    [{ x: [400, 1, 401] }, (index) => ({ x: index < 1 ? 400 : 401 })],
    [{ x: [0, 119, 5], y: [-9] }, (index) => ({ x: index < 119 ? 0 : 5, y: -9 })],
  ]) {
    const ticks = Array.from({ length: 120 }, (_, index) => [{ ...RESTING, ...inputAt(index) }]);
    assert.deepEqual(encodeStretch(declared, ticks), { inputs: [encoded], ticks: 120 });
    assert.deepEqual(decode({ inputs: [encoded], ticks: 120 }), ticks);
  }
});

test("a command is either refused or the only way to write its inputs", () => {
  const fraction = seeded();
  const pick = (items) => items[Math.floor(fraction() * items.length)];
  const runs = () => Array.from({ length: pick([0, 1, 1, 2, 3, 3, 5]) }, () => pick([0, 1, 2, 3]));
  let accepted = 0;
  for (let round = 0; round < 5000; round++) {
    const command = { inputs: [{ [pick(["fire", "x"])]: runs() }], ticks: pick([1, 3, 6]) };
    let ticks;
    try {
      ticks = decode(command);
    } catch (error) {
      assert.equal(error.code, "bad_inputs");
      continue;
    }
    assert.deepEqual(encodeStretch(declared, ticks), command);
    accepted++;
  }
  assert.ok(accepted > 500 && accepted < 4500);
});

test("a bad command is refused with its tick and its input", () => {
  const of = (seat) => ({ inputs: [seat], ticks: 120 });
  for (const [command, message] of [
    [null, /from tick 121 must be an object/],
    [{ ...of({}), speed: 2 }, /unknown key "speed"/],
    [{ ...of({}), ticks: 121 }, /1 to 120 ticks/],
    [{ ...of({}), ticks: 0 }, /1 to 120 ticks/],
    [{ ...of({}), ticks: 7, to_end: true }, /to_end/],
    [{ ...of({}), to_end: false }, /to_end/],
    [{ inputs: [{}, {}], ticks: 120 }, /each of the 1 seats/],
    [of([]), /each of the 1 seats/],
    [of(JSON.parse('{"__proto__": [1]}')), /unknown input "__proto__"/],
    [of({ fire: null }), /input fire of seat 0: it must be an array/],
    [of({ fire: [10, 110] }), /^tick 131, input fire of seat 0: 110 is not the length/],
    [of({ fire: [1.5] }), /1.5 is not the length/],
    [of({ x: [5, 3, 800] }), /^tick 124, input x of seat 0: 800 is not a whole number from 0 to/],
    [of({ x: ["5"] }), /"5" is not a whole number/],
    [of({ y: [-2] }), /must be left out/],
  ]) {
    assert.throws(() => decode(command), { code: "bad_inputs", message });
  }
});

test("a fork shares nothing with its state, and keeps classes and shared objects", () => {
  class Ship {
    cargo = new Set([{ gold: 1 }]);
  }
  const ship = new Ship();
  const state = { ships: new Map([[1, ship]]), leader: ship, grid: Int16Array.of(1, 2) };
  const copy = fork(state);
  assert.deepEqual(copy, state);
  assert.equal(copy.leader, copy.ships.get(1));
  [...copy.leader.cargo][0].gold = copy.grid[0] = 9;
  assert.deepEqual([[...ship.cargo][0].gold, state.grid[0]], [1, 1]);
});

/** The bot's first stretch in a game with these fields, and whether the run is as it was. */
async function botStretch(fields) {
  const path = write(
    "bot/rules.js",
    `class Secret { #count = 0; add() { this.#count++; } get count() { return this.#count; } }
    export default { name: "tiny", version: 1, players: [1, 1], inputs: {fire: "button", x: [3, 9]},
      start: () => ({}), tick() {}, outcome: () => null, ...{ ${fields} } };`,
  );
  const rules = new Rules(runInThisContext(`(${(await wrapRules(path)).source})`), libm);
  const host = { fraction: seeded() };
  const match = rules.start(host, "{}", 1);
  const before = rules.currentState(host, match);
  const [command] = JSON.parse(rules.query(host, match, "bot", 0));
  assert.equal(rules.currentState(host, match), before);
  rules.apply(host, match, 0, JSON.stringify(command));
  return command;
}

test("a game without a bot gets random inputs that are held for a while", async () => {
  const [{ fire, x }] = (await botStretch("")).inputs;
  assert.ok(fire.length > 1 && fire.length < 20, `${fire}`);
  assert.ok(x.length > 3 && x.length < 40, `${x}`);
});

test("a bot decides once for a stretch if the state cannot be copied", async () => {
  for (const start of [
    "({ secret: new Secret() })",
    "{ let count = 0; return { secret: { add: () => count++, get count() { return count; } } }; }",
  ]) {
    const command = await botStretch(`start: () => ${start}, tick: (state) => state.secret.add(),
      inspect: (state) => state.secret.count, bot: (state) => ({ fire: state.secret.count < 5 })`);
    assert.deepEqual(command, { inputs: [{ fire: [0] }], ticks: 120, to_end: true });
  }
});
