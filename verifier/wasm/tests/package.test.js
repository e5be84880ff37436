// The installed package, against the native binary, the service, a browser and TypeScript.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename, extname, join } from "node:path";
import { test } from "node:test";
import {
  ROOT,
  fixture,
  open,
  reprise as native,
  serve,
} from "../../../viewer/tests/browser/harness.js";
import { RepriseError, load, project } from "./installed.js";

const reprise = await load();
const LOGS = readdirSync(fixture(""))
  .filter((name) => /\.(rpl|jsonl|pgn)$/.test(name))
  .map(fixture);
const SEED = "07".repeat(32);

const lines = (text) => text.trim().split("\n").map(JSON.parse);
const refused = (work, code) =>
  assert.throws(work, (error) => {
    assert.ok(error instanceof RepriseError, error);
    assert.equal(error.code, code, error.message);
    return true;
  });

function saved(name, content) {
  writeFileSync(join(project, name), content);
  return join(project, name);
}

function nativeVerdicts(path) {
  const reports = lines(native(["verify", "--allow-stated", "--json", path]));
  for (const report of reports) delete report.source;
  return reports;
}

function playOut(run) {
  while (!run.status().ended) run.play(run.bot());
  return run;
}

test("the rulesets are the native binary's", () => {
  assert.deepEqual(reprise.rulesets, lines(native(["rules", "--json"])));
});

test("a stated result has no scores, and its outcome is unproved", () => {
  const [{ verdict, scores, unproved }] = reprise.verify('[Result "1-0"]\n\n1-0\n');
  assert.deepEqual([verdict, scores, unproved], ["stated", null, ["outcome"]]);
});

test("verdicts are the native binary's, for every fixture and for damaged files", () => {
  const all = (ending) =>
    Buffer.concat(LOGS.filter((log) => log.endsWith(ending)).map((log) => readFileSync(log)));
  const flipped = all(".rpl").map((byte, at) => (at % 3001 === 700 ? byte ^ 0xff : byte));
  const made = [all(".rpl"), all(".jsonl"), all(".rpl").subarray(0, 5000), flipped, "", "hello"];
  for (const path of [...LOGS, ...made.map((it, n) => saved(`${n}.rpl`, it))]) {
    assert.deepEqual(reprise.verify(readFileSync(path)), nativeVerdicts(path), path);
  }
  assert.ok(reprise.verify(all(".rpl")).length > 10);
});

test("states and traces are the native binary's", () => {
  for (const path of LOGS.filter((log) => /bot-1|record\./.test(log))) {
    const log = readFileSync(path);
    const trace = reprise.trace(log);
    const effect = lines(trace).findLast((line) => line.effect);
    const inside = effect ? [{ at: `${effect.event}.${effect.effect}` }] : [];
    const [name] = reprise.verify(log)[0].players;
    for (const options of [{}, { at: 0 }, { at: 3, as: 0 }, { at: 2, as: name }, ...inside]) {
      const flags = Object.entries(options).flatMap(([key, value]) => [`--${key}`, `${value}`]);
      const expected = JSON.parse(native(["state", path, "--json", ...flags]));
      assert.deepEqual(reprise.state(log, options), expected, `${path} ${flags}`);
    }
    const withoutBuild = (text) => text.replace(/"build":\{.*?\}/, "");
    assert.ok(withoutBuild(trace) === withoutBuild(native(["trace", path])), path);
  }
});

test("a log of a file is picked by its index, and bad arguments have codes", async () => {
  const logs = ["duel-bot-1.rpl", "duel-bot-2.rpl"].map((name) => readFileSync(fixture(name)));
  const both = Buffer.concat(logs);
  assert.deepEqual(reprise.state(both, { index: 1 }), reprise.state(logs[1]));
  assert.equal(reprise.trace(both, { index: 1 }), reprise.trace(logs[1]));
  refused(() => reprise.state(both, { index: 2 }), "no_such_log");
  refused(() => reprise.state(both, { at: 9999 }), "no_such_event");
  refused(() => reprise.state(both, { at: -1 }), "bad_argument");
  refused(() => reprise.state(both, { as: "nobody" }), "unknown_player");
  refused(() => reprise.trace("hello"), "not_a_log");
  refused(() => reprise.verify(undefined), "bad_argument");
  refused(() => reprise.record({ ruleset: "chess", players: ["a"] }), "unknown_ruleset");
  refused(() => reprise.record({ ruleset: "duel", players: ["a"] }), "player_count");
  await assert.rejects(load(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0)), { code: "bad_module" });
  await assert.rejects(load("game.wasm"), { code: "bad_module" });
});

