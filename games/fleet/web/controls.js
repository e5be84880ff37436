// Selecting things, and giving commands. What may be given comes only from `scene.legal`.

/** @import { Props } from "reprise/dom.js" */
/** @import { Scene } from "reprise/scene.js" */
/**
 * @typedef {object} Selection
 * @property {"ship" | "item" | "slot" | "mod" | "node"} kind A `slot` is an empty one
 * @property {any} id A ship's or a node's number, or the name of an item, a mod or a kind of slot
 * @property {number | null} [ship] The ship that has it, or null for an item in the inventory
 * @property {number} [slot]
 */

/**
 * The props of a button that selects something, or deselects it if it is selected.
 * @param {Scene} scene
 * @param {Selection} selection
 * @returns {Props}
 */
export function selecting({ selected, select }, selection) {
  const isOn = Boolean(selected) && has(selected, selection);
  return { "aria-pressed": isOn, onclick: () => select(isOn ? null : selection) };
}

/**
 * The legal commands of this kind that have these fields.
 * @param {Scene} scene
 * @param {string} kind
 * @param {object} [fields]
 */
export function legalCommands({ legal }, kind, fields = {}) {
  return legal.filter(
    (command) => command === kind || (command[kind] && has(command[kind], fields)),
  );
}

/**
 * The props that make a button the marked target of a command, or undefined if that is not legal.
 * @param {Scene} scene
 * @param {string} kind
 * @param {object} [fields]
 * @returns {Props | undefined}
 */
export function target(scene, kind, fields) {
  const [command] = legalCommands(scene, kind, fields);
  return command && { "data-target": kind, onclick: () => scene.play(command) };
}

/**
 * The props of a button that only gives a command. While that is not legal, the button is marked
 * as disabled, but it can keep the focus.
 * @param {Scene} scene
 * @param {string} kind
 * @param {object} [fields]
 * @returns {Props}
 */
export function playing(scene, kind, fields) {
  return target(scene, kind, fields) ?? { "aria-disabled": true };
}

/** @type {(whole: any, fields: object) => boolean} */
function has(whole, fields) {
  return Object.entries(fields).every(([name, value]) => whole[name] === value);
}
