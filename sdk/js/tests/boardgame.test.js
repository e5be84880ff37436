// The adapter against boardgame.io's own server, which is called the Master. Both run natively.

import assert from "node:assert/strict";
import { mock, test } from "node:test";
import { INVALID_MOVE, PlayerView } from "boardgame.io/dist/cjs/core.js";
import { createMatch, getFilterPlayerView } from "boardgame.io/dist/cjs/internal.js";
import { Master } from "boardgame.io/dist/cjs/master.js";
import { PluginPlayer } from "boardgame.io/dist/cjs/plugins.js";
import { fromBoardgame } from "../src/boardgame.js";

// boardgame.io logs each action that it rejects.
mock.method(console, "error", () => {});
mock.method(console, "log", () => {});

let lehmer = 1;
mock.method(Math, "random", () => (lehmer = (lehmer * 48271) % 2147483647) / 2147483647);
const pick = (items) => items[Math.floor(Math.random() * items.length)];
const asJson = (value) => JSON.parse(JSON.stringify(value));

/** Its plugin objects to a total of 13, in words that give away a secret. */
const unlucky = {
  name: "unlucky",
  isInvalid: ({ G }) => G.total === 13 && `the secret is ${G.secret.word}`,
};

const add = ({ G, random }) => void (G.total += random.D4());

const busyGame = () => ({
  name: "busy",
  minPlayers: 2,
  maxPlayers: 4,
  seed: "fixed",
  events: { endStage: false, endPhase: true },
  plugins: [
    unlucky,
    PluginPlayer({
      setup: () => ({ rolls: [] }),
      playerView: (players, id) => ({ [id]: players[id] }),
    }),
  ],
  playerView: PlayerView.STRIP_SECRETS,
  validateSetupData: (data) => (data && !(data.goal > 0) ? "the goal must be above 0" : undefined),
  setup: ({ ctx, random }, data = { goal: 25 }) => ({
    goal: data.goal,
    total: 0,
    secret: { word: "swordfish", deck: random.Shuffle([1, 2, 3, 4, 5, 6]) },
    players: Object.fromEntries(ctx.playOrder.map((id) => [id, { bid: null }])),
  }),
  moves: { global: add },
  phases: {
    bidding: {
      start: true,
      next: "rolling",
      turn: {
        activePlayers: { all: "bid", maxMoves: 1 },
        stages: {
          bid: {
            moves: {
              bid({ G, playerID }, amount) {
                if (amount !== 1 && amount !== 2) return INVALID_MOVE;
                G.players[playerID].bid = amount;
              },
            },
          },
        },
      },
      endIf: ({ G }) => Object.values(G.players).every(({ bid }) => bid),
    },
    rolling: {
      moves: {
        roll: {
          client: false,
          move({ G, random, player }) {
            const roll = random.D6();
            player.set({ rolls: [...player.get().rolls, roll] });
            G.total += roll;
          },
        },
        ask: ({ events }) => events.setActivePlayers({ others: "answer", maxMoves: 1 }),
      },
      turn: {
        minMoves: 1,
        maxMoves: 3,
        stages: { answer: { moves: { answer: add } } },
      },
    },
  },
  endIf: ({ G, ctx }) => G.total >= G.goal && { winner: ctx.currentPlayer },
});

class Refusal extends Error {}

function refuse(code, message) {
  throw Object.assign(new Refusal(message), { code });
}

function start(game, options = {}, { setup = {}, players = 2 } = {}) {
  const rules = fromBoardgame(game, { name: "test", version: 1, players: [1, 4], ...options });
  const run = { rules, state: rules.start(setup, { players, refuse }) };
  /** Returns the refusal, if any. As in Reprise, that leaves the state as it was. */
  run.play = (by, command) => {
    if (!rules.actors(run.state).includes(by)) return { code: "out_of_turn" };
    const copy = structuredClone(run.state);
    try {
      rules.apply(copy, command, { by, refuse });
    } catch (error) {
      if (error instanceof Refusal) return error;
      throw error;
    }
    run.state = copy;
  };
  return run;
}

