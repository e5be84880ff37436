// Xiangqi: the board, both sides with their heroes, and how the game stands.

import { h } from "reprise/dom.js";
import { stroked } from "reprise/icons.js";
import { titled } from "reprise/words.js";
import { board, PINS } from "./board.js";
import { latestEffects, SIDES } from "./effects.js";
import { HEROES, skills } from "./heroes.js";
import { chip, PIECES, preferences } from "./pieces.js";
import { commandWords, effectWords, resultWords, stageWords } from "./words.js";

/** @import { Scene } from "reprise/scene.js" */
/** @import { Piece } from "./effects.js" */

export const label = commandWords;

/**
 * @param {any} view
 * @param {Scene} scene
 */
export function draw(view, scene) {
  const effects = latestEffects(scene);
  const near = Number((scene.player === 1) !== preferences.isTurned);
  return h(
    "div.xiangqi",
    null,
    h("div.table", null, board(scene, effects, near === 1), tools(scene)),
    h(
      "div.panels",
      null,
      camp(scene, effects, 1 - near),
      status(scene, effects),
      camp(scene, effects, near),
      legend(view.heroes !== undefined),
    ),
  );
}

/** @param {Scene} scene */
function tools({ selected, select }) {
  const toggle = (/** @type {keyof typeof preferences} */ key) => ({
    "aria-pressed": preferences[key],
    onclick() {
      preferences[key] = !preferences[key];
      select(selected);
    },
  });
  return h(
    "div.tools",
    null,
    h("button", toggle("hasPictures"), chip("red", "horse", true), "Pictures"),
    h(
      "button",
      toggle("isTurned"),
      stroked("M8 20V4M4 8l4-4 4 4M16 4v16M12 16l4 4 4-4"),
      "Turn the board",
    ),
  );
}

/** @param {boolean} hasHeroes */
function legend(hasHeroes) {
  const pin = (/** @type {string[]} */ [words, sign]) =>
    h("li", null, stroked(sign), titled(words));
  const entry = (/** @type {string} */ piece) =>
    h(
      "li",
      null,
      SIDES.map((side) => chip(side, piece)),
      titled(piece),
    );
  return h(
    "ul.card.legend",
    { "aria-label": "Key" },
    Object.keys(PIECES).map(entry),
    hasHeroes && Object.values(PINS).map(pin),
  );
}

/**
 * @param {Scene} scene
 * @param {any[]} effects
 */
function status({ state, event, before, players, effect }, effects) {
  const { outcome, turn, check, stage, draw_offer, repetition } = state;
  const { action, refusal } = event;
  const by = action?.by;
  const who = typeof by === "number" ? (players[by] ?? `player ${by}`) : "The referee";
  const description = action?.forfeit ? "declares a forfeit" : commandWords(event, before);
  const notes = [
    stage && stageWords(stage),
    draw_offer && `${titled(draw_offer)} offers a draw`,
    repetition && "A repetition may be claimed",
  ].filter((it) => it && !outcome);
  const item = (/** @type {any} */ it, /** @type {number} */ index) =>
    effectWords(it) && h("li", { "aria-current": effect === index + 1 }, effectWords(it));
  return h(
    "section.card.standing",
    { class: outcome && "over" },
    h(
      "header",
      null,
      h("h2", null, outcome ? resultWords(outcome) : `${titled(turn)} to move`),
      outcome
        ? h("span.badge.score", null, outcome.result.replaceAll("1/2", "½").replace("-", "–"))
        : h("span.muted", null, `Move ${state.fen.split(" ").at(-1)}`),
      check && !outcome && h("span.badge.fail", null, "Check"),
    ),
    h(
      "p",
      null,
      refusal !== null && [h("span.badge.fail", null, "Refused"), " "],
      action ? [h("b", null, h("bdi", null, who)), " ", description ?? "plays"] : "The game begins",
    ),
    h(
      "ul.tray",
      null,
      effects.map(item),
      notes.map((it) => h("li.note", null, it)),
    ),
  );
}

/**
 * @param {Scene} scene
 * @param {any[]} effects
 * @param {number} seat
 */
function camp({ state, players }, effects, seat) {
  const side = SIDES[seat];
  const powers = state.heroes?.[seat];
  const lost =
    powers?.removed.map((/** @type {Piece} */ it) => it.piece) ?? missing(state.pieces, side);
  const hasWon = state.outcome?.result === ["1-0", "0-1"][seat];
  const isActive = !state.outcome && state.turn === side;
  const hero = powers?.hero;
  return h(
    "section.card.camp",
    { "data-camp": side, class: isActive && "active" },
    h(
      "header",
      null,
      hero
        ? h("span.seal", { class: side, lang: "zh-Hant" }, HEROES[hero].characters)
        : chip(side, "king"),
      h(
        "div",
        null,
        h("b", null, h("bdi", null, players[seat])),
        h("small.muted", null, titled(side), hero && ` · ${titled(hero)}`),
      ),
      isActive && h("span.badge", null, "To move"),
      hasWon && h("span.badge.pass", null, "Winner"),
    ),
    powers && skills(powers, side, effects),
    h(
      "p.tray.lost",
      null,
      h("span.muted", null, lost.length > 0 ? "Off the board" : "No piece lost"),
      lost.map((/** @type {string} */ piece) => chip(side, piece)),
    ),
  );
}

/**
 * The pieces that a side has lost. They are worked out here, because only a state with heroes lists
 * them.
 * @param {Piece[]} pieces
 * @param {string} side
 * @returns {string[]}
 */
function missing(pieces, side) {
  return Object.entries(PIECES).flatMap(([piece, { count }]) => {
    const standing = pieces.filter((it) => it.side === side && it.piece === piece).length;
    return Array.from({ length: count - standing }, () => piece);
  });
}
