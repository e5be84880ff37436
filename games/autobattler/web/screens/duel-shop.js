// A player's own side of a live duel: the units for sale, and the zone to place them in.

import { h } from "reprise/dom.js";
import { details, duelCards, plainCard, unitCard } from "./cards.js";
import { mark, price, unitOf } from "./catalogue.js";
import { legalCommand, playing, pressing, prompt } from "./controls.js";
import { deployment } from "./deployment.js";
import { formationNotes } from "./formation.js";
import { budgetMeter } from "./status.js";

/** @import { Scene } from "reprise/scene.js" */
/** @import { Card } from "./cards.js" */
/** @import { Placing } from "./deployment.js" */

/**
 * @param {Scene} scene
 * @param {number} seat
 */
export function duelShop(scene, seat) {
  const { content, state, event, selected, select } = scene;
  const { points, units, locked } = state.sides[seat];
  const { budget, formations } = event.overlay;
  const formation = formations[seat];
  const team = duelCards(content, units, formation);
  const stock = Object.keys(content.units).map(
    (unit) => team.find((card) => card.unit === unit) ?? plainCard(content, unit),
  );
  const chosen = stock.find(({ unit }) => unit === selected?.unit);
  const choose = (/** @type {Card} */ card) => select(card === chosen ? null : { unit: card.unit });
  /** @type {Placing} */
  const placing = { act: (x, y) => playing(scene, "place", { unit: chosen?.unit, x, y }) };
  const onSale = (/** @type {Card} */ card) => {
    const isOwned = team.includes(card);
    const outer = { class: isOwned && (card.cell === undefined ? "owned idle" : "owned") };
    const face = { "aria-pressed": card === chosen, onclick: () => choose(card) };
    return unitCard(content, card, { outer, face }, tradeButton(scene, card, isOwned));
  };
  const shown = chosen ?? stock[0];
  const placed = formation.units.find((/** @type {any} */ it) => it.cell === shown.cell);
  return h(
    "div.prepare",
    null,
    h(
      "div.column",
      null,
      h(
        "section.card.field",
        null,
        h(
          "header.heading",
          null,
          h("h2", null, locked ? [mark("lock"), " Locked in"] : "Your team"),
          budgetMeter(budget - points, budget, "points"),
        ),
        deployment({ content, cards: team, formation, chosen, choose, placing }),
        prompt(opponent(scene, 1 - seat), locked ? WAITING : nextStep(scene, team, chosen)),
      ),
      formationNotes(content, formation, chosen),
    ),
    h(
      "div.column",
      null,
      h("ul.hand.stock", { "aria-label": "Units for sale" }, stock.map(onSale)),
      details(content, shown, placed),
    ),
  );
}

const WAITING = "The battle starts once both teams are locked in.";

/**
 * A unit is selected as it is bought, so that the next press can place it.
 * @param {Scene} scene
 * @param {Card} card
 * @param {boolean} isOwned
 */
function tradeButton(scene, { unit, cost }, isOwned) {
  const trade = playing(scene, isOwned ? "sell" : "buy", { unit });
  const act = () => {
    trade?.();
    scene.select({ unit });
  };
  const verb = isOwned ? "Sell" : "Buy";
  const label = `${verb} ${unitOf(scene.content, unit).title} for ${cost} points`;
  const props = { ...pressing(trade && act), "aria-label": label };
  return h("button.offer", props, verb, price(cost, "points"));
}

/**
 * @param {Scene} scene
 * @param {number} seat
 */
function opponent({ players, state }, seat) {
  const { locked } = state.sides[seat];
  return h(
    "span.opponent",
    { "data-locked": locked },
    h("bdi", null, players[seat]),
    locked ? " has locked in a hidden team." : " is choosing a hidden team.",
  );
}

/**
 * @param {Scene} scene
 * @param {Card[]} team
 * @param {Card | undefined} chosen
 */
function nextStep(scene, team, chosen) {
  const title = (/** @type {Card} */ card) => unitOf(scene.content, card.unit).title;
  const idle = team.filter(({ cell }) => cell === undefined);
  if (chosen && idle.includes(chosen)) return `Choose a cell for ${title(chosen)}.`;
  if (idle.length > 0) return `Choose ${title(idle[0])}, then a cell: only placed units fight.`;
  if (team.length === 0) return "Buy a unit, then place it in the two nearest rows.";
  // No command at all is legal while earlier steps are played back.
  const isSpent = scene.legal.length > 0 && !legalCommand(scene, "buy", {});
  return isSpent
    ? "No more can be bought. Move or sell a unit, or press Lock in."
    : "Buy another unit, move one, or press Lock in.";
}
