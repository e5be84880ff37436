// Real-time runs. What the page works out in the browser is compared with `reprise state`, which
// plays the module in the sandbox. `.ci/sdk-js` and `.ci/sdk-rust` must have run before.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";
import * as it from "./harness.js";

const COMETS = resolve(process.env.COMETS ?? join(it.ROOT, "target/sdk-rust/comets.wasm"));

/** Builds a game of two seats in which every tick's inputs and random number leave a trace. */
function buildDrift(version) {
  const source = join(it.folder, `drift-${version}.js`);
  const module = join(it.folder, `drift-${version}`, "game.wasm");
  writeFileSync(
    source,
    `export default {
      name: "drift",
      version: ${version},
      players: [2, 2],
      inputs: { push: "button", x: [0, 799] },
      start: ({ ticks }) => ({ left: ticks, places: [0, 0] }),
      tick(state, inputs) {
        state.left--;
        inputs.forEach(({ push, x }, seat) => {
          state.places[seat] += ${version} * Math.sin(x) + (push ? Math.random() : 0);
        });
      },
      outcome: (state) => (state.left > 0 ? null : "over"),
      view: (state, seat) => ({ left: state.left, place: state.places[seat] }),
    };`,
  );
  execFileSync("node", [join(it.ROOT, "sdk/js/src/cli.js"), "build", source, "--out", module]);
  return module;
}

/** A run of the bot, and the commands of `reprise` for it. */
function botRun(module, name, setup) {
  const game = ["--game", module];
  const logs = join(it.folder, `${name}-${Object.values(setup)}`);
  it.reprise(["simulate", name, ...game, "--setup", JSON.stringify(setup), "--out", logs]);
  const log = join(logs, readdirSync(logs)[0]);
  return {
    log,
    state: (at) => JSON.parse(it.reprise(["state", log, ...game, "--at", at, "--json"])).state,
    lines: () =>
      it
        .reprise(["export", log, ...game])
        .trim()
        .split("\n")
        .map(JSON.parse),
    view(file = log) {
      it.reprise(["view", file, ...game, "--out", `${file}.html`]);
      return `${file}.html`;
    },
  };
}

/** Waits until the page has the view of its moment, and the frame has drawn it. */
function settled(page) {
  return page.waitForSelector("[aria-busy=true]", { state: "detached" });
}

/** A number in the JSON tree that the page or a frame shows. */
async function numberAt(tree, path) {
  return Number(await tree.locator(`[data-path="${path}"] .value`).textContent());
}

async function assertDrift(page, run, at, seat = 0) {
  assert.equal(await it.momentOf(page), at);
  await settled(page);
  const { left, places } = run.state(at);
  const frame = page.frameLocator("iframe");
  const shown = [await numberAt(frame, "/left"), await numberAt(frame, "/place")];
  assert.deepEqual(shown, [left, places[seat]], at);
}

const DRIFT = buildDrift(1);
// It is long enough for the page to park runs, and ends inside a stretch.
const drift = botRun(DRIFT, "drift", { ticks: 8000 });

test("a JavaScript game's page shows any tick, to any seat", async (t) => {
  const page = await it.open(t, drift.view());
  await page.waitForSelector("[data-verdict=verified]");
  await assertDrift(page, drift, "t0");
  for (const at of ["t7999", "t7201", "t3601", "t3600", "t7300", "t121", "t120", "t1"]) {
    await it.go(page, at);
    await assertDrift(page, drift, at);
  }
  for (const [key, at] of [
    ["ArrowRight", "t2"],
    ["Shift+ArrowRight", "t120"],
    ["Shift+ArrowRight", "t240"],
    ["ArrowLeft", "t239"],
    ["Shift+ArrowLeft", "t120"],
    ["End", "t8000"],
    ["ArrowRight", "t8000"],
    ["Home", "t0"],
    ["ArrowLeft", "t0"],
  ]) {
    await page.keyboard.press(key);
    assert.equal(await it.momentOf(page), at, key);
  }
  await page.getByLabel("Moment", { exact: true }).fill("5000");
  await page.getByLabel("Seat").selectOption("1");
  await assertDrift(page, drift, "t5000", 1);
  await page.waitForURL(/at=t5000/);
  assert.equal(await page.locator("[data-notice]").count(), 0);
});

