// An unchanged physics engine from npm: what a client records, the module verifies.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { runInThisContext } from "node:vm";
import { wrapRules } from "../src/build/wrap.js";
import { describeBundle, exportClient } from "../src/native/client.js";
import { ROOT, buildGame, inChromium, seedOf } from "./harness.js";

const RULES = join(ROOT, "examples/physics/rules.ts");
const game = await buildGame(RULES);
const seeds = (first, count) => Array.from({ length: count }, (_, index) => seedOf(first + index));

/** It also runs in the browser. */
function recordAll(client, seeds) {
  return seeds.map((seed) => {
    const run = client.record({ players: ["ann"], seed });
    while (!run.status().ended) run.play(run.bot());
    return run.toJsonl();
  });
}

function assertVerified(logs) {
  const verdicts = game.verify(logs);
  assert.deepEqual(
    verdicts.map(({ verdict }) => verdict),
    Array(100).fill("verified"),
  );
  const distances = new Set(verdicts.map(({ outcome }) => outcome.distance));
  assert.equal(distances.size, 100, "every run is different");
}

test("100 runs recorded in Node verify", () => {
  assertVerified(recordAll(game.client, seeds(0, 100)));
});

test("100 runs recorded in Chromium verify", async () => {
  assertVerified(await inChromium(game, recordAll, seeds(100, 100)));
});

test("with Node's own Math, honest runs fail", async (t) => {
  const bundle = runInThisContext(`(${(await wrapRules(RULES)).source})`);
  const identity = { ...describeBundle(bundle), content: game.content };
  const logs = recordAll(exportClient(bundle, identity, Math), seeds(0, 30));
  const diverged = game.verify(logs).filter(({ verdict }) => verdict === "diverged");
  t.diagnostic(`${diverged.length} of ${logs.length} diverged`);
  assert.ok(diverged.length > 0);
});
