// One module through the real binary, against its client in Node and in Chromium.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { transform } from "esbuild";
import { FAULTS, RECURSIONS, REFUSALS, RUNAWAYS, WRONG_VALUES } from "./games/bugs.js";
import { PINNED, SEEDED, STANDARD } from "./games/probes.js";
import { ROOT, buildGame, folder, inChromium, reprise, seedOf, serve, write } from "./harness.js";

const pathOf = (name) => fileURLToPath(new URL(`games/${name}`, import.meta.url));
const game = await buildGame(pathOf("rules.js"), { drawing: pathOf("web") });
const { record, resume } = game.client;
const withGame = (command, ...args) => reprise(command, "--game", game.module, ...args);

/** `MATH_ARGUMENTS=1000000` makes a longer search for a difference. */
const MATH_ARGUMENTS = Number(process.env.MATH_ARGUMENTS ?? 4000);
const PER_COMMAND = 4000;

const start = (header) => record({ players: ["ann"], seed: seedOf(1), ...header });

function play(commands, header) {
  const run = start(header);
  for (const command of commands) run.play({ by: 0, command });
  return run;
}

/** The log of each list of commands. It also runs in the browser. */
function recordAll(client, scripts) {
  return scripts.map((commands, index) => {
    const run = client.record({ players: ["ann"], seed: `${index}`.padStart(64, "0") });
    for (const command of [...commands, "end"]) run.play({ by: 0, command });
    return run.toJsonl();
  });
}

/** A log without hashes, as a cheat might write it. */
function forge(commands, setup = {}) {
  const events = commands.map((command) => ({ by: 0, command }));
  const records = [start().header, ...events, { claim: { score: 1 } }];
  records[0].setup = setup;
  return records.map((line) => `${JSON.stringify(line)}\n`).join("");
}

function assertVerified(logs, names = []) {
  const failures = game
    .verify(logs)
    .map(({ verdict, message }, index) => verdict !== "verified" && [names[index], message]);
  assert.deepEqual(failures.filter(Boolean), []);
}

/** The verdict of a log that has only this bug, by the bug's name. */
function verdictsOf(bugs) {
  const names = Object.keys(bugs);
  const verdicts = game.verify([...names.map((bug) => forge([{ bug }])), forge(["end"])]);
  assert.equal(verdicts.pop().verdict, "verified", "the batch goes on");
  return names.map((name, index) => [name, verdicts[index]]);
}

const PROBES = Object.keys({ ...STANDARD, ...PINNED, ...SEEDED });
const resultOf = (probe) => play([{ probe }]).view(0)[1];

test("the build keeps the meaning of standard code", () => {
  for (const [name, probe] of Object.entries(STANDARD)) {
    assert.deepEqual(resultOf(name), JSON.parse(JSON.stringify(probe())), name);
  }
});

test("the clock, the locale and the engine do not show", () => {
  for (const [name, [, expected]] of Object.entries(PINNED)) {
    assert.deepEqual(resultOf(name), expected, name);
  }
});

test("Node, Chromium and the module agree on every probe and every bit of Math", async () => {
  const functions = Object.getOwnPropertyNames(Math).filter((name) => /^[a-z]/.test(name));
  const maths = [...functions.filter((name) => !/f16round|sumPrecise/.test(name)), "**"];
  const commands = (math) => Array(MATH_ARGUMENTS / PER_COMMAND).fill({ math, count: PER_COMMAND });
  const scripts = [...PROBES.map((probe) => [{ probe }]), ...maths.map(commands)];
  const names = [...PROBES, ...maths];

  const inNode = recordAll(game.client, scripts);
  assertVerified(inNode, names);
  const inBrowser = await inChromium(game, recordAll, scripts);
  assert.deepEqual(
    names.filter((_, index) => inBrowser[index] !== inNode[index]),
    [],
  );
});

test("a minified client records the same logs", async () => {
  const { code } = await transform(readFileSync(game.files.client, "utf8"), { minify: true });
  const minified = await import(pathToFileURL(write("minified.js", code)));
  const scripts = PROBES.map((probe) => [{ probe }]);
  assert.deepEqual(recordAll(minified, scripts), recordAll(game.client, scripts));
});

test("the client leaves the page's globals alone", () => {
  const builtIns = () => [
    Math.sin,
    Math.random,
    Date,
    Array.prototype.sort,
    Object.keys(globalThis),
  ];
  const before = builtIns();
  recordAll(game.client, [PROBES.map((probe) => ({ probe }))]);
  assert.deepEqual(builtIns(), before);
  assert.match(`${Math.random}${Array.prototype.sort}`, /native code.*native code/s);
});

