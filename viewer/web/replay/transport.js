// The playback controls: buttons, the scrubber and keyboard shortcuts.

import { h } from "../dom.js";
import { icon } from "../icons.js";
import { isPlaybackKey } from "../keys.js";
import { SPEEDS } from "../playback.js";
import { nameOf } from "../states.js";

/** @import { Children } from "../dom.js" */
/** @import { Playback } from "../playback.js" */

/**
 * @param {Playback} playback
 * @param {Children} more
 */
export function transport(playback, ...more) {
  const { isPlaying } = playback;
  /** @type {(name: Parameters<typeof icon>[0], label: string, keys: string, act: () => void) => any} */
  const button = (name, label, keys, onclick) =>
    h("button.square", { "aria-label": label, title: `${label} (${keys})`, onclick }, icon(name));
  const play = isPlaying ? "pause" : "play";
  const scrubber = h("input", {
    type: "range",
    ...playback.scrubber,
    "aria-label": "Moment",
    "aria-valuetext": nameOf(playback.moment),
    oninput: (/** @type {any} */ event) => playback.scrubTo(Number(event.target.value)),
  });
  const speed = {
    "aria-label": "Speed",
    title: "Speed (+ and −)",
    value: playback.speed,
    onchange: (/** @type {any} */ event) => playback.setSpeed(Number(event.target.value)),
  };
  return h(
    "div.transport",
    { key: "transport" },
    h(
      "div.transport-buttons",
      null,
      button("skip-back", "Previous event", "Shift+←", () => playback.skip(-1)),
      button("back", "Step back", "←", () => playback.step(-1)),
      button(play, isPlaying ? "Pause" : "Play", "Space", () => playback.toggle()),
      button("forward", "Step forward", "→", () => playback.step(1)),
      button("skip-forward", "Next event", "Shift+→", () => playback.skip(1)),
    ),
    h("div.scrubber", null, track(playback), scrubber),
    h("output.mono", { "data-moment": nameOf(playback.moment) }, nameOf(playback.moment)),
    h(
      "select",
      speed,
      SPEEDS.map((value) => h("option", { value }, `${value}×`)),
    ),
    more,
  );
}

/**
 * Shows where the events with frames lie, such as battles, and where the log fails.
 * @param {Playback} playback
 */
function track({ states, run }) {
  // In a live run, the scrubber spans only the frames of one event.
  if (run.isLive) return h("div.track");
  const percent = (/** @type {number} */ stops) => `${(100 * stops) / (states.stops.length - 1)}%`;
  let stopIndex = 0;
  const marks = states.events.map(({ at, effects }) => {
    const frames = effects.filter((effectFrame) => effectFrame.frame).length;
    stopIndex += frames + 1;
    const span = { left: percent(stopIndex - frames - 1), width: percent(frames) };
    return [
      frames > 0 && h("i.span", { style: span }),
      at === states.replay.report?.at &&
        h("i.fault", { style: { left: percent(stopIndex - 1) } }, "✕"),
    ];
  });
  return h("div.track", { "aria-hidden": true }, marks);
}

/**
 * Acts on a key, unless it is meant for the element that has the focus.
 * @param {Playback} playback
 * @param {KeyboardEvent} event
 */
export function handleKey(playback, event) {
  if (event.defaultPrevented || !isPlaybackKey(event)) return;

  const { stops } = playback;
  const move = (/** @type {1 | -1} */ direction) =>
    playback[event.shiftKey ? "skip" : "step"](direction);
  const shift = (/** @type {number} */ direction) =>
    playback.setSpeed(SPEEDS[SPEEDS.indexOf(playback.speed) + direction] ?? playback.speed);
  /** @type {Record<string, (() => void) | undefined>} */
  const keys = {
    " ": () => playback.toggle(),
    k: () => playback.toggle(),
    ArrowLeft: () => move(-1),
    ArrowRight: () => move(1),
    Home: () => playback.seek(stops[0]),
    End: () => playback.seek(stops.at(-1)),
    "+": () => shift(1),
    "=": () => shift(1),
    "-": () => shift(-1),
    Escape: () => playback.deselect(),
  };
  const act = keys[event.key];
  if (!act) return;
  event.preventDefault();
  act();
}
