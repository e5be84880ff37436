// A battle of a live run, played back from the service's frames.

import { h } from "reprise/dom.js";
import { icon } from "reprise/icons.js";
import { Playback, SPEEDS } from "reprise/playback.js";
import { stage } from "reprise/replay/stage.js";
import { ReplayStates } from "reprise/states.js";
import * as renderer from "../picture.js";

/** @import { Live } from "./live.js" */

/**
 * A playback of only the battle in the run's latest event, or undefined if that event has none.
 * @param {Live} live
 * @param {() => void} changed
 */
export function battleOf({ states: whole, event }, changed) {
  if (!event.effects.some((effectFrame) => effectFrame.frame)) return undefined;
  const states = new ReplayStates(whole.replay);
  states.stops = states.stops.filter(({ at, effect }) => at === event.at && effect > 0);
  return new Playback(states, renderer, changed);
}

/**
 * @param {Playback} playback
 * @param {() => void} done
 */
export function battleScreen(playback, done) {
  const { states, stopIndex, moment, isPlaying, isAtEnd } = playback;
  /** @type {(name: Parameters<typeof icon>[0], label: string, act: () => void) => any} */
  const button = (name, label, onclick) =>
    h("button.square", { "aria-label": label, title: label, onclick }, icon(name));
  const speed = {
    "aria-label": "Speed",
    value: playback.speed,
    onchange: (/** @type {any} */ event) => playback.setSpeed(Number(event.target.value)),
  };
  const scrubber = {
    type: "range",
    max: states.stops.length - 1,
    value: stopIndex,
    "aria-label": "Moment",
    oninput: (/** @type {any} */ event) => playback.seek(states.stops[event.target.value]),
  };
  return [
    stage(playback),
    h(
      "footer.card.orders",
      { "data-phase": "battle", "data-effect": moment.effect },
      button("back", "Step back", () => playback.step(-1)),
      button(isPlaying ? "pause" : "play", isPlaying ? "Pause" : "Play", () => playback.toggle()),
      button("forward", "Step forward", () => playback.step(1)),
      h(
        "select",
        speed,
        SPEEDS.map((value) => h("option", { value }, `${value}×`)),
      ),
      h("input", scrubber),
      h("button", { class: isAtEnd && "primary", onclick: done }, isAtEnd ? "Continue" : "Skip"),
    ),
  ];
}
