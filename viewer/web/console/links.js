// The addresses of the console's screens, such as `#screen=player&name=ann`, and links to them.

import { address } from "../address.js";
import { h } from "../dom.js";
import { queryOf } from "../service/api.js";
import { printable } from "../words.js";

/** @import { Fields } from "../service/api.js" */

/** What the service gives in place of an erased player's name. */
export const ERASED = "(erased)";

/**
 * @param {string} screen
 * @param {Fields} [fields]
 */
export function linkTo(screen, fields) {
  return `#${queryOf({ screen: screen === "runs" ? "" : screen, ...fields })}`;
}

/**
 * The current address with some fields changed. An empty value removes its field.
 * @param {Fields} fields
 */
export function linkWith(fields) {
  return `#${queryOf({ ...Object.fromEntries(address()), ...fields })}`;
}

/** @param {string} player */
export function playerName(player) {
  return h("bdi", { class: player === ERASED && "erased" }, printable(player));
}

/** @param {string} player */
export function playerLink(player) {
  if (player === ERASED) return playerName(player);
  return h("a", { href: linkTo("player", { name: player }) }, playerName(player));
}

/** @param {string} run */
export function runLink(run) {
  return h("a", { href: linkTo("run", { id: run }) }, h("code", null, run.slice(0, 12)));
}

/** @param {string} id */
export function challengeLink(id) {
  return h("a", { href: linkTo("challenge", { id }) }, printable(id));
}
