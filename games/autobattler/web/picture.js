// The picture of one moment: a battle, or the screen between battles.

import { h } from "reprise/dom.js";
import * as tree from "reprise/tree.js";
import * as battle from "./battle/index.js";
import { duelScreen } from "./screens/duel.js";
import { runScreen } from "./screens/run.js";
import { statusBar } from "./screens/status.js";

/** @import { Scene } from "reprise/scene.js" */

/**
 * Edited content gives either mode another name, so they are told apart by their players.
 * @param {Scene} scene
 */
export function isDuel({ players }) {
  return players.length === 2;
}

/**
 * @param {any} view
 * @param {Scene} scene
 */
export function draw(view, scene) {
  // The screens between battles need the overlay. Without one, they are shown as a JSON tree.
  if (!scene.event.overlay)
    return view.phase === "battle" ? battle.draw(scene) : tree.draw(view, scene);
  if (view.phase !== "battle") return isDuel(scene) ? duelScreen(scene) : runScreen(scene);
  // The status bar shows the previous event, because this event's state gives away the battle's
  // result.
  const { before, selected, select } = scene;
  const bar = !isDuel(scene) && before && h("div.autobattler", null, statusBar(scene, before));
  const own = {
    selected: selected?.battle ?? null,
    select: (/** @type {any} */ it) => select({ battle: it }),
  };
  return [bar, battle.draw({ ...scene, ...own })];
}
