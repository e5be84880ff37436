// Checks the rules' default export, and describes it to the host.

import { quote } from "./control.js";
import { DEFAULT_TICK_RATE } from "./ticks.js";

const TURN_BASED = ["start", "actors", "apply", "outcome"];
const REAL_TIME = ["start", "tick", "outcome"];

/** The optional functions, each with its feature in the WIT world. */
const FEATURES = {
  legal: "legal",
  view: "view",
  scores: "scores",
  forfeit: "forfeit",
  bot: "bot",
  botSetup: "bot_setup",
  draw: "draw",
  ending: "ending",
  // The hashed state is already what this returns, so the host has nothing to ask.
  inspect: null,
};

/** How the first two lines of an `async` function look once esbuild has rewritten it. */
const ASYNC = /^.*(=>|\n\s*return) __async\d*\(/;

/** @param {any} value @param {number} least @param {number} most */
const isWhole = (value, least, most) => Number.isInteger(value) && value >= least && value <= most;

/**
 * Throws if the game has the wrong shape.
 * @param {any} game
 * @returns {{name: string, version: number, players: number[], summary?: string, features: string[],
 *   tick_rate?: number}}
 */
export function describe(game) {
  if (typeof game !== "object" || game === null) {
    throw new TypeError("the rules need `export default { name, version, players, start, … }`");
  }
  /** @type {(key: string, isRight: boolean, rule: string) => void} */
  const expect = (key, isRight, rule) => {
    if (!isRight) throw new TypeError(`the game's ${key} must be ${rule}, not ${quote(game[key])}`);
  };
  const { name, version, players, summary } = game;
  expect(
    "name",
    typeof name === "string" && /^[a-z0-9][a-z0-9_-]{0,63}$/.test(name),
    "1 to 64 small letters, digits, - or _, beginning with a letter or a digit",
  );
  expect("version", isWhole(version, 1, 2 ** 32 - 1), "a whole number from 1");
  const isPair = Array.isArray(players) && players.length === 2;
  expect(
    "players",
    isPair && isWhole(players[0], 1, 16) && isWhole(players[1], players[0], 16),
    "the fewest and the most, from 1 to 16, such as [1, 2]",
  );
  expect("summary", summary === undefined || typeof summary === "string", "a string");

  // A turn-based game may have a helper of its own that is called `tick`.
  const isRealTime = game.apply === undefined && (game.tick ?? game.inputs) !== undefined;
  const { tickRate = DEFAULT_TICK_RATE } = game;
  if (isRealTime) {
    expect("tickRate", isWhole(tickRate, 1, 240), "a whole number from 1 to 240");
    for (const key of ["actors", "legal"]) {
      expect(key, game[key] === undefined, "left out, since the game has tick");
    }
  }

  const required = isRealTime ? REAL_TIME : TURN_BASED;
  const optional = Object.entries(FEATURES).filter(([key]) => game[key] !== undefined);
  for (const key of [...required, ...optional.map(([key]) => key)]) {
    expect(key, typeof game[key] === "function", "a function");
    if (ASYNC.test(String(game[key])) || game[key][Symbol.toStringTag] === "GeneratorFunction") {
      throw new TypeError(`the game's ${key} must not be async or a generator`);
    }
  }
  const features = optional.flatMap(([, feature]) => feature ?? []);
  const description = { name, version, players: [...players], summary, features };
  if (!isRealTime) return description;
  // Without a bot of its own, the game is played with random inputs.
  if (!features.includes("bot")) features.push("bot");
  return { ...description, tick_rate: tickRate };
}