function startMaster(game, numPlayers) {
  const match = { state: createMatch({ game, numPlayers }).initialState };
  const storage = {
    type: () => 0,
    fetch: () => ({ state: structuredClone(match.state) }),
    setState: (id, state) => (match.state = state),
  };
  const master = new Master(game, storage, { send() {}, sendAll() {} });
  const filter = getFilterPlayerView(master.game);
  return {
    async play(seat, { move, event, args = [] }, seed) {
      const before = match.state;
      const playerID = `${seat}`;
      match.state = { ...before, plugins: { ...before.plugins, random: { data: { seed } } } };
      const type = move ? "MAKE_MOVE" : "GAME_EVENT";
      const action = { type, payload: { type: move ?? event, args, playerID } };
      await master.onUpdate(action, before._stateID, "match", playerID);
      const isAccepted = match.state._stateID > before._stateID;
      if (!isAccepted) match.state = before;
      return isAccepted;
    },
    view(seat) {
      const { G, ctx, plugins } = filter(`${seat}`, { type: "update", args: ["", match.state] })
        .args[1];
      return { G, ctx, plugins };
    },
    match,
  };
}

const COMMANDS = [
  ...["roll", "roll", "ask", "answer", "global", "unknown"].map((move) => ({ move })),
  ...[1, 2, 3].map((amount) => ({ move: "bid", args: [amount] })),
  { event: "endTurn" },
];

/** The seed that the adapter will make from the next random numbers. */
function nextSeed() {
  const saved = lehmer;
  const { seed } = start({}).state.plugins.random.data;
  lehmer = saved;
  return seed;
}

test("random commands are accepted, refused and shown as by boardgame.io's Master", async () => {
  const seen = new Set();
  for (let round = 0; round < 30; round++) {
    const players = 2 + (round % 3);
    const master = startMaster({ ...busyGame(), seed: nextSeed() }, players);
    const run = start(busyGame(), {}, { players });
    for (let step = 0; step < 500 && !run.rules.outcome(run.state); step++) {
      const by = Math.floor(Math.random() * players);
      const command = step % 40 === 39 ? { event: "endPhase" } : pick(COMMANDS);
      const isAccepted = await master.play(by, command, nextSeed());
      const refusal = run.play(by, command);
      const where = `round ${round}, step ${step}`;
      assert.equal(refusal === undefined, isAccepted, where);
      assert.deepEqual(run.state.G, master.match.state.G, where);
      assert.deepEqual(asJson(run.rules.view(run.state, by)), asJson(master.view(by)), where);
      seen.add(refusal?.code ?? command.move ?? command.event);
    }
    assert.deepEqual(run.rules.outcome(run.state).gameover, master.match.state.ctx.gameover);
  }
  const accepted = ["answer", "ask", "bid", "endPhase", "endTurn", "global", "roll"];
  const refused = ["invalid_move", "out_of_turn", "unavailable_move"];
  assert.deepEqual(seen, new Set([...accepted, ...refused]));
});

test("a view has no secret, seed, history or other player's plugin data", () => {
  const run = start(busyGame());
  run.play(0, { move: "bid", args: [1] });
  const view = asJson(run.rules.view(run.state, 1));
  assert.deepEqual(Object.keys(view), ["G", "ctx", "plugins"]);
  assert.deepEqual(view.G, { goal: 25, total: 0, players: { 1: { bid: null } } });
  assert.deepEqual(view.plugins.player.data, { players: { 1: { rolls: [] } } });
  assert.deepEqual(view.plugins.random, {});
});

test("the game's own seed is ignored", () => {
  const decks = Array.from({ length: 5 }, () => `${start(busyGame()).state.G.secret.deck}`);
  assert.ok(new Set(decks).size > 1);
});

test("a plugin's refusal does not repeat the plugin's words", () => {
  const setup = () => ({ total: 12, secret: { word: "swordfish" } });
  const run = start({ setup, moves: { count: ({ G }) => void G.total++ }, plugins: [unlucky] });
  const { code, message } = run.play(0, { move: "count" });
  assert.deepEqual(
    [code, message],
    ["invalid_move", "the plugin unlucky does not allow that move"],
  );
});