test("both forms of a log have the verifier's run id and head", () => {
  const labels = { "\u{1f3b2}": "die", "\uff5e": "", 10: "a", 9: "x".repeat(200) };
  const echo = {
    "\uff5e": 1e-7,
    "\u{1f3b2}": "\n\u2028",
    b: [-0, 0.1, 2 ** 53],
    a: undefined,
    10: 1,
    9: 1,
  };
  const header = { labels, nonce: "é", challenge: "daily", setup: { z: 0.5, a: [] } };
  const run = play([{ echo }, ...Array(130).fill("roll"), "referee"], header);
  run.play({ by: "referee", command: "end" });
  const { head } = JSON.parse(run.toJsonl().trim().split("\n").at(-1));
  for (const log of [run.toJsonl(), run.toRpl()]) {
    const [found] = game.verify([log]);
    assert.deepEqual([found.verdict, found.run, found.head], ["verified", run.id, head]);
    assert.deepEqual([found.outcome, found.scores], [run.status().outcome, run.status().scores]);
  }
  assert.ok("z" in header.setup && "9" in echo, "the rules change only their own copy");
});

test("questions, refusals and other runs do not reach a run's hashes", () => {
  const setup = { keepsOutside: true, viewChanges: true, viewCounts: true };
  const runs = [start({ setup }), start({ setup })];
  for (const run of [...runs, ...runs, ...runs]) {
    const view = run.view(0);
    assert.deepEqual(run.view(0), view);
    view.length = 0;
    run.status().actors.length = 0;
    assert.throws(() => run.play({ by: 0, command: { bug: "afterChange" } }), { code: "first" });
    assert.throws(() => run.play({ by: 0, command: { bug: "cycle" } }), { code: "engine_fault" });
    assert.deepEqual(run.play(run.bot()), [{ kind: "rolled", by: 0 }]);
  }
  for (const run of runs) run.play(run.legal()[0]);
  assert.deepEqual(runs[1].view(0).slice(1, 4), [0, 1, 2]);
  assertVerified(runs.map((run) => run.toRpl()));
});

test("a helper on a built-in prototype draws from the run that calls it", () => {
  const runs = [start(), start({ seed: seedOf(2) })];
  for (const command of ["pick", "pick", "pick", "end"]) {
    for (const run of runs) {
      run.view(0);
      run.play({ by: 0, command });
    }
  }
  assertVerified(runs.map((run) => run.toRpl()));
});

test("a saved log resumes, unless it has been edited", () => {
  const saved = play(["roll", "roll"]).toJsonl();
  const run = resume(`\ufeff${saved.replaceAll("\n", "\r\n")}`);
  run.play({ by: 0, command: "end" });
  assert.equal(run.toJsonl(), play(["roll", "roll", "end"]).toJsonl());
  assert.equal(resume(run.toJsonl()).status().ended, true);
  assert.throws(() => resume(saved.replace('"roll"', '"wait"')), { code: "state_mismatch" });
  for (const bad of ["", "null", saved.slice(0, -9)])
    assert.throws(() => resume(bad), { code: "bad_log" });
});

test("the client refuses another game's ticket and a bad header", () => {
  for (const [header, code] of [
    [{ ruleset: "pig" }, "unknown_ruleset"],
    [{ rules_version: 4 }, "unknown_version"],
    [{ content: seedOf(9) }, "unknown_content"],
    [{ reprise: 2 }, "unknown_format"],
    [{ players: ["a", "b", "c"] }, "player_count"],
    [{ players: [""] }, "bad_argument"],
    [{ seed: "7" }, "bad_argument"],
    [{ labels: { a: 1 } }, "bad_argument"],
    [{ setp: {} }, "bad_argument"],
    [{ setup: { size: NaN } }, "bad_setup"],
    [{ setup: { isIllegal: true } }, "illegal"],
  ]) {
    assert.throws(() => start(header), { name: "RepriseError", code });
  }
});

test("the client refuses what a log cannot hold, and the verifier takes the rest", () => {
  const nested = (depth) => JSON.parse("[".repeat(depth) + "]".repeat(depth));
  const run = play([nested(31), "é".repeat(32767)]);
  for (const command of [
    nested(32),
    "é".repeat(32768),
    2 ** 54,
    [undefined],
    new Map(),
    "\ud800",
    1n,
  ]) {
    assert.throws(() => run.play({ by: 0, command }), { code: "bad_command" });
  }
  assert.throws(() => run.play({ by: 1, command: "end" }), { code: "unknown_player" });
  assert.throws(() => run.play({ by: "referee", command: "end" }), { code: "out_of_turn" });
  run.play({ by: 0, command: "end" });
  assert.throws(() => run.play({ by: 0, command: "end" }), { code: "run_ended" });
  assertVerified([run.toJsonl()]);
  assertVerified([run.toRpl()]);

  const full = play(Array(4999).fill(0), { players: ["ann", "bo"], custody: "ticketed" });
  assert.throws(() => full.play({ by: 0, command: 0 }), { code: "event_limit" });
  assert.throws(() => play(Array(129).fill("x".repeat(65000))), { code: "limit" });
});

