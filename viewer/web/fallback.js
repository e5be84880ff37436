import { h } from "./dom.js";
import * as tree from "./tree.js";
import { printable } from "./words.js";

/**
 * What replaces a picture whose drawing code has failed: a warning, and the view as a JSON tree.
 * @param {string} problem
 * @param {unknown} view
 * @param {Parameters<typeof tree.draw>[1]} scene
 */
export function fallback(problem, view, scene) {
  const words = `The game's picture cannot be drawn (${printable(problem.slice(0, 300))}).`;
  return [h("p.notice.warn", { "data-fallback": true }, words), tree.draw(view, scene)];
}
