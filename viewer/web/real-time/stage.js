// The picture of one tick, with the clock and the choice of seat.

import { h } from "../dom.js";
import { sceneOf } from "../scene.js";
import { printable } from "../words.js";

/** @import { TickPlayback } from "./playback.js" */

/** @param {TickPlayback} playback */
export function tickStage(playback) {
  const { states, renderer, moment, tick } = playback;
  const scene = sceneOf(playback);
  playback.fetchViews();
  const notice = (/** @type {string} */ key, /** @type {string} */ words) =>
    h("p.notice.warn", { key, "data-notice": key }, words);
  const refusal = states.event(moment.at)?.refusal;
  return h(
    "div.stage",
    { "aria-busy": !playback.isReady && renderer.problem === undefined },
    !states.rules && notice("keyframes", whyKeyframes(playback)),
    renderer.problem !== undefined &&
      notice("problem", `The game has stopped in this page: ${renderer.problem}`),
    refusal &&
      moment.at !== states.replay.report?.at &&
      notice("refusal", `The replay stops here: ${printable(refusal)}`),
    scene && renderer.draw(scene.state, { ...scene, tick }),
    h(
      "p.tick-caption",
      { key: "caption" },
      h("span.mono.muted", null, `${states.clock(tick)} of ${states.clock(states.lastTick)}`),
      states.rules && states.replay.players.length > 1 && seatChoice(playback),
    ),
  );
}

/** @param {TickPlayback} playback */
function whyKeyframes({ states }) {
  const cause =
    states.replay.player === null
      ? "This page cannot run the game's rules"
      : "A player's view has no seed to run the rules with";
  const seconds = states.stretchTicks / states.tickRate;
  return `${cause}, so it shows one picture for every ${seconds} seconds of play.`;
}

/** @param {TickPlayback} playback */
function seatChoice({ states, renderer }) {
  const onchange = (/** @type {any} */ event) => renderer.setSeat(Number(event.target.value));
  const option = (/** @type {string} */ name, /** @type {number} */ value) =>
    h("option", { value }, `As ${printable(name)} sees it`);
  const props = { "aria-label": "Seat", value: renderer.seat, onchange };
  return h("select", props, states.replay.players.map(option));
}
