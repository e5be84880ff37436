// The parts of the runtime that need no module: the state's encoding, and the accuracy of Math.

import assert from "node:assert/strict";
import { test } from "node:test";
import { libm } from "../src/native/libm.js";
import { fractions } from "../src/native/stream.js";
import { declareClass, encodeState, encodeView } from "../src/runtime/encode.js";
import { INEXACT, mathFor } from "../src/runtime/math.js";
import { argumentPairs } from "./games/probes.js";

class Idle {}
class Walking {}
class Purse {}
class Wallet extends Purse {}
declareClass(Idle, "Idle", false);
declareClass(Walking, "Walking", false);
declareClass(Purse, "Purse", true);
declareClass(Wallet, "Wallet", false);

const nested = (depth, wrap) => Array.from({ length: depth }).reduce(wrap, 0);

test("a plain state is its JSON, with its keys in their own order", () => {
  const state = { b: [1, 0, 0.5, "é🎲", null, true], a: { deep: nested(40, (inner) => [inner]) } };
  assert.equal(encodeState(state).trimEnd(), JSON.stringify(state));
});

test("numbers are written as V8 writes them", () => {
  const powers = Array.from({ length: 2098 }, (_, index) => 2 ** (index - 1074));
  assert.equal(encodeState(powers), JSON.stringify(powers));
  assert.equal(encodeState(["5.6843418860808015e-14"]), '["5.684341886080802e-14"]');
});

test("different values never encode alike", () => {
  const values = [
    ...[null, undefined, NaN, Infinity, -Infinity, 0, -0, 0n, 1n, "0", "NaN", "\ud800", "\ud801"],
    ...[
      "\ufffd",
      "\\ud800",
      {},
      [],
      { a: undefined },
      [undefined],
      [null],
      new Date(0),
      new Date(1),
    ],
    ...[
      new Map(),
      new Map([[1, 2]]),
      new Map([["1", 2]]),
      new Set(),
      new Set([1, 2]),
      new Set([2, 1]),
    ],
    ...[
      { $map: [] },
      { $$map: [] },
      { $undefined: true },
      { $class: "Idle" },
      new Idle(),
      new Walking(),
    ],
    ...[
      Uint8Array.of(1),
      Int8Array.of(1),
      Float64Array.of(NaN),
      Float64Array.of(Infinity),
      /a/,
      /b/,
    ],
    ...[Uint8Array.of(1).buffer, new ArrayBuffer(1), new DataView(new ArrayBuffer(1))],
    ...[JSON.parse('{"__proto__": 1}'), Object.assign(new Map(), { limit: 1 })],
  ];
  for (const wrap of [(value) => ({ value }), (value) => [new Map([[0, value]])]]) {
    assert.equal(new Set(values.map((value) => encodeState(wrap(value)))).size, values.length);
  }
});

test("what cannot be encoded fails with its path", () => {
  for (const [value, problem] of [
    [() => {}, "is a function"],
    [Symbol(), "is a symbol"],
    [new WeakMap(), "is an object (WeakMap)"],
    [new Error(), "is an object (Error)"],
    [[].values(), "is an object (Array Iterator)"],
    [new Wallet(), "is a Wallet, whose private fields"],
    [Object.create({ inherited: 1 }), "is an object (Object)"],
  ]) {
    assert.throws(
      () => encodeState({ units: [0, { "hit points": value }] }),
      ({ message }) => message.startsWith(`state.units[1]["hit points"] ${problem}`),
    );
  }
  assert.throws(() => encodeState(nested(200, (inner) => [inner])), /levels deep/);
  assert.equal(encodeState([Object.assign(new Purse(), { toJSON: () => 5 })]), "[5]\n");
});

test("a view is ordinary JSON wherever it can be", () => {
  const view = { gone: undefined, zero: -0, unit: new Idle(), $: new Set([1]) };
  assert.equal(encodeView(view), '{"zero":0,"unit":{},"$":{"$set":[1]}}');
});

test("each function of Math is the one that its name says, to within a few bits of V8's", () => {
  const math = mathFor(libm, Math.random);
  for (const name of [...INEXACT, "hypot"]) {
    for (const [x, y] of argumentPairs(4000, fractions(new Uint8Array(32), name, 0))) {
      const [found, expected] = [math[name](x, y), Math[name](x, y)];
      const error = Math.abs(found - expected);
      const isClose = error > 0 && error <= Math.abs(expected) * 1e-15 + Number.MIN_VALUE;
      assert.ok(
        Object.is(found, expected) || isClose,
        `${name}(${x}, ${y}): ${found}, ${expected}`,
      );
    }
  }
  assert.deepEqual([math.hypot(), math.hypot(-3), math.hypot(2, 3, "6")], [0, 3, 7]);
});
