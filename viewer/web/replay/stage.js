// The picture of one moment.

import { h } from "../dom.js";
import { fallback } from "../fallback.js";
import { sceneOf } from "../scene.js";
import { hasFrames, voidsRun } from "../states.js";
import { printable } from "../words.js";

const VOID = {
  title: "Void",
  words: "the referee ended this run without a result. It counts for nobody.",
};
const TAMPERED = {
  title: "No result",
  words: "this log has been changed, so nobody is shown as its winner.",
};

/** @param {import("../playback.js").Playback} playback */
export function stage(playback) {
  const { states, moment } = playback;
  const noResult = whyNoResult(states, moment.at);
  // The game would draw a winner, so the picture stays at the event before.
  const isHeldBack =
    noResult !== undefined && !(moment.effect && hasFrames(states.event(moment.at)));
  const scene = sceneOf(playback, isHeldBack ? { at: moment.at - 1, effect: 0 } : moment);
  const voided =
    noResult &&
    h(
      "p.notice.warn",
      { "data-void": true },
      h("span", null, h("b", null, noResult.title, ": "), noResult.words),
    );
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

/**
 * Why the outcome after an event counts for nothing, if that is so.
 * @param {import("../states.js").ReplayStates} states
 * @param {number} at
 */
function whyNoResult(states, at) {
  const event = states.event(at);
  const { report } = states.replay;
  if (voidsRun(event)) return VOID;
  // The event at fault is always drawn, since it is what the reader has come to see.
  const isEnd = at > 0 && event === states.events.at(-1) && event?.refusal === null;
  return report?.verdict === "tampered" && isEnd && at !== report.at ? TAMPERED : undefined;
}
