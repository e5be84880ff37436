// The effects of the latest command.

/** @import { Scene } from "reprise/scene.js" */
/** @typedef {"red" | "black"} Side */
/** @typedef {{ side: Side, piece: string, at: string, home?: string | null }} Piece */

/** The sides, indexed by seat. */
export const SIDES = /** @type {const} */ (["red", "black"]);

/**
 * @param {Scene} scene
 * @returns {any[]}
 */
export function latestEffects({ event }) {
  return event.effects.map((it) => it.effect);
}
