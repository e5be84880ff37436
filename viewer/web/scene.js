// What a game's picture is drawn from. A renderer holds no rules: it draws what Rust computed.

import { nameOf } from "./states.js";
import { printable } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { DecodedEvent } from "./states.js" */
/**
 * @typedef {object} Scene
 * @property {string} ruleset
 * @property {any} content The game's units, spells or ships
 * @property {string[]} players Their names, safe to show
 * @property {number | null} player The seat whose view this is, or null for whole states
 * @property {any} state What to draw: the state at this moment, as `reprise state` gives it
 * @property {any} previous The state at the stop before, or null
 * @property {DecodedEvent} event The event that this moment is in or after, with its end `state` and `overlay`
 * @property {DecodedEvent | undefined} before The event before that
 * @property {number} effect How many of `event.effects` have happened, inside an event; else 0
 * @property {string} moment Its name, such as `12.40`: a key for what should animate once
 * @property {boolean} isMoving Whether it was reached by a step forward, and so may animate
 * @property {any} selected The renderer's own value, at first null. It lasts from moment to moment
 * @property {(selected: any) => void} select Sets it, and draws again
 * @property {(effect: number) => void} seek Pauses at an effect of this event, counted from 1
 */
/**
 * @typedef {object} Renderer
 * @property {(scene: Scene) => Child} draw
 * @property {(effect: any) => number} [effectDuration] Milliseconds on an effect that has a frame, in play. 0 passes over it
 * @property {(event: DecodedEvent, before: DecodedEvent | undefined, content: any) => string | undefined} [label] A command in words
 */

/**
 * @param {import("./playback.js").Playback} playback
 * @returns {Scene | undefined}
 */
export function sceneOf(playback) {
  const { states, moment } = playback;
  const { replay } = states;
  const event = states.event(moment.at);
  const last = states.stops[states.stopIndex(moment) - 1];
  return (
    event && {
      ruleset: replay.ruleset ?? "",
      content: replay.catalogue,
      players: replay.players.map(printable),
      player: replay.player,
      state: states.state(moment),
      previous: last ? states.state(last) : null,
      event,
      before: states.event(moment.at - 1),
      effect: moment.effect,
      moment: nameOf(moment),
      isMoving: playback.isMoving,
      selected: playback.selected,
      select: (selected) => playback.select(selected),
      seek: (effect) => playback.seek({ at: moment.at, effect }),
    }
  );
}
