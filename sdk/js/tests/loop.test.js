// The fixed-step loop, on a made-up screen and clock.

import assert from "node:assert/strict";
import { test } from "node:test";
import { loop } from "../src/native/loop.js";

function start({ lastTick = Infinity, inputs = () => [] } = {}) {
  let pending = null;
  let now = 5000;
  let tick = 0;
  globalThis.document = Object.assign(new EventTarget(), { hidden: false });
  globalThis.requestAnimationFrame = (callback) => ((pending = callback), 1);
  globalThis.cancelAnimationFrame = () => (pending = null);
  const run = {
    tickRate: 60,
    status: () => ({ ended: tick === lastTick }),
    tick: () => [{ kind: "moved", tick: ++tick }],
  };
  /** How many ticks came before each frame that was drawn. */
  const drawn = [];
  const game = loop(run, { inputs, draw: ({ effects }) => drawn.push(effects.length) });
  function show(frames, milliseconds) {
    for (let frame = 0; frame < frames; frame++) {
      now += typeof milliseconds === "number" ? milliseconds : milliseconds(frame);
      pending?.(now);
    }
    return tick;
  }
  show(1, 0);
  drawn.length = 0;
  return { game, drawn, show };
}

test("a minute is 3,600 ticks on any screen", () => {
  for (const hertz of [5, 30, 59, 60, 144, 240]) {
    assert.equal(start().show(60 * hertz, 1000 / hertz), 3600, `${hertz} Hz`);
  }
});

test("a jittery 60 Hz screen gets one tick in every frame", () => {
  const { show, drawn } = start();
  show(600, (frame) => 1000 / 60 + [-2, 4, -2][frame % 3]);
  assert.deepEqual(new Set(drawn), new Set([1]));
});

test("a slow device never gets more than a quarter of a second to play at once", () => {
  const { show, drawn } = start();
  show(4, 3000);
  show(1, 1000 / 60);
  assert.deepEqual(drawn, [15, 15, 15, 15, 1]);
});

test("no time passes in a hidden tab or in a pause", () => {
  const { show, game } = start();
  const setHidden = (hidden) =>
    Object.assign(document, { hidden }).dispatchEvent(new Event("visibilitychange"));
  setHidden(true);
  assert.equal(show(10, 1000), 0);
  setHidden(false);
  assert.equal(show(1, 9000), 0);
  game.pause();
  assert.equal(show(10, 100), 0);
  game.resume();
  game.resume();
  assert.equal(show(11, 100), 60);
});

test("the loop draws the last tick and stops, and an exception stops it too", () => {
  const ending = start({ lastTick: 8 });
  ending.show(5, 100);
  assert.deepEqual([ending.drawn, ending.game.isPaused], [[6, 2], true]);
  const failing = start({ inputs: () => assert.fail("no keyboard") });
  assert.throws(() => failing.show(1, 100), /no keyboard/);
  assert.equal(failing.game.isPaused, true);
});
