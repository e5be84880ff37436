// The words of the step on show, which stay in view with the controls.

import { h } from "../dom.js";
import { printable } from "../words.js";
import { eventWords } from "./timeline.js";

/** @import { Playback } from "../playback.js" */
/** @import { DecodedEvent } from "../states.js" */

/** @param {Playback} playback */
export function stepWords(playback) {
  const { at, effect } = playback.moment;
  const event = playback.states.event(at);
  const effectFrame = event?.effects[effect - 1];
  const words = effectFrame ? printable(effectFrame.text) : event && eventStory(playback, event);
  return h("p.step", { key: `step ${at}.${effect}` }, words);
}

/**
 * Who did what at an event, and what came of it. Effects with frames are steps of their own.
 * @param {Playback} playback
 * @param {DecodedEvent} event
 */
export function eventStory(playback, event) {
  const told = event.effects.filter(({ frame, text }) => !frame && text);
  return [
    h("span.command", null, eventWords(playback, event)),
    told.map(({ text }) => h("span.muted", null, ` · ${printable(text)}`)),
  ];
}
