// The list of events, with the effects of the one on show.

import { h } from "../dom.js";
import { icon } from "../icons.js";
import { voidsRun } from "../states.js";
import { counted, plain, printable, spaced } from "../words.js";

/** @import { Child } from "../dom.js" */
/** @import { DecodedEvent } from "../states.js" */
/** @import { Playback } from "../playback.js" */

/** How many rows are drawn on each side of the current one. A log may have 10,000. */
const REACH = 100;

/** @param {Playback} playback */
export function timeline(playback) {
  const { states, moment } = playback;
  // An event with frames, such as a battle, opens at the first of them.
  const go = (/** @type {number} */ index) => {
    const { at, effects } = states.events[index];
    playback.seek({ at, effect: effects.findIndex(({ frame }) => frame) + 1 });
  };
  const row = (/** @type {DecodedEvent} */ event, /** @type {number} */ index) => {
    const isHere = event.at === moment.at;
    const isFault = event.refusal !== null || event.at === states.replay.report?.at;
    const props = { "aria-current": isHere && !moment.effect, class: isFault && "fault" };
    return h(
      "li",
      { key: event.at, class: isHere && "here" },
      h(
        "button.line",
        { ...props, onclick: () => go(index) },
        h("span.number", null, event.at),
        h("span.words", null, eventWords(playback, event)),
        isFault && icon("fail"),
        event.effects.length > 9 && h("span.muted", null, counted(event.effects.length, "effect")),
      ),
      isHere && effects(playback, event),
    );
  };
  const here = states.events.findIndex((event) => event.at === moment.at);
  return h("ol.timeline", null, near(states.events, here, row, go));
}

/**
 * @param {Playback} playback
 * @param {DecodedEvent} event
 */
function effects(playback, { at, effects }) {
  const { effect } = playback.moment;
  const go = (/** @type {number} */ index) => playback.seek({ at, effect: index + 1 });
  const row = (
    /** @type {DecodedEvent["effects"][0]} */ effectFrame,
    /** @type {number} */ index,
  ) =>
    h(
      "li",
      { key: index },
      h(
        "button.line.effect",
        { "aria-current": effect === index + 1, onclick: () => go(index) },
        h("span.number", null, `.${index + 1}`),
        h("span.words", null, printable(effectFrame.text)),
      ),
    );
  const end = { onclick: () => playback.seek({ at, effect: 0 }) };
  const after =
    effects.some(({ frame }) => frame) &&
    h("li", { key: "after" }, h("button.line.after", end, "What came after"));
  return h("ol", null, near(effects, Math.max(effect - 1, 0), row, go), after);
}

/**
 * The rows around index `here`, with buttons that lead to the earlier and later ones.
 * @template T
 * @param {T[]} items
 * @param {number} here
 * @param {(item: T, index: number) => Child} row
 * @param {(index: number) => void} go
 */
function near(items, here, row, go) {
  const from = Math.max(here - REACH, 0);
  const to = Math.min(here + REACH, items.length);
  /** @type {(key: string, count: number, index: number) => Child} */
  const more = (key, count, index) =>
    count > 0 &&
    h("li", { key }, h("button.line.more", { onclick: () => go(index) }, `${count} ${key}…`));
  return [
    more("earlier", from, from - 1),
    items.slice(from, to).map((item, index) => row(item, from + index)),
    more("later", items.length - to, to),
  ];
}

/**
 * Who did what at an event.
 * @param {Playback} playback
 * @param {DecodedEvent} event
 */
export function eventWords(playback, event) {
  return [who(event, playback.states.replay.players), " ", label(playback, event)];
}

/**
 * Who gave an event's command. In a game of one player, that player is not named.
 * @param {DecodedEvent} event
 * @param {string[]} players
 */
function who({ action }, players) {
  const by = action?.by;
  if (by === undefined || (by === 0 && players.length === 1)) return null;
  return h("b", null, by === "referee" ? by : printable(players[by] ?? `player ${by}`));
}

/**
 * @param {Playback} playback
 * @param {DecodedEvent} event
 */
function label({ renderer, states }, event) {
  const { action, refusal } = event;
  if (!action) return "The run begins";
  if (voidsRun(event)) return "voids the run";
  if (action.forfeit) return `forfeit: ${plain(action.forfeit)}`;
  if (action.command === undefined)
    return action.by === "referee" ? "takes its turn" : "makes a hidden move";
  // The renderer is not asked about a refused command, which may name things that do not exist.
  const own =
    refusal === null &&
    renderer.label?.(event, states.event(event.at - 1), states.replay.catalogue);
  const { command } = action;
  return printable(own || (typeof command === "string" ? spaced(command) : plain(command)));
}
