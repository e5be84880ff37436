// A duel outside its battle: each player's purchases and deployment, and the result.

import { h } from "reprise/dom.js";
import { voidsRun } from "reprise/states.js";
import { counted } from "reprise/words.js";
import { details, duelCards, unitCard } from "./cards.js";
import { mark, price, unitOf } from "./catalogue.js";
import { deployment } from "./deployment.js";
import { duelShop } from "./duel-shop.js";
import { voidEnding } from "./ending.js";
import { formationNotes } from "./formation.js";
import { budgetMeter } from "./status.js";

/** @import { CommandButton, Scene } from "reprise/scene.js" */
/** @import { Card } from "./cards.js" */

/** @param {Scene} scene */
export function duelScreen(scene) {
  const { state, event, isLive, player } = scene;
  const props = { "data-phase": state.phase };
  if (isLive && player !== null && !state.outcome) {
    return h("div.autobattler.live", { ...props, style: colour(player) }, duelShop(scene, player));
  }
  return h(
    "div.autobattler",
    props,
    state.outcome && (voidsRun(event) ? voidEnding() : result(scene)),
    h("div.sides", null, side(scene, 0), side(scene, 1)),
  );
}

/**
 * @param {Scene} scene
 * @returns {CommandButton[]}
 */
export function duelButtons({ content, event, player }) {
  /** @type {any[]} */
  const units = event.state.sides[player ?? 0].units ?? [];
  const idle = units.filter(({ x }) => x === null).map(({ unit }) => unitOf(content, unit).title);
  const question = idle.length > 0 && `Units that are not placed do not fight: ${idle.join(", ")}.`;
  return [
    { command: "resign", label: "Resign", question: "Resigning loses the duel." },
    { command: "lock", label: "Lock in", isMain: true, question: question || undefined },
  ];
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
    return frame(heading, h("p.card.empty", null, words));
  }

  const placedAt = (/** @type {number | undefined} */ cell) =>
    formation.units.find((/** @type {any} */ it) => it.cell === cell);
  const cards = duelCards(content, units, formation);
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
        outer: { class: [card.key === touched && "fresh", card.cell === undefined && "idle"] },
        face: { "aria-pressed": card === chosen, onclick: () => choose(card) },
      },
      h("span.small", null, card.cell === undefined ? "Not placed" : "Placed"),
      price(card.cost, "points"),
    );
  return frame(
    heading,
    h("section.card.field", null, deployment({ content, cards, formation, chosen, choose })),
    h("ul.hand", null, cards.map(bought)),
    formationNotes(content, formation, chosen),
    chosen && details(content, chosen, placedAt(chosen.cell)),
  );
}
