// The picture of one moment.

import { h } from "../dom.js";
import { sceneOf } from "../scene.js";
import { tree } from "../tree.js";
import { printable } from "../words.js";

/** @param {import("../playback.js").Playback} playback */
export function stage(playback) {
  const scene = sceneOf(playback);
  const props = { class: playback.isMoving && "moving", style: { "--speed": playback.speed } };
  if (!scene || scene.state === null) {
    const why = scene?.event.refusal ? ` ${printable(scene.event.refusal)}` : "";
    return h("div.stage", props, h("p.card.empty", null, `This log has no state to show.${why}`));
  }
  const { refusal, at } = scene.event;
  const stopped =
    refusal !== null &&
    at !== playback.states.replay.report?.at &&
    h("p.notice.warn", null, `The replay stops here: ${printable(refusal)}`);
  try {
    return h("div.stage", props, stopped, playback.renderer.draw(scene));
  } catch (error) {
    // A user's game may have the name of one of ours.
    console.error(error);
    const bare = tree(scene.state, scene.previous ?? scene.state, {
      open: scene.selected?.open ?? {},
      set: (open) => scene.select({ open }),
    });
    const words = "This state does not fit the game's picture.";
    return h("div.stage", props, h("p.notice.warn", null, words), h("div.card", null, bare));
  }
}