test("rules that run away are an engine fault, even if they catch it and refuse", () => {
  for (const [name, { verdict, message }] of verdictsOf({ ...RUNAWAYS, ...RECURSIONS })) {
    assert.equal(verdict, "engine_fault", `${name}: ${message}`);
    assert.match(message, name in RECURSIONS ? /stack/ : /fuel|memory|output|string length/, name);
  }
  for (const bug of ["recurse", "caughtRecursion", "recursionThenFinally", "caughtHugeString"]) {
    assert.throws(() => play([{ bug }]), { code: "engine_fault" }, bug);
  }
});

test("a bug is an engine fault with its file and line, in the module and natively", () => {
  const lines = readFileSync(pathOf("bugs.js"), "utf8").split("\n");
  const bugs = { ...FAULTS, ...WRONG_VALUES };
  for (const [bug, { verdict, message }] of verdictsOf(bugs)) {
    assert.equal(verdict, "engine_fault", bug);
    const line = lines.findIndex((text) => text.startsWith(`  ${bug}:`)) + 1;
    for (const pattern of [
      bugs[bug][1],
      bug in FAULTS ? new RegExp(`at bugs.js:${line}\\b`) : /./,
    ]) {
      assert.match(message, pattern);
      assert.throws(() => play([{ bug }]), { code: "engine_fault", message: pattern });
    }
  }
});

test("the first refusal stands, whatever the rules do next", () => {
  for (const [bug, { verdict, code, at }] of verdictsOf(REFUSALS)) {
    assert.deepEqual([verdict, code, at], ["illegal_command", "first", 1], bug);
    assert.throws(() => play([{ bug }]), { code: "first" });
  }
  const [{ verdict, code }] = game.verify([forge(["end"], { isIllegal: true })]);
  assert.deepEqual([verdict, code], ["illegal_setup", "illegal"]);
});

test("check finds a variable outside the state, and a view that changes the state", () => {
  const check = (setup) => withGame("check", "probe", "--runs", "1", "--setup", setup);
  const [honest, outside, viewing] = ["{}", '{"keepsOutside":true}', '{"viewChanges":true}'].map(
    check,
  );
  assert.deepEqual([honest.status, outside.status, viewing.status], [0, 1, 1], honest.stderr);
  assert.match(outside.stdout + outside.stderr, /outside|shared|another run/);
  assert.match(viewing.stdout + viewing.stderr, /view/);
});

test("the module and the client hold no path of the machine that built them", () => {
  for (const file of [game.module, game.files.client]) {
    assert.ok(![ROOT, folder].some((path) => readFileSync(file).includes(path)), file);
  }
});

test("the optional functions and the drawing code reach the binary", () => {
  const log = write("rolled.jsonl", play(["roll", "end"]).toJsonl());
  assert.match(withGame("rules").stdout, /Runs the code that its commands name/);
  assert.match(withGame("state", log, "--at", "1", "--as", "0").stdout, /2 results for 0/);
  assert.match(withGame("trace", log).stdout, /rolled/);
  const frame = JSON.parse(withGame("state", log, "--at", "1.1", "--json").stdout);
  assert.deepEqual(frame.state.results, play(["roll"]).view(0));
  assert.equal(withGame("view", log, "--out", "run.html").status, 0);
  assert.match(readFileSync(join(folder, "run.html"), "utf8"), /probe-results/);
  assert.equal(withGame("simulate", "probe", "--runs", "2", "--out", "simulated").status, 0);
  assert.match(withGame("stats", "simulated").stdout, /finished/);
  const { stdout } = withGame("verify", "simulated", "--json");
  assert.deepEqual(JSON.parse(stdout.split("\n")[0]).setup, { level: 1 });
});

test("a forfeit ends the run as the rules say", () => {
  const records = [
    start({ custody: "ticketed" }).header,
    { by: "referee", forfeit: { player: 0, reason: "lapse" } },
    { claim: { score: -1 } },
  ];
  const [{ verdict, scores }] = game.verify([
    records.map((line) => JSON.stringify(line)).join("\n"),
  ]);
  assert.deepEqual([verdict, scores], ["verified", [-1]]);
});

test("a ticket is played natively and submitted", async (t) => {
  const { url, call } = await serve(t, "--game", game.module);
  const ticket = await call("/v1/runs", {
    ruleset: "probe",
    players: ["ann"],
    custody: "ticketed",
  });
  const run = record(ticket.header);
  await assert.rejects(run.submit(url, ticket.tokens[0]), { code: "run_open" });
  while (!run.status().ended) run.play(run.bot());
  await assert.rejects(run.submit(url, "forged"), { name: "RepriseError", code: "bad_token" });
  const answer = await run.submit(`${url}/`, ticket.tokens[0]);
  assert.deepEqual([answer.verdict, answer.run], ["verified", ticket.run]);
});
