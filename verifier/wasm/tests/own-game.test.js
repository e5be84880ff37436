// The same JavaScript with another module: `examples/countdown.rs`, whose rules have bugs.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { load } from "../js/index.js";

const reprise = await load(readFileSync(process.env.COUNTDOWN));
const HEADER = { ruleset: "countdown", players: ["ann"], seed: "07".repeat(32) };
const PANIC = 13;
const OVERFLOW = 99;

function played(...takes) {
  const run = reprise.record(HEADER);
  for (const command of takes) run.play({ by: 0, command });
  return run;
}

/** A text log without hashes, which may hold what no recorder would. */
function written(takes, seal = { claim: takes.length }) {
  const lines = [played().header, ...takes.map((command) => ({ by: 0, command })), seal];
  return lines.map((line) => `${JSON.stringify(line)}\n`).join("");
}

test("the module has its own game and no other", () => {
  assert.deepEqual(
    reprise.rulesets.map((it) => it.ruleset),
    ["countdown"],
  );
  const run = played(3, 3, 2);
  assert.deepEqual(
    run.legal(),
    [1, 2].map((command) => ({ by: 0, command })),
  );
  assert.throws(() => run.play({ by: 0, command: 3 }), { code: "bad_take" });
  run.play({ by: 0, command: 2 });
  const [{ verdict, outcome }] = reprise.verify(run.toRpl());
  assert.deepEqual([verdict, outcome], ["verified", 4]);
});

test("a trap is one log's verdict, and the logs around it get theirs", () => {
  const logs = [[3, 3, 3, 1], [1, PANIC], [4], [OVERFLOW], [2, 2, 3, 3]];
  const reports = reprise.verify(logs.map((takes) => written(takes)).join(""));
  assert.deepEqual(
    reports.map((it) => it.verdict),
    ["verified", "engine_fault", "illegal_command", "engine_fault", "verified"],
  );
  const { index, run, events, at, code, message } = reports[1];
  assert.deepEqual([index, run, events, at, code], [1, played().id, 2, 2, "panic"]);
  assert.match(message, /^the rules panicked: unlucky \(at .*countdown\.rs:\d+:\d+\)$/);
  assert.match(reports[3].message, /^the rules trapped: /);
});

test("a broken chain outranks a panic", () => {
  const [{ verdict, code, at }] = reprise.verify(written([1, PANIC], { claim: 2, events: 5 }));
  assert.deepEqual([verdict, code, at], ["tampered", "count_mismatch", 2]);
});

test("a trap in play, a state or a trace throws, and no recording loses a move", () => {
  const run = played(3);
  const other = played(1, 2);
  for (const command of [PANIC, OVERFLOW]) {
    assert.throws(() => run.play({ by: 0, command }), { code: "engine_fault" });
    assert.throws(() => reprise.state(written([command])), { code: "engine_fault" });
    assert.throws(() => reprise.trace(written([command])), { code: "engine_fault" });
    assert.deepEqual(run.view(0), { stones: 7 });
  }
  other.play({ by: 0, command: 3 });
  assert.deepEqual([run.toRpl(), other.toRpl()], [played(3).toRpl(), played(1, 2, 3).toRpl()]);
});

test("more recordings than an instance holds all go on", () => {
  const runs = Array.from({ length: 1500 }, (_, n) => played(1 + (n % 3)));
  for (const run of runs) run.play({ by: 0, command: 1 });
  runs.forEach((run, n) => assert.deepEqual(run.view(0), { stones: 8 - (n % 3) }));
});
