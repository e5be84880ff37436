// The interface between the page and a game's drawing code. A renderer holds no rules: it only
// draws the states that the rules have computed in Rust.

import { nameOf, stopIndexOf } from "./states.js";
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
 * @property {boolean} isLive Whether the viewer is playing this run, and not watching a replay. It
 *   turns false once the run is forfeited or void
 * @property {boolean} isRated Whether the run changes ratings. It is false for a void or annulled
 *   run, an attempt at a challenge, a friendly game and a log that no service has rated
 * @property {any[]} legal The commands that the viewer may give now. It is empty in a replay, and
 *   while earlier steps are played back
 * @property {(command: any) => void} play Gives one of the `legal` commands. It works only inside
 *   the handler of a click or a key, and once for each press
 */
/**
 * What `drawSetup` gets beside the setup.
 * @typedef {object} SetupScene
 * @property {string} ruleset
 * @property {any} content The game's catalogue
 * @property {number | null} player The viewer's seat, if it is known yet
 * @property {boolean} isFixed Whether the setup is only on show, as in an invitation
 * @property {(setup: any) => void} choose Replaces the setup, and draws again
 * @property {any} selected As in a `Scene`
 * @property {(selected: any) => void} select
 */
/**
 * A button that the page keeps in a fixed place below the picture. It is disabled while its
 * command is not legal.
 * @typedef {object} CommandButton
 * @property {any} command
 * @property {string} label
 * @property {boolean} [isMain] Whether it is the usual next step, such as ending the turn
 * @property {string} [question] What the page asks before it gives the command, as for resigning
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
 * @property {(view: any, scene: Scene) => CommandButton[]} [buttons] The commands of a live run that
 *   have no place in the picture. A game that is played by pointing exports this, even if it has
 *   none, and the page then folds its own list of commands away
 * @property {(setup: any, scene: SetupScene) => Child} [drawSetup] Lets a player choose a new run's
 *   setup, which is otherwise typed as JSON
 * @property {(content: any, last: any) => any} [firstSetup] The setup that `drawSetup` begins with.
 *   `last` is the one that the player chose last time, which may be for other content, or null
 * @property {(setup: any, content: any) => string | undefined} [setupProblem] Why no run can start
 *   with this setup yet, such as a deck that is not full
 */
/**
 * A renderer that the page itself calls: the JSON tree, or one that stands in for a game's frame.
 * @typedef {Pick<Renderer, "label" | "effectDuration"> & {
 *   draw: (view: any, scene: Scene) => Child,
 *   annotate?: (states: import("./states.js").ReplayStates, from?: number) => void,
 *   buttons?: CommandButton[],
 *   isPointed?: boolean,
 *   deselect?: () => void,
 *   close?: () => void,
 * }} PageRenderer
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
  const last = states.stops[stopIndexOf(states.stops, moment) - 1];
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
      ...playback.run,
      // Only a frame can vouch for a press, so its worker has the `play` that works.
      play: () => {},
    }
  );
}