test("playing follows the clock, at the chosen speed", async (t) => {
  const page = await it.open(t, drift.view());
  await settled(page);
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  const assertNear = async (expected, slack) => {
    const tick = Number((await it.momentOf(page)).slice(1));
    assert.ok(Math.abs(tick - expected) <= slack, `tick ${tick}, and not ${expected}`);
  };
  await page.keyboard.press(" ");
  await page.clock.runFor(1000);
  await assertNear(60, 2);
  await page.keyboard.press("-");
  await page.clock.runFor(1000);
  await assertNear(90, 2);

  await page.getByLabel("Speed").selectOption("32");
  await page.clock.resume();
  await page.waitForSelector('[data-moment="t8000"]');
  await page.getByRole("button", { name: "Play" }).waitFor();
  await assertDrift(page, drift, "t8000");
});

test("a failing log opens at its failing stretch", async (t) => {
  for (const [command, verdict, at] of [
    [{ inputs: [{}, {}], ticks: 120 }, "diverged", "t600"],
    [{ inputs: [{ x: [800] }, {}], ticks: 120 }, "illegal_command", "t480"],
  ]) {
    const lines = drift.lines();
    lines[5].command = command;
    delete lines.at(-1).head;
    const file = join(it.folder, `${verdict}.jsonl`);
    writeFileSync(file, lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
    const page = await it.open(t, drift.view(file));
    await page.waitForSelector(`[data-verdict=${verdict}]`);
    assert.equal(await it.momentOf(page), at);
    assert.equal(await page.textContent(".fault[aria-current=true] .number"), "5");
    await it.go(page, "t479");
    await assertDrift(page, drift, "t479");
  }
});

test("a Rust game's page runs its WebAssembly, and paints its picture", async (t) => {
  const run = botRun(COMETS, "comets-rust", { seconds: 130, shields: 1000 });
  const page = await it.open(t, run.view());
  await page.getByRole("button", { name: "State" }).click();
  for (const at of ["t7800", "t3601", "t7201", "t1", "t4000"]) {
    await it.go(page, at);
    await settled(page);
    const { tick, ship, star } = run.state(at);
    const shown = ["/tick", "/ship/x", "/star/y"].map((path) => numberAt(page, path));
    assert.deepEqual(await Promise.all(shown), [tick, ship.x, star.y]);
  }
  await page.frameLocator("iframe").locator("canvas").waitFor();
  assert.equal(await page.locator("[data-notice]").count(), 0);
  await it.assertFits(page);
  await it.screenshot(page, "real-time");
});

test("the service's page", async (t) => {
  const { url, key, call } = await it.serve(t, "--game", DRIFT);
  const { run } = await call("/v1/submissions", readFileSync(drift.log));
  await call("/v1/games", readFileSync(buildDrift(2)));

  await t.test("plays a run by its own version of the rules", async (t) => {
    const page = await it.open(t, `${url}/#token=${key}&run=${run}&at=t1234`, { ready: ".replay" });
    await assertDrift(page, drift, "t1234");
  });

  await t.test("gives a seat keyframes, and never the seed", async (t) => {
    const [{ seed }] = drift.lines();
    assert.ok(JSON.stringify(await call(`/v1/runs/${run}/replay`)).includes(seed));
    assert.ok(!JSON.stringify(await call(`/v1/runs/${run}/replay?as=1`)).includes(seed));

    const address = `${url}/#token=${key}&run=${run}&as=1&at=t1234`;
    const page = await it.open(t, address, { ready: ".replay" });
    assert.match(await page.textContent("[data-notice=keyframes]"), /every 2 seconds/);
    await assertDrift(page, drift, "t1200", 1);
    await page.keyboard.press("ArrowRight");
    await assertDrift(page, drift, "t1320", 1);
  });
});
