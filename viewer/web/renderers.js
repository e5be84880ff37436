// The drawing code of each game, by the name of its ruleset.

import * as tree from "./tree.js";

/** @import { Renderer } from "./scene.js" */

/** @type {Map<string, Renderer>} */
const renderers = new Map();

/**
 * @param {string} ruleset
 * @param {Renderer} renderer
 */
export function register(ruleset, renderer) {
  renderers.set(ruleset, renderer);
}

/**
 * A game without drawing code is shown as a JSON tree.
 * @param {string | null} ruleset
 * @returns {Renderer}
 */
export function rendererOf(ruleset) {
  return renderers.get(ruleset ?? "") ?? tree;
}

/**
 * The play screen of this ruleset, or else of the first game that has one. That screen then tells
 * the player if their token is for another game.
 * @param {string | null} ruleset
 */
export function playScreenOf(ruleset) {
  return [rendererOf(ruleset), ...renderers.values()].find((game) => game.mountPlay)?.mountPlay;
}
