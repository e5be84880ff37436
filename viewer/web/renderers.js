// Chooses how a game is drawn, and on which screen it is played.

import { drawingOf } from "./frame/host.js";
import { FramedRenderer } from "./frame/renderer.js";
import * as tree from "./tree.js";

/** @import { PageRenderer, PlayScreen } from "./scene.js" */

/** The play screens of games that are compiled in. @type {PlayScreen[]} */
export const playScreens = [];

/**
 * A game without drawing code is shown as a JSON tree.
 * @param {string | null} ruleset
 * @param {() => void} changed Called when the page must be drawn again
 * @param {(event: KeyboardEvent) => void} key Called for a playback key pressed in the picture
 * @returns {PageRenderer}
 */
export function rendererOf(ruleset, changed, key) {
  const drawing = drawingOf(ruleset);
  return drawing ? new FramedRenderer(drawing, changed, key) : tree;
}
