// Runs an unchanged boardgame.io game on boardgame.io's own reducer, in the place of its server.

// Node cannot import "boardgame.io/internal", because that is a folder.
// @ts-expect-error The file that it stands for has no types beside it.
import * as untyped from "boardgame.io/dist/cjs/internal.js";

/** @import { Ctx, State } from "boardgame.io" */
/** @import { Context } from "./index.js" */
/** @import { Command } from "./boardgame.js" */

/** @type {typeof import("boardgame.io/dist/types/packages/internal.js")} */
const { CreateGameReducer, InitializeGame, ProcessGameConfig, getFilterPlayerView } = untyped;

/** The argument of any other event would let a player choose who plays next. */
const EVENTS_WITH_ARGUMENTS = ["setStage", "setPhase", "setActivePlayers", "endGame"];

/** @type {typeof import("./boardgame.js").fromBoardgame} */
export function fromBoardgame(definition, options) {
  const players = options?.players ?? [definition.minPlayers, definition.maxPlayers];
  const [fewest, most] = players;
  if (fewest === undefined || most === undefined) {
    throw new TypeError(
      "the game lacks minPlayers or maxPlayers, so give fromBoardgame `players: [fewest, most]`",
    );
  }
  // An undo would let a player look at a card and then take the move back.
  const game = ProcessGameConfig({ ...definition, disableUndo: true });
  const reducer = CreateGameReducer({ game });
  const filter = getFilterPlayerView(game);
  const events = options.events ?? defaultEvents(game);
  const scores = options.scores === undefined ? defaultScores : options.scores;
  for (const event of events) {
    if (!game.flow.enabledEventNames.includes(event)) {
      throw new TypeError(`\`events\` lists "${event}", which the game turns off or does not have`);
    }
  }

  /**
   * Why the player may not send this, whatever its arguments. The reason depends only on `ctx`,
   * which every player sees.
   * @param {Ctx} ctx
   * @param {Command} command
   * @param {string} playerID
   * @returns {[code: string, message: string] | undefined}
   */
  function unavailable(ctx, command, playerID) {
    if ("move" in command) {
      // `getMove` alone also finds what every object inherits, such as "constructor".
      const isMove = game.moveNames.includes(command.move);
      if (isMove && game.flow.getMove(ctx, command.move, playerID)) return undefined;
      return ["unavailable_move", "you have no such move in this phase and stage"];
    }
    if (!events.includes(command.event)) {
      return ["unavailable_event", "players may not send that event"];
    }
    if (command.args?.length && !EVENTS_WITH_ARGUMENTS.includes(command.event)) {
      return ["unavailable_event", "players may not give that event an argument"];
    }
    return undefined;
  }

  /** @type {ReturnType<typeof import("./boardgame.js").fromBoardgame>} */
  const rules = {
    name: options.name ?? definition.name ?? "",
    version: options.version,
    players: [fewest, most],

    start(setup, { players: numPlayers, refuse }) {
      // Reprise has `{}` for a setup that is left out, where boardgame.io has `undefined`.
      const setupData = JSON.stringify(setup) === "{}" ? undefined : setup;
      const problem = game.validateSetupData?.(setupData, numPlayers);
      if (problem !== undefined) refuse("invalid_setup", `${problem}`);
      const seeded = { ...game, seed: freshSeed() };
      return { ...InitializeGame({ game: seeded, numPlayers, setupData }), deltalog: [] };
    },

    // Reprise refuses a command of anyone else before it calls `apply`.
    actors({ G, ctx }) {
      const seats = Array.from({ length: ctx.numPlayers }, (_, seat) => seat);
      return seats.filter((seat) => game.flow.isPlayerActive(G, ctx, `${seat}`));
    },

    apply(state, command, { by, refuse }) {
      if (!isCommand(command)) {
        refuse("not_a_move", 'a command is {"move": NAME, "args": [...]} or {"event": NAME}');
      }
      const playerID = `${by}`;
      const reason = unavailable(state.ctx, command, playerID);
      if (reason) refuse(...reason);

      const plugins = { ...state.plugins, random: { data: { seed: freshSeed() } } };
      const { transients, ...next } = reducer({ ...state, plugins }, toAction(command, playerID));
      if (transients?.error) reject(transients.error, refuse);
      Object.assign(state, next, { deltalog: [] });
    },

    outcome({ ctx }) {
      if (ctx.gameover === undefined) return null;
      return { gameover: ctx.gameover, ...(scores && { scores: scores(ctx.gameover, ctx) }) };
    },

    view(state, player) {
      const { args } = filter(`${player}`, { type: "update", args: ["", state] });
      const { G, ctx, plugins } = /** @type {State} */ (args[1]);
      return { G, ctx, plugins };
    },
  };

  if (scores) rules.scores = (outcome) => outcome.scores ?? [];
  const enumerate = game.ai?.enumerate;
  if (enumerate) {
    rules.legal = ({ G, ctx }, by) =>
      enumerate(G, ctx, `${by}`)
        .map(toCommand)
        .filter((command) => !unavailable(ctx, command, `${by}`));
  }
  return rules;
}

