// The picture of one moment.

import { h } from "../dom.js";
import { fallback } from "../fallback.js";
import { sceneOf } from "../scene.js";
import { voidsRun } from "../states.js";
import { printable } from "../words.js";

const VOID = "the referee ended this run without a result. It counts for nobody.";

/** @param {import("../playback.js").Playback} playback */
export function stage(playback) {
  const { states, moment } = playback;
  const isVoid = voidsRun(states.event(moment.at));
  // The game would draw a void run as a forfeit, so the picture stays at the event before.
  const scene = sceneOf(playback, isVoid ? { at: moment.at - 1, effect: 0 } : moment);
  const voided =
    isVoid &&
    h("p.notice.warn", { "data-void": true }, h("span", null, h("b", null, "Void: "), VOID));
  const props = { class: playback.isMoving && "moving", style: { "--speed": playback.speed } };
  if (!scene || scene.state === null) {
    const why = scene?.event.refusal ? ` ${printable(scene.event.refusal)}` : "";
    return h("div.stage", props, h("p.card.empty", null, `This log has no state to show.${why}`));
  }
  const { refusal, at } = scene.event;
  const stopped =
    refusal !== null &&
    at !== states.replay.report?.at &&
    h("p.notice.warn", null, `The replay stops here: ${printable(refusal)}`);
  try {
    return h("div.stage", props, voided, stopped, playback.renderer.draw(scene.state, scene));
  } catch (error) {
    // The drawing code may not fit this state, such as one from another version of the rules.
    console.error(error);
    return h("div.stage", props, voided, fallback(String(error), scene.state, scene));
  }
}
