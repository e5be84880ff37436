// A duel outside its battle: each player's purchases and deployment, and the result.

import { h } from "reprise/dom.js";
import { counted } from "reprise/words.js";
import { cellOf, details, unitCard } from "./cards.js";
import { mark, price, unitOf } from "./catalogue.js";
import { deployment } from "./deployment.js";
import { budgetMeter } from "./status.js";

/** @import { Scene } from "reprise/scene.js" */
/** @import { Card } from "./cards.js" */

/** @param {Scene} scene */
export function duelScreen(scene) {
  return h(
    "div.autobattler",
    { "data-phase": scene.state.phase },
    scene.state.outcome && result(scene),
    h("div.sides", null, side(scene, 0), side(scene, 1)),
  );
}

/** @param {number} seat */
function colour(seat) {
  return { "--faction": `var(--side-${seat})` };
}

/** @param {Scene} scene */
function result({ players, state }) {
  const { winner, reason, rounds } = state.outcome;
  const isDraw = winner === null;
  return h(
    "section.card.ending",
    { "data-status": isDraw ? "drawn" : "won", "data-winner": winner },
    h("span.laurel", null, mark(isDraw ? "flag" : "cup")),
    h("h2", null, isDraw ? "A draw" : [h("bdi", null, players[winner]), " wins"]),
    h("p.muted", null, reason === "battle" ? `After ${counted(rounds, "round")}` : `By ${reason}`),
  );
}

/**
 * @param {Scene} scene
 * @param {number} seat
 */
function side({ content, players, state, event, selected, select }, seat) {
  const { locked, points, units } = state.sides[seat];
  const { budget, formations } = event.overlay;
  const formation = formations[seat];
  const frame = (/** @type {import("reprise/dom.js").Children} */ ...children) =>
    h("div.column", { "data-side": seat, style: colour(seat) }, children);
  const heading = h(
    "header.heading",
    null,
    h("h2.seat", null, h("bdi", null, players[seat])),
    locked && h("span.badge", { "data-locked": true }, mark("lock"), "Locked in"),
    units && budgetMeter(budget - points, budget, "points"),
  );
  if (!units) {
    const words = "This team is hidden until both players have locked in.";
    return frame(h("section.card.field", null, heading, h("p.empty", null, words)));
  }

  const placedAt = (/** @type {number | undefined} */ cell) =>
    formation.units.find((/** @type {any} */ it) => it.cell === cell);
  /** @type {Card[]} */
  const cards = units.map((/** @type {any} */ it) => {
    const cell = cellOf(content, it);
    const { stats, ammo } = unitOf(content, it.unit);
    return { ...it, key: it.unit, cell, stats: placedAt(cell)?.stats ?? { ...stats, ammo } };
  });
  const { by, command } = event.action ?? {};
  const touched = by === seat && (command?.buy ?? command?.place)?.unit;
  const chosen = cards.find(({ key }) => selected?.seat === seat && key === selected.unit);
  const choose = (/** @type {Card} */ card) =>
    select(card === chosen ? null : { seat, unit: card.key });
  const bought = (/** @type {Card} */ card) =>
    unitCard(
      content,
      card,
      {
        outer: { class: card.key === touched && "fresh" },
        face: { "aria-pressed": card === chosen, onclick: () => choose(card) },
      },
      h("span.small", null, card.cell === undefined ? "Not placed" : "On the field"),
      price(card.cost, "points"),
    );
  return frame(
    h(
      "section.card.field",
      null,
      heading,
      deployment({ content, cards, formation, chosen, choose }),
    ),
    h("ul.hand", null, cards.map(bought)),
    chosen && details(content, chosen, placedAt(chosen.cell)),
  );
}
