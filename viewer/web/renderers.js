// Chooses how a game is drawn.

import { drawingOf } from "./frame/host.js";
import { FramedRenderer } from "./frame/renderer.js";
import * as tree from "./tree.js";

/**
 * A game without drawing code is shown as a JSON tree.
 * @param {string | null} ruleset
 * @param {import("./frame/host.js").Listeners} listeners
 * @returns {import("./scene.js").PageRenderer}
 */
export function rendererOf(ruleset, listeners) {
  const drawing = drawingOf(ruleset);
  return drawing ? new FramedRenderer(drawing, listeners) : tree;
}
