// The interface between the page and a game's drawing code. A renderer holds no rules: it only
// draws the states that the rules have computed in Rust.

import { nameOf } from "./states.js";
import { printable } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { DecodedEvent } from "./states.js" */
/**
 * Everything that a renderer needs to draw one moment.
 * @typedef {object} Scene
 * @property {string} ruleset
 * @property {any} content The game's catalogue, such as its units and spells
 * @property {string[]} players The players' names, safe to show
 * @property {number | null} player The seat whose view this is, or null if nothing is hidden
 * @property {any} state The view, which is also the first argument of `draw`. It is what
 *   `reprise state` gives for this moment
 * @property {any} previous The state one step earlier, or null
 * @property {DecodedEvent} event The current event, with the `state` and `overlay` at its end
 * @property {DecodedEvent | undefined} before The previous event
 * @property {number} effect Inside an event, how many of `event.effects` have happened. Otherwise 0
 * @property {string} moment The moment's name, such as `12.40`. Use it as the `key` of an element
 *   that should animate once
 * @property {boolean} isMoving Whether a step forward led here. Only then should the picture animate
 * @property {number} speed The speed of playback
 * @property {any} selected A value of the renderer's own, such as the selected unit. It starts as
 *   null, and is kept from one moment to the next
 * @property {(selected: any) => void} select Sets `selected`, and draws again
 * @property {(effect: number) => void} seek Pauses at an effect of this event, counted from 1
 */
/**
 * Gives the 2D context of a blank canvas of this size, which is shown as large as fits.
 * @typedef {(width: number, height: number) => OffscreenCanvasRenderingContext2D} Canvas
 */
/**
 * What a game's `index.js` exports.
 * @typedef {object} Renderer
 * @property {(view: any, scene: Scene & { canvas: Canvas }) => Child | void} draw Returns elements
 *   or SVG text, or paints on `scene.canvas`
 * @property {(effect: any) => number | undefined} [effectDuration] For how many milliseconds playback
 *   shows an effect that has a frame. 0 skips it
 * @property {(event: DecodedEvent, before: DecodedEvent | undefined, content: any) => string | undefined} [label]
 *   The event's command in words, for the timeline
 */
/**
 * A renderer that the page itself calls: the JSON tree, or one that stands in for a game's frame.
 * @typedef {Omit<Renderer, "draw"> & {
 *   draw: (view: any, scene: Scene) => Child,
 *   annotate?: (states: import("./states.js").ReplayStates) => void,
 *   deselect?: () => void,
 *   close?: () => void,
 * }} PageRenderer
 */
/**
 * What the `play/index.js` of a game that is compiled in exports. It runs in the page.
 * @typedef {object} PlayScreen
 * @property {string} ruleset The game that it plays
 * @property {(root: HTMLElement, caller: { token: string, me: any }) => () => void} mountPlay
 *   Shows the screens on which a run is played against the service, and returns a function that
 *   removes them. `me` is the answer of `GET /v1/me`
 */

/**
 * The scene of a moment, by default the one on show.
 * @param {import("./playback.js").Playback} playback
 * @returns {Scene | undefined}
 */
export function sceneOf(playback, moment = playback.moment) {
  const { states } = playback;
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
      speed: playback.speed,
      selected: playback.selected,
      select: (selected) => playback.select(selected),
      seek: (effect) => playback.seek({ at: moment.at, effect }),
    }
  );
}
