// Completes and checks a log's header before play starts.

import { bytesToHex, randomBytes } from "@noble/hashes/utils";
import { quote } from "../runtime/control.js";
import { canonical, utf8Length } from "../runtime/json.js";
import { RepriseError, checked } from "./error.js";

/** @import { Header } from "../client.js" */
/** @typedef {{name: string, version: number, players: number[], content: string}} Identity */

/** In the order of their numbers in a binary log. */
export const CUSTODIES = ["ticketed", "refereed"];

const KEYS =
  "reprise ruleset rules_version content seed players setup custody challenge nonce labels";

/** @param {unknown} text @param {number} least @param {number} most */
function isText(text, least, most) {
  if (typeof text !== "string" || !text.isWellFormed()) return false;
  return text.length >= least && utf8Length(text) <= most;
}

/** @param {unknown} text */
const isName = (text) => isText(text, 1, 256);

/** @param {boolean} isRight @param {string} rule */
function expect(isRight, rule) {
  if (!isRight) throw new RepriseError("bad_argument", rule);
}

/** @param {Header} header @param {number} seat */
export function checkSeat(header, seat) {
  if (!Number.isInteger(seat) || seat < 0 || seat >= header.players.length) {
    throw new RepriseError("unknown_player", `the run has no seat ${quote(seat)}`);
  }
}

/**
 * A browser may have an older client in its cache than the service has rules.
 * @param {any} given
 * @param {Identity} game
 */
function checkIdentity(given, game) {
  for (const [key, own, code] of [
    ["reprise", 1, "unknown_format"],
    ["ruleset", game.name, "unknown_ruleset"],
    ["rules_version", game.version, "unknown_version"],
    ["content", game.content, "unknown_content"],
  ]) {
    const wanted = key === "content" ? given[key]?.toLowerCase?.() : given[key];
    if (given[key] === undefined || wanted === own) continue;
    const advice = "Load the client that was built with the run's module";
    throw new RepriseError(
      `${code}`,
      `the run's ${key} is ${given[key]}, but this client's is ${own}. ${advice}`,
    );
  }
}

/**
 * @param {any} given
 * @param {Identity} game
 * @returns {Header}
 */
export function completeHeader(given, game) {
  expect(
    typeof given === "object" && given !== null,
    "record needs a header, such as {players: ['ann']}",
  );
  expect(!("header" in given), "record needs ticket.header, not the whole ticket");
  checkIdentity(given, game);
  for (const key of Object.keys(given))
    expect(KEYS.split(" ").includes(key), `a header has no ${key}`);

  const { players, setup = {}, seed = bytesToHex(randomBytes(32)) } = given;
  const labels = given.labels ?? {};
  expect(typeof seed === "string" && /^[0-9a-f]{64}$/i.test(seed), "seed must be 64 hex digits");
  expect(
    Array.isArray(players) && [...players].every(isName),
    "players must be names of 1 to 256 bytes",
  );
  const [fewest, most] = game.players;
  if (players.length < fewest || players.length > most) {
    throw new RepriseError("player_count", `${game.name} is for ${fewest} to ${most} players`);
  }
  const entries = Object.entries(labels);
  const areLabelsRight = entries.every(([key, value]) => isName(key) && isText(value, 0, 4096));
  expect(
    typeof labels === "object" && entries.length <= 64 && areLabelsRight,
    "labels must be at most 64 strings of up to 4,096 bytes, with keys of 1 to 256 bytes",
  );

  /** @type {Header} */
  const header = {
    reprise: 1,
    ruleset: game.name,
    rules_version: game.version,
    content: game.content,
    seed: seed.toLowerCase(),
    players: [...players],
    setup: JSON.parse(checked("bad_setup", () => canonical(setup, "setup"))),
  };
  if (given.custody) {
    expect(CUSTODIES.includes(given.custody), "custody must be ticketed or refereed");
    header.custody = given.custody;
  }
  for (const key of /** @type {const} */ (["challenge", "nonce"])) {
    if (given[key] === undefined || given[key] === null) continue;
    expect(isName(given[key]), `${key} must be a string of 1 to 256 bytes`);
    header[key] = given[key];
  }
  if (entries.length > 0) header.labels = Object.fromEntries(entries);
  return header;
}
