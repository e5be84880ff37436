// The picture of one moment: a battle, or the screen between battles.

import { h } from "reprise/dom.js";
import * as tree from "reprise/tree.js";
import * as battle from "./battle/index.js";
import { duelScreen } from "./screens/duel.js";
import { runScreen } from "./screens/run.js";
import { statusBar } from "./screens/status.js";

/** @import { Scene } from "reprise/scene.js" */

export const effectDuration = battle.effectDuration;

/**
 * @param {any} view
 * @param {Scene} scene
 */
export function draw(view, scene) {
  // Edited content gives either mode another name, so they are told apart by their players.
  const isDuel = scene.players.length === 2;
  // The screens between battles need the overlay. Without one, they are shown as a JSON tree.
  if (!scene.event.overlay)
    return view.phase === "battle" ? battle.draw(scene) : tree.draw(view, scene);
  if (view.phase !== "battle") return isDuel ? duelScreen(scene) : runScreen(scene);
  // The status bar shows the previous event, because this event's state gives away the battle's
  // result.
  const { before, content, selected, select } = scene;
  const bar = !isDuel && before && h("div.autobattler", null, statusBar(content, before));
  const own = {
    selected: selected?.battle ?? null,
    select: (/** @type {any} */ it) => select({ battle: it }),
  };
  return [bar, battle.draw({ ...scene, ...own })];
}
