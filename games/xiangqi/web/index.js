// Xiangqi: the board, both sides with their heroes, and how the game stands.

import { h } from "reprise/dom.js";
import { stroked } from "reprise/icons.js";
import { titled } from "reprise/words.js";
import { board, PINS } from "./board.js";
import { choicesOf } from "./choices.js";
import { hasButtons, pageButtons } from "./controls.js";
import { latestEffects, SIDES } from "./effects.js";
import { seal, skills } from "./heroes.js";
import { chip, PIECES, preferences } from "./pieces.js";
import { setupLike, setupScreen } from "./setup.js";
import { standing } from "./standing.js";
import { commandWords } from "./words.js";

/** @import { Scene } from "reprise/scene.js" */
/** @import { Piece } from "./effects.js" */

export const label = commandWords;
export const buttons = pageButtons;
export const drawSetup = setupScreen;

/**
 * @param {unknown} _content
 * @param {any} last
 */
export function firstSetup(_content, last) {
  return setupLike(last);
}

/**
 * @param {any} view
 * @param {Scene} scene
 */
export function draw(view, scene) {
  const effects = latestEffects(scene);
  const choices = choicesOf(scene);
  const near = Number((scene.player === 1) !== preferences.isTurned);
  const hasSkills = scene.isLive && hasButtons(view.heroes?.[scene.player ?? 0].hero);
  return h(
    "div.xiangqi",
    { class: [scene.isLive && "live", hasSkills && "skilled"] },
    standing(scene, choices),
    board(scene, effects, choices, near === 1),
    h(
      "div.panels",
      null,
      tools(scene),
      camp(scene, effects, 1 - near),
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
 * @param {number} seat
 */
function camp({ state, players, content }, effects, seat) {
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
      seal(side, hero),
      h(
        "div",
        null,
        h("b", null, h("bdi", null, players[seat])),
        h("small.muted", null, titled(side), hero && ` · ${titled(hero)}`),
      ),
      isActive && h("span.badge", null, "To move"),
      hasWon && h("span.badge.pass", null, "Winner"),
    ),
    powers && skills(powers, side, effects, content),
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
