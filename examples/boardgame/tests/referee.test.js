// Crazy Eights, refereed over HTTP. REPRISE is the path of the `reprise` binary.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";
import { choose, pile, search } from "./cards.js";

const KEY = "the-key-of-this-test's-backend";
const SEATS = [0, 1];
const read = (path) => readFile(new URL(`../${path}`, import.meta.url));
let journal, service, url;

before(async () => {
  journal = await mkdtemp(join(tmpdir(), "crazy-eights-"));
  const flags = ["serve", "--listen", "127.0.0.1:0", "--json", "--journal", journal];
  // The last move takes this game's engine more than the default fuel.
  flags.push("--event-fuel", `${20e9}`);
  const options = {
    env: { ...process.env, REPRISE_TOKEN: KEY },
    stdio: ["ignore", "pipe", "ignore"],
  };
  service = spawn(process.env.REPRISE ?? "reprise", flags, options);
  const [line] = await once(createInterface(service.stdout), "line");
  url = JSON.parse(line).url;
});

after(async () => {
  if (service.kill()) await once(service, "exit");
  await rm(journal, { recursive: true });
});

async function send(token, path, body) {
  const response = await fetch(url + path, {
    method: body === undefined ? "GET" : "POST",
    headers: { Authorization: `Bearer ${token}` },
    body: body instanceof Uint8Array ? body : JSON.stringify(body),
  });
  return { isOk: response.ok, text: await response.text() };
}

async function backend(path, body) {
  const { isOk, text } = await send(KEY, path, body);
  assert.ok(isOk, `${path}: ${text}`);
  return JSON.parse(text);
}

/** Opens a run. `answers` gets all that the service then says to either player's token. */
async function open(file, ruleset) {
  await backend("/v1/games", await read(file));
  const terms = { ruleset, custody: "refereed", players: ["ann", "bob"] };
  const { run, tokens } = await backend("/v1/runs", terms);
  const answers = [];
  async function ask(seat, path, body) {
    const { text } = await send(tokens[seat], path, body);
    answers.push({ seat, path, text });
    return /^[[{]/.test(text) ? JSON.parse(text) : text;
  }
  return { run, path: `/v1/runs/${run}`, answers, ask };
}

/** Every GET route of the service's own description, and then ways to ask for another's view. */
async function tryEveryRoute({ run, path, ask }, seat, ruleset) {
  for (const [route, { get }] of Object.entries((await backend("/openapi.json")).paths)) {
    // The page and the description are the same for everyone, and for every run.
    if (!get || route === "/" || route === "/openapi.json") continue;
    const name = route.startsWith("/v1/players") ? "bob" : ruleset;
    await ask(
      seat,
      route
        .replace("{id}", run)
        .replace("{name}", name)
        .replace(/\{\w+\}/, "1"),
    );
  }
  const other = 1 - seat;
  for (const query of ["state?at=0", `state?as=${other}`, `replay?as=${other}`]) {
    await ask(seat, `${path}/${query}`);
  }
}

/** Sends what must be refused, and returns the codes. */
async function tryCheats({ run, path, ask }, seat, head, honest) {
  const cheats = [
    [1 - seat, { head, command: honest }],
    [seat, { head, command: { move: "constructor" } }],
    [seat, { head, command: { event: "endGame", args: [{ winner: `${seat}` }] } }],
    [seat, { head, command: "win" }],
    [seat, { head: run, command: { move: "takeCard" } }],
  ];
  const codes = [];
  for (const [by, body] of cheats) codes.push((await ask(by, `${path}/events`, body)).code);
  return codes;
}

test("no answer to a player holds a hidden card or a seed", async (t) => {
  const match = await open("dist/game.wasm", "crazy-eights");
  const { path, ask, answers } = match;
  const views = [];
  for (const seat of SEATS) views.push((await ask(seat, `${path}/state`)).state);
  let seat = 0;
  let turn;
  let events = 0;
  do {
    const { head, state } = await ask(seat, `${path}/state`);
    views[seat] = state;
    const command = choose(views, seat);
    if (events === 3) {
      const refused = ["out_of_turn", "unavailable_move", "unavailable_event", "not_a_move"];
      assert.deepEqual(await tryCheats(match, seat, head, command), [...refused, "stale_head"]);
      for (const each of SEATS) await tryEveryRoute(match, each, "crazy-eights");
    }
    turn = await ask(seat, `${path}/events`, { head, command });
    assert.ok(turn.state && ++events < 200, JSON.stringify(turn));
    views[seat] = turn.state;
    [seat] = turn.waiting_for;
  } while (seat !== undefined);
  t.diagnostic(`${events} events, and ${answers.length} answers`);

  assert.deepEqual([turn.outcome.gameover, turn.scores], [{ winner: "0" }, [1, 0]]);

  // Now that the run has ended, the backend may see the seed and the whole state.
  const { seed } = JSON.parse((await send(KEY, `${path}/log`)).text.split("\n")[0]);
  const dealt = (await backend(`${path}/state?at=0`)).state;
  const eventSeed = /"\d{9,}-\d{9,}"/;
  assert.match(JSON.stringify(dealt.plugins.random), eventSeed);

  let states = 0;
  for (const { seat, path, text } of answers) {
    const found = search(text, seat);
    assert.deepEqual(found.leaks, [], `${path} for seat ${seat}`);
    assert.ok(!text.includes(seed) && !eventSeed.test(text) && !text.includes("prngstate"), path);
    states += found.states;
  }
  // Two views in each turn, and in each player's replay one for each event so far.
  assert.ok(states >= 2 * events + 2 * 4, `only ${states} states were searched`);

  const hand = (G) => pile(G, "hand", 0).entities.map(({ rule }) => `${rule.value} ${rule.suit}`);
  assert.deepEqual(hand(JSON.parse(answers[0].text).state.G), hand(dealt.G));
});

test("without its playerView, the game leaks the stock and the other hand", async () => {
  const { path, ask, answers } = await open("dist/open-cards/game.wasm", "open-cards");
  await ask(0, `${path}/state`);
  await ask(0, `${path}/replay`);
  for (const { text } of answers) {
    assert.deepEqual(new Set(search(text, 0).leaks), new Set(["stock", "hand 1"]));
  }
});

test("the adapter has at most 60 lines", async () => {
  assert.ok(`${await read("rules.js")}`.trimEnd().split("\n").length <= 60);
});
