// The build writes dist/game.js, which plays the rules in Node or a browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { record } from "./dist/game.js";

const start = () => record({ players: ["ann"], seed: "07".repeat(32) });

test("holding banks the pot", () => {
  const run = start();
  while (run.view(0).pot === 0) run.play({ by: 0, command: "roll" });
  const { pot, turns } = run.view(0);

  run.play({ by: 0, command: "hold" });
  assert.deepEqual(run.view(0), { banked: pot, pot: 0, turns: turns + 1 });
});

test("an unknown command is refused", () => {
  assert.throws(() => start().play({ by: 0, command: "win" }), { code: "unknown_command" });
});
