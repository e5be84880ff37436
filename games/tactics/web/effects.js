// The effects of the latest command.

/** @import { Scene } from "reprise/scene.js" */
/** @typedef {{ x: number, y: number }} Cell */
/**
 * @typedef {object} Unit
 * @property {string} unit
 * @property {number} side
 * @property {string} colour
 * @property {number | null} x
 * @property {number | null} y
 * @property {number} hp
 * @property {number} max_hp
 * @property {number} mana
 * @property {number} max_mana
 * @property {boolean} condition
 * @property {number} charges
 * @property {number} shield
 * @property {number} empowered
 * @property {number} weakened
 * @property {number} hasted
 * @property {number} slowed
 * @property {boolean} moved
 * @property {boolean} acted
 * @property {boolean} used_ability
 * @property {boolean} done
 */
/**
 * @typedef {object} Match
 * @property {"draft" | "placement" | "battle"} phase
 * @property {number} turn
 * @property {number} round
 * @property {Cell[]} walls
 * @property {Unit[]} units
 * @property {{ winner: number | null, reason: string, rounds: number } | null} outcome
 */

/** The numbers of the rows, and of the columns. */
export const LINES = [0, 1, 2, 3, 4, 5, 6, 7];

/** The field of a unit that holds each status. */
export const STATUSES = /** @type {const} */ ([
  ["shield", "shield"],
  ["empower", "empowered"],
  ["weaken", "weakened"],
  ["haste", "hasted"],
  ["slow", "slowed"],
]);

/**
 * @param {Match | null | undefined} state
 * @param {unknown} name
 */
export function unitOf(state, name) {
  return state?.units.find((it) => it.unit === name);
}

/**
 * A unit's entry in the catalogue.
 * @param {any} content
 * @param {unknown} name
 */
export function kindOf(content, name) {
  return content?.units.find((/** @type {any} */ it) => it.name === name);
}

/**
 * @param {Unit | undefined} unit
 * @returns {Cell | undefined}
 */
export function cellOf(unit) {
  return unit && unit.x !== null && unit.y !== null ? { x: unit.x, y: unit.y } : undefined;
}

/**
 * @param {Scene} scene
 * @returns {any[]}
 */
export function latestEffects({ event }) {
  return event.effects.map((it) => it.effect);
}