/**
 * boardgame.io lets a client send every event that the game does not turn off. Most games leave
 * them on, so any player could send `endGame` and name a winner.
 * @param {ReturnType<typeof ProcessGameConfig>} game
 */
function defaultEvents(game) {
  const chosen = /** @type {Record<string, boolean>} */ (game.events ?? {});
  return game.flow.enabledEventNames.filter(
    (name) => name === "endTurn" || name === "endStage" || (chosen[name] && name !== "endGame"),
  );
}

/**
 * @param {any} gameover
 * @param {Ctx} ctx
 */
function defaultScores(gameover, ctx) {
  const ids = Array.from({ length: ctx.numPlayers }, (_, seat) => `${seat}`);
  const named = gameover?.draw ? [] : (gameover?.winner ?? gameover?.winners);
  const winners = [named].flat().map(String);
  if (!winners.every((winner) => ids.includes(winner))) {
    throw new TypeError(
      "the gameover has neither `draw` nor a player's ID as its `winner`, so give fromBoardgame " +
        "a function as `scores`, or `scores: null`",
    );
  }
  return ids.map((id) => (winners.includes(id) ? 1 : 0));
}

/**
 * 106 random bits, for a generator that has a state of 96. That generator can be predicted from
 * its output, so each event gets a seed of its own.
 */
function freshSeed() {
  return [Math.random(), Math.random()].map((fraction) => fraction * 2 ** 53).join("-");
}

/**
 * @param {any} value
 * @returns {boolean}
 */
function isCommand(value) {
  if (typeof value !== "object" || value === null) return false;
  const { args = [], ...rest } = value;
  const hasOneName =
    Object.keys(rest).length === 1 && typeof (rest.move ?? rest.event) === "string";
  return hasOneName && Array.isArray(args);
}

/**
 * @param {Command} command
 * @param {string} playerID
 * @returns {any}
 */
function toAction(command, playerID) {
  const args = command.args ?? [];
  return "move" in command
    ? { type: "MAKE_MOVE", payload: { type: command.move, args, playerID } }
    : { type: "GAME_EVENT", payload: { type: command.event, args, playerID } };
}

/**
 * @param {any} entry What `ai.enumerate` lists: a command, or an action of the reducer.
 * @returns {Command}
 */
function toCommand(entry) {
  const given = entry.payload ? entry.payload.args : entry.args;
  // The reducer takes anything but an array as the only argument.
  const args = given === undefined ? [] : [given].flat();
  const isMove = entry.payload ? entry.type === "MAKE_MOVE" : "move" in entry;
  const name = entry.payload?.type ?? entry.move ?? entry.event;
  return { ...(isMove ? { move: name } : { event: name }), ...(args.length > 0 && { args }) };
}

/**
 * A plugin's message is left out of a refusal, because it may mention hidden state.
 * @param {{type: string, payload?: any}} error
 * @param {Context["refuse"]} refuse
 */
function reject({ type, payload }, refuse) {
  if (type === "action/invalid_move") refuse("invalid_move", "the game does not allow that move");
  // The events plugin objects only when the game calls an event from the wrong hook.
  if (type === "action/plugin_invalid" && payload.plugin !== "events") {
    refuse("invalid_move", `the plugin ${payload.plugin} does not allow that move`);
  }
  throw new Error(`boardgame.io reports ${type}${payload ? `: ${payload.message}` : ""}`);
}
