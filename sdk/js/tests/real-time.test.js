// A real-time game: what the recorder writes a tick at a time, the module verifies.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { wrapRules } from "../src/build/wrap.js";
import { playbackOf } from "../src/build/playback.js";
import { fractions } from "../src/native/stream.js";
import { ROOT, buildGame, reprise, seedOf, serve, write } from "./harness.js";

const RULES = join(ROOT, "sdk/js/tests/games/real-time.js");
const game = await buildGame(RULES);
const record = (setup, players = ["ann"]) =>
  game.client.record({ players, setup, seed: seedOf(1) });
const linesOf = (log) => log.trim().split("\n").map(JSON.parse);
const verdictsOf = (logs) => game.verify(logs).map(({ verdict }) => verdict);

/** Each of three keys goes down or up six times a second, and the pointer moves at every tick. */
function person({ hasPointer }) {
  const fraction = fractions(new Uint8Array(32), "person", 0);
  const input = { left: false, right: false, fire: false };
  return (tick) => {
    const key = ["left", "right", "fire"][Math.floor(fraction() * 10)];
    if (key) input[key] = !input[key];
    return hasPointer
      ? { ...input, x: 100 + ((tick * 7) % 700), y: 100 + ((tick * 3) % 600) }
      : input;
  };
}

function playOut(run, inputOf) {
  const { players } = run.header;
  while (!run.status().ended) run.tick(players.map((_, seat) => inputOf(run.status().tick, seat)));
  return run;
}

/** A log with no hashes, as a player might write it by hand. */
function handWritten(setup, commands) {
  const header = { reprise: 1, ruleset: "walk", rules_version: 1, seed: seedOf(1), setup };
  const events = commands.map((command) => ({ by: 0, command }));
  const lines = [{ ...header, players: ["ann"] }, ...events, { claim: {} }];
  return lines.map((line) => `${JSON.stringify(line)}\n`).join("");
}

test("runs of any length and any number of seats verify, in both forms", () => {
  const runs = [1, 119, 120, 121, 500].flatMap((ticks) =>
    [["ann"], ["ann", "bo", "cy"]].map((players) =>
      playOut(record({ ticks, spoilsInputs: true }, players), person({ hasPointer: true })),
    ),
  );
  assert.deepEqual(verdictsOf(runs.map((run) => run.toJsonl())), Array(10).fill("verified"));
  assert.deepEqual(verdictsOf(runs.map((run) => run.toRpl())), Array(10).fill("verified"));
  const events = linesOf(runs.at(-1).toJsonl()).slice(1, -1);
  assert.deepEqual(
    events.map(({ by, command }) => `${by}: ${command.ticks}`),
    ["0: 120", "1: 120", "2: 120", "0: 120", "1: 20"],
  );
  assert.throws(() => runs[0].tick([{}]), { code: "run_ended" });
});

test("an hour with keys and a pointer fits one log, in both forms", (t) => {
  const run = playOut(record({ ticks: 3600 * 60 }), person({ hasPointer: true }));
  t.diagnostic(`${run.toRpl().length} bytes, or ${run.toJsonl().length} as text`);
  assert.deepEqual(verdictsOf([run.toRpl()]), ["verified"]);
  assert.deepEqual(verdictsOf([run.toJsonl()]), ["verified"]);
});

test("ten minutes of busy keys take at most 64 KB", (t) => {
  const run = playOut(record({ ticks: 600 * 60 }), person({ hasPointer: false }));
  t.diagnostic(`${run.toRpl().length} bytes, or ${run.toJsonl().length} as text`);
  assert.ok(run.toRpl().length <= 64_000);
});

test("the recorder rounds an axis, and a bad input changes nothing", () => {
  const run = record({ ticks: 2 });
  for (const inputs of [{}, [], [{}, {}]]) {
    assert.throws(() => run.tick(inputs), { code: "bad_argument" });
  }
  for (const input of [{ jump: true }, { x: NaN }, { x: "3" }, { fire: 1 }, "left"]) {
    assert.throws(() => run.tick([input]), { code: "bad_inputs" });
  }
  assert.equal(run.tick([{ x: -0.2, y: 1e9, fire: true }])[0].kind, "shot");
  run.tick([{ x: 12.6 }]);
  const inputs = [{ fire: [0, 1], x: [0, 1, 13], y: [699, 1, 100] }];
  assert.deepEqual(linesOf(run.toJsonl())[1].command, { inputs, ticks: 2 });
  assert.deepEqual(verdictsOf([run.toJsonl()]), ["verified"]);
});

test("neither a view that changes things nor its caller can affect the log", () => {
  const setup = { ticks: 300, viewChanges: true };
  const unseen = playOut(record(setup), person({ hasPointer: true }));
  const seen = record(setup);
  const inputOf = person({ hasPointer: true });
  playOut(seen, (tick) => {
    const view = seen.view();
    assert.equal(view.tick, tick);
    view.tick = -1;
    return inputOf(tick);
  });
  assert.equal(seen.toJsonl(), unseen.toJsonl());
  assert.deepEqual(verdictsOf([seen.toJsonl()]), ["verified"]);
});

test("a resumed run goes on from its last whole stretch", () => {
  const inputOf = (tick) => ({ x: tick, fire: tick % 5 === 0 });
  const whole = playOut(record({ ticks: 400 }), inputOf).toJsonl();
  const run = record({ ticks: 400 });
  for (let tick = 0; tick < 250; tick++) run.tick([inputOf(tick)]);
  const resumed = game.client.resume(run.toJsonl());
  assert.equal(resumed.status().tick, 240);
  assert.equal(playOut(resumed, inputOf).toJsonl(), whole);
  assert.equal(game.client.resume(whole).status().ended, true);
  const edited = whole.replace('"x":[0,1,1,', '"x":[9,1,1,');
  assert.throws(() => game.client.resume(edited), { code: "state_mismatch" });
});

