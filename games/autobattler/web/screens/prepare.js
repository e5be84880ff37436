// Before a battle: the deployment, the hand with its upgrades, and the spells.

import { h } from "reprise/dom.js";
import { withOverlay, details, TIERS, unitCard } from "./cards.js";
import { mark, price, unitOf } from "./catalogue.js";
import { legalCommand, playing, pressing, prompt } from "./controls.js";
import { deployment } from "./deployment.js";
import { formationNotes } from "./formation.js";
import { spells } from "./spells.js";
import { budgetMeter } from "./status.js";

/** @import { Child } from "reprise/dom.js" */
/** @import { Scene } from "reprise/scene.js" */
/** @import { Card } from "./cards.js" */
/** @import { Placing } from "./deployment.js" */

/**
 * @param {Scene} scene
 * @param {Child} [result] The result of the battle just fought, for a player's prompt
 */
export function prepare(scene, result) {
  const { content, event, selected, select, isLive } = scene;
  const { state, overlay, action } = event;
  const cards = withOverlay(content, overlay, [...state.hand, ...state.field]);
  const { pick, place, upgrade: upgraded } = action?.command ?? {};
  const touched = (pick ?? place ?? upgraded)?.card;
  // In a replay, the reader's selection lasts for one event. After that, the card in each command
  // is selected again.
  const isChosen = selected?.card !== undefined && (isLive || selected.at === event.at);
  const chosen = cards.find(({ key }) => key === (isChosen ? selected.card : !isLive && touched));
  const choose = (/** @type {Card} */ card) =>
    select({ card: card === chosen ? null : card.key, at: event.at });
  /** @type {Placing} */
  const placing = {
    over: selected?.over,
    point: (over) => select({ card: chosen?.key, over }),
    act: (x, y) => playing(scene, "place", { card: chosen?.key, x, y }),
  };
  const held = (/** @type {Card} */ card) => {
    const isPlaced = card.cell !== undefined;
    const outer = {
      class: card.key === touched && "fresh",
      "data-place": isPlaced ? "field" : "hand",
    };
    return unitCard(
      content,
      card,
      { outer, face: { "aria-pressed": card === chosen, onclick: () => choose(card) } },
      h("span.small", null, isPlaced ? "Placed" : ["Place ", price(card.cost)]),
      upgrade(scene, card),
    );
  };
  const { formation, budget, pay } = overlay;
  const number = state.wins + state.losses + 1;
  const shown = chosen ?? (isLive ? cards[0] : undefined);
  const placed = formation.units.find((/** @type {any} */ it) => it.cell === shown?.cell);
  const stakes = ["A win pays ", price(pay.win), ", and a loss ", price(pay.loss), "."];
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
          h("h2", null, `Battle ${number}`, state.phase === "waiting" && ": locked in"),
          budgetMeter(budget.spent, budget.total, "gold"),
        ),
        deployment({ content, cards, formation, chosen, choose, placing: isLive && placing }),
        isLive && prompt(result ?? stakes, nextStep(scene, chosen)),
      ),
      formationNotes(content, formation, chosen),
    ),
    h(
      "div.column",
      null,
      h("section", null, h("h3", null, "Hand and upgrades"), h("ul.hand", null, cards.map(held))),
      shown && details(content, shown, placed),
      spells(scene),
    ),
  );
}

/**
 * @param {Scene} scene
 * @param {Card | undefined} card
 */
function nextStep(scene, card) {
  const { phase, field } = scene.event.state;
  if (phase === "waiting") return "The referee is finding an opponent.";
  if (!card) {
    return field.length > 0
      ? "Choose a card to place or move, buy an upgrade, or press Fight."
      : "Choose a card, then a cell in the two nearest rows.";
  }
  const { title } = unitOf(scene.content, card.unit);
  if (card.cell !== undefined)
    return `Move ${title} for free, choose another card, or press Fight.`;
  // No command at all is legal while earlier steps are played back.
  const isTooDear = scene.legal.length > 0 && !legalCommand(scene, "place", { card: card.key });
  return isTooDear
    ? `There is not enough gold to place ${title}, which costs ${card.cost}.`
    : `Choose a cell for ${title}. It costs ${card.cost} gold, and is never sold back.`;
}

/**
 * @param {Scene} scene
 * @param {Card} card
 */
function upgrade(scene, { key, unit, tier = 1, upgrade_cost: cost }) {
  const isTop = cost === undefined;
  const words = isTop ? "Top tier" : [mark("up"), TIERS[tier + 1], price(cost)];
  if (!scene.isLive) return h("span.small.offer", { title: !isTop && "The next upgrade" }, words);
  const { title } = unitOf(scene.content, unit);
  const label = isTop ? null : `Upgrade ${title} to tier ${tier + 1} for ${cost} gold`;
  const props = pressing(playing(scene, "upgrade", { card: key }));
  return h("button.offer", { ...props, "aria-label": label, title: label }, words);
}