test("setup data is validated and passed on", () => {
  assert.equal(start(busyGame(), {}, { setup: { goal: 7 } }).state.G.goal, 7);
  const refusal = { code: "invalid_setup", message: "the goal must be above 0" };
  assert.throws(() => start(busyGame(), {}, { setup: { goal: -1 } }), refusal);
});

test("what is not a command, or only an inherited name, is refused", () => {
  const run = start({ moves: { go() {} } });
  const malformed = [null, "go", [], {}, { move: 1 }, { move: "go", args: 1 }];
  malformed.push({ move: "go", event: "endTurn" }, { move: "go", playerID: "1" });
  for (const command of malformed) assert.equal(run.play(0, command).code, "not_a_move");
  for (const name of ["constructor", "__proto__", "toString"]) {
    assert.equal(run.play(0, { move: name }).code, "unavailable_move");
    assert.equal(run.play(0, { event: name }).code, "unavailable_event");
  }
});

test("players may send only the events that were allowed", () => {
  const isAllowed = (events, options, event, ...args) =>
    start({ events }, options).play(0, { event, args }) === undefined;
  assert.ok(isAllowed({}, {}, "endTurn"));
  assert.ok(!isAllowed({}, {}, "endTurn", { next: "0" }));
  assert.ok(!isAllowed({ endTurn: false }, {}, "endTurn"));
  assert.ok(!isAllowed({}, { events: [] }, "endTurn"));
  assert.ok(!isAllowed({}, {}, "setActivePlayers", ["0"]));
  assert.ok(isAllowed({ setActivePlayers: true }, {}, "setActivePlayers", ["0"]));
  assert.ok(!isAllowed({ endGame: true }, {}, "endGame", { winner: "0" }));
  assert.ok(isAllowed({}, { events: ["endGame"] }, "endGame", { winner: "0" }));
  assert.throws(() => start({}, { events: ["endturn"] }), /"endturn"/);
});

test("the game's bugs are errors, and not refusals", () => {
  const run = start({
    moves: { crash: ({ G }) => G.no.such, end: ({ events }) => events.endTurn() },
    turn: { onEnd: ({ events }) => events.endTurn() },
  });
  assert.throws(() => run.play(0, { move: "crash" }), TypeError);
  assert.throws(() => run.play(0, { move: "end" }), /disallowed in `onEnd` hooks/);
});

test("every form of ai.enumerate becomes a command, if it is available", () => {
  const enumerate = () => [
    { move: "go", args: [[1, 2]] },
    { move: "go", args: 3 },
    { type: "MAKE_MOVE", payload: { type: "go", args: [4], playerID: "0" } },
    { type: "GAME_EVENT", payload: { type: "endTurn", playerID: "0" } },
    { move: "missing" },
    { event: "endGame" },
  ];
  const run = start({ moves: { go() {} }, ai: { enumerate } });
  assert.deepEqual(run.rules.legal(run.state, 0), [
    { move: "go", args: [[1, 2]] },
    { move: "go", args: [3] },
    { move: "go", args: [4] },
    { event: "endTurn" },
  ]);
  assert.equal(start({}).rules.legal, undefined);
});

test("scores come from the gameover", () => {
  const scores = (gameover, options) => {
    const { rules, state } = start({ endIf: () => gameover }, options, { players: 3 });
    return rules.scores?.(rules.outcome(state));
  };
  assert.deepEqual(scores({ winner: "1" }), [0, 1, 0]);
  assert.deepEqual(scores({ winner: 0 }), [1, 0, 0]);
  assert.deepEqual(scores({ winners: ["0", "2"] }), [1, 0, 1]);
  assert.deepEqual(scores({ draw: true }), [0, 0, 0]);
  assert.deepEqual(scores({ points: [3, 2, 1] }, { scores: ({ points }) => points }), [3, 2, 1]);
  assert.equal(scores(true, { scores: null }), undefined);
  assert.throws(() => scores({ winner: "white" }), /give fromBoardgame a function/);
  assert.throws(() => scores(true), /give fromBoardgame a function/);
});

test("a game that does not say how many play is an error", () => {
  assert.deepEqual(fromBoardgame(busyGame(), { version: 1 }).players, [2, 4]);
  assert.throws(() => fromBoardgame({}, { version: 1 }), /players: \[fewest, most\]/);
});