test("a stretch must stop exactly where the game or its two seconds end", () => {
  const stretch = (ticks, more) => ({ inputs: [{}], ticks, ...more });
  const verdicts = game.verify([
    handWritten({ ticks: 130 }, [stretch(60), stretch(70)]),
    handWritten({ ticks: 130 }, [stretch(120), stretch(11)]),
    handWritten({ ticks: 130 }, [stretch(120), { inputs: [{ x: [800] }], ticks: 10 }]),
    handWritten({ ticks: 130 }, [stretch(120), stretch(120, { to_end: true })]),
  ]);
  assert.deepEqual(
    verdicts.map(({ verdict, code, at }) => `${verdict} ${code} ${at}`).slice(0, 3),
    ["short_stretch 1", "ticks_after_end 2", "bad_inputs 2"].map((it) => `illegal_command ${it}`),
  );
  assert.match(verdicts[1].message, /ends at tick 130, but the inputs go on to tick 131/);
  assert.deepEqual([verdicts[3].verdict, verdicts[3].outcome.tick], ["false_claim", 130]);
});

test("a bug is an engine_fault that names its tick, in the module and in the recorder", () => {
  const bugs = ["throws", "refuses", "returns", "endsWithTrue", "keepsFunction"];
  const setupOf = (bug) => ({ ticks: 240, bugAt: bug === "keepsFunction" ? 240 : 125, bug });
  const stretch = { inputs: [{ left: [0] }], ticks: 120 };
  const verdicts = game.verify(bugs.map((bug) => handWritten(setupOf(bug), [stretch, stretch])));
  const logs = bugs.map((bug, index) => {
    const { bugAt } = setupOf(bug);
    const message = new RegExp(`tick ${bugAt}: `);
    assert.equal(verdicts[index].verdict, "engine_fault", bug);
    assert.match(verdicts[index].message, message);
    const run = record(setupOf(bug));
    assert.throws(() => playOut(run, () => ({ left: true })), { code: "engine_fault", message });
    assert.equal(run.status().tick, bugAt - 1);
    return playOut(run, () => ({})).toJsonl();
  });
  assert.match(verdicts[0].message, /real-time\.js:14/);
  assert.deepEqual(verdictsOf(logs), Array(5).fill("verified"));
});

test("simulate and check work, and the module's bot plays as the client's does", () => {
  const flags = ["walk", "--game", game.module, "--setup", '{"ticks":300}'];
  const checked = reprise("check", ...flags, "--runs", "2");
  assert.equal(checked.status, 0, checked.stdout + checked.stderr);
  const simulated = reprise("simulate", ...flags, "--out", "simulated", "--json");
  assert.equal(simulated.status, 0, simulated.stderr);
  const verdict = JSON.parse(
    reprise("verify", "simulated", "--game", game.module, "--json").stdout,
  );
  const run = record({ ticks: 300 }, verdict.players);
  playOut(run, (_, seat) => run.bot(seat));
  assert.deepEqual([verdict.verdict, verdict.outcome], ["verified", run.status().outcome]);
});

test("the module's state at any tick, and playback.js, show what the player saw", async () => {
  const run = record({ ticks: 300 });
  const inputOf = person({ hasPointer: true });
  const seen = [];
  playOut(run, (tick) => (seen.push(run.view()), inputOf(tick)));
  seen.push(run.view());

  const log = write("seen.jsonl", run.toJsonl());
  const shown = reprise("state", log, "--game", game.module, "--at", "t157", "--json");
  const { walkers, luck } = JSON.parse(shown.stdout).state;
  assert.deepEqual([walkers[0].x, luck], [seen[157].walkers[0].x, seen[157].luck]);

  const script = await playbackOf((await wrapRules(RULES)).source);
  assert.doesNotMatch(script, /<\/script|<!--/i);
  assert.ok(readFileSync(game.module).includes("globalThis.openRun"));
  const openRun = runInNewContext(`${script}; openRun`, { atob, TextEncoder });
  const [header, ...events] = linesOf(run.toJsonl()).slice(0, -1);
  const [byTick, byStretch] = [openRun(header), openRun(JSON.stringify(header))];
  const played = [byTick.view()];
  for (const { command } of events) {
    byTick.play(JSON.stringify(command), (tick) => (played[tick] = byTick.view()));
    byStretch.play(JSON.stringify(command));
  }
  assert.equal(JSON.stringify([...played, byStretch.view()]), JSON.stringify([...seen, seen[300]]));
});

test("a game's server records a match and submits it with the backend's key", async (t) => {
  const { url, key, call } = await serve(t, "--game", game.module);
  const match = { ruleset: "walk", custody: "ticketed", setup: { ticks: 300 } };
  const ticket = await call("/v1/runs", { ...match, players: ["ann", "bo"] });
  await assert.rejects(game.client.startSession({ service: url, ticket }), /backend's key/);
  const session = await game.client.startSession({ service: url, ticket, token: key });
  playOut(session.run, (_, seat) => ({ right: seat === 1 }));
  const { verdict, assurance, pace } = await session.verdict;
  assert.deepEqual([verdict, assurance, pace.game_ms], ["verified", "ticketed", 5000]);
  const { events, head } = session.run.status();
  // Once a run has ended, the service takes only a head that it already has.
  await call(`/v1/runs/${ticket.run}/progress`, { events, head });
});