test("a run of every game is recorded in both forms, and the native binary verifies it", () => {
  for (const { ruleset } of reprise.rulesets) {
    const [{ players, setup }] = nativeVerdicts(fixture(`${ruleset}-bot-1.rpl`));
    const run = playOut(reprise.record({ ruleset, players, setup, seed: SEED }));
    const [report] = nativeVerdicts(saved("run.rpl", run.toRpl()));
    const { outcome, scores, events } = run.status();
    assert.deepEqual(report, {
      ...report,
      verdict: "verified",
      run: run.id,
      outcome,
      scores,
      events,
    });
    assert.deepEqual(nativeVerdicts(saved("run.jsonl", run.toJsonl())), [report]);
    refused(() => run.play(lines(run.toJsonl())[1]), "run_ended");
  }
});

test("a refusal has its code and records nothing, and a player gets only their part", () => {
  const run = reprise.record({ ruleset: "duel", players: ["ann", "bo"] });
  assert.notEqual(run.id, reprise.record({ ruleset: "duel", players: ["ann", "bo"] }).id);
  run.play(run.bot(1));
  const before = run.toJsonl();
  refused(() => run.play({ by: 0, command: "fly" }), "bad_command");
  refused(() => run.play({ ...run.bot(0), by: 2 }), "unknown_player");
  refused(() => run.play({ ...run.bot(0), by: "referee" }), "out_of_turn");
  refused(() => run.play(null), "bad_argument");
  assert.equal(run.toJsonl(), before);
  const path = saved("open.jsonl", before);
  assert.equal(nativeVerdicts(path)[0].code, "unsealed");
  const seen = JSON.parse(native(["state", path, "--json", "--as", "0"]));
  assert.deepEqual([run.view(0), run.legal(0)], [seen.state, seen.legal]);
  assert.deepEqual(run.legal(), JSON.parse(native(["state", path, "--json"])).legal);
});

test("the service accepts a run that was recorded against its ticket", async (t) => {
  const { call } = await serve(t);
  const setup = { faction: "order", leader: "high_cleric" };
  for (const form of [(run) => run.toRpl(), (run) => Buffer.from(run.toJsonl())]) {
    const request = { ruleset: "autobattler", custody: "ticketed", players: ["cy"], setup };
    const ticket = await call("/v1/runs", request);
    const run = playOut(reprise.record(ticket.header));
    const answer = await call("/v1/submissions", form(run), ticket.tokens[0]);
    assert.deepEqual(
      [answer.verdict, answer.assurance, answer.run, answer.outcome],
      ["verified", "ticketed", ticket.run, run.status().outcome],
    );
  }
});

test("a browser records the same log, and survives a panic", async (t) => {
  const folder = join(project, "node_modules/reprise-wasm");
  const header = { ruleset: "duel", players: ["ann", "bo"], seed: SEED };
  const page = `<link rel="icon" href="data:,"><div id="page"></div><script type="module">
    import { load } from "/index.js";
    const reprise = await load();
    const run = reprise.record(${JSON.stringify(header)});
    while (!run.status().ended) run.play(run.bot());
    const own = (await load(new URL("/countdown.wasm", location))).record({
      ruleset: "countdown", players: ["ann"] });
    let code;
    try { own.play({ by: 0, command: 13 }); } catch (error) { code = error.code; }
    window.result = [run.toJsonl(), reprise.verify(run.toRpl())[0].verdict, code, own.view(0)];
    document.querySelector("#page").innerHTML = "<p>Done</p>";
  </script>`;
  writeFileSync(join(folder, "index.html"), page);
  cpSync(process.env.COUNTDOWN, join(folder, "countdown.wasm"));
  const types = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };
  const server = createServer(({ url }, answer) => {
    answer.setHeader("Content-Type", types[extname(url)]);
    answer.end(readFileSync(join(folder, basename(url))));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());

  const tab = await open(t, `http://127.0.0.1:${server.address().port}/index.html`);
  const expected = [playOut(reprise.record(header)).toJsonl(), "verified", "engine_fault"];
  assert.deepEqual(await tab.evaluate(() => window.result), [...expected, { stones: 10 }]);
});

test("a TypeScript program gets the types", () => {
  cpSync(new URL("consumer.ts", import.meta.url), join(project, "consumer.ts"));
  // The older resolution reads the package's `types`, and not its `exports`.
  for (const modules of ["--module nodenext", "--module es2022 --moduleResolution node10"]) {
    const flags = `--noEmit --strict ${modules} --target es2022 consumer.ts`.split(" ");
    const ran = spawnSync(join(ROOT, "node_modules/.bin/tsc"), flags, { cwd: project });
    assert.equal(ran.status, 0, `${ran.error ?? ran.stdout}`);
  }
});
