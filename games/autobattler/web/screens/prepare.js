// Before a battle: the deployment, the hand with its upgrades, and the spells.

import { h } from "reprise/dom.js";
import { titled } from "reprise/words.js";
import { withOverlay, details, TIERS, unitCard } from "./cards.js";
import { mark, price, spellOf, unitOf } from "./catalogue.js";
import { deployment } from "./deployment.js";
import { spellWords, timingWords } from "./glossary.js";
import { budgetMeter } from "./status.js";

/** @import { Card } from "./cards.js" */
/** @import { Controls, Screen } from "./run.js" */

/**
 * @param {Screen} scene
 * @param {Controls} [controls]
 */
export function prepare({ content, event, selected, select }, controls) {
  const { state, overlay, action } = event;
  const cards = withOverlay(content, overlay, [...state.hand, ...state.field]);
  const touched = (action?.command?.place ?? action?.command?.upgrade)?.card;
  // In a replay, the reader's selection lasts for one event. After that, the card in each command
  // is selected again.
  const isChosen = selected?.card !== undefined && (controls || selected.at === event.at);
  const chosen = cards.find(({ key }) => key === (isChosen ? selected.card : !controls && touched));
  const choose = (/** @type {Card} */ card) =>
    select({ card: card === chosen ? null : card.key, at: event.at });
  const placing = controls && {
    over: selected?.over,
    point: (/** @type {number | undefined} */ over) => select({ card: chosen?.key, over }),
    act(/** @type {number} */ x, /** @type {number} */ y) {
      const command = { place: { card: chosen?.key, x, y } };
      return controls.can(command) ? () => controls.send(command) : undefined;
    },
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
      h("span.small", null, isPlaced ? "On the field" : ["Place ", price(card.cost)]),
      upgrade(content, card, controls),
    );
  };
  const { formation, budget } = overlay;
  const number = state.wins + state.losses + 1;
  const placed = formation.units.find((/** @type {any} */ it) => it.cell === chosen?.cell);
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
          h(
            "h2",
            null,
            `${state.phase === "waiting" ? "Locked in" : "Deploy"} for battle ${number}`,
          ),
          budgetMeter(budget.spent, budget.total, "gold"),
        ),
        deployment({ content, cards, formation, chosen, choose, placing }),
        controls && h("p.small.hint", { role: "status" }, hint(content, chosen, controls)),
      ),
      chosen && details(content, chosen, placed),
    ),
    h(
      "div.column",
      null,
      h("section", null, h("h3", null, "Hand and upgrades"), h("ul.hand", null, cards.map(held))),
      spells(content, state, timingWords(overlay.spells_below), controls),
    ),
  );
}

/**
 * @param {any} content
 * @param {Card | undefined} card
 * @param {Controls} controls
 */
function hint(content, card, { legal }) {
  if (!card) return "Choose a card, then a cell in the two nearest rows.";
  const { title } = unitOf(content, card.unit);
  if (card.cell !== undefined) return `Choose a cell to move ${title}. Moving is free.`;
  return legal.some((command) => command.place?.card === card.key)
    ? `Choose a cell for ${title}. It costs ${card.cost} gold, and is never sold back.`
    : `There is not enough gold to place ${title}, which costs ${card.cost}.`;
}

/**
 * @param {any} content
 * @param {Card} card
 * @param {Controls} [controls]
 */
function upgrade(content, { key, unit, tier = 1, upgrade_cost: cost }, controls) {
  if (cost === undefined) return h("span.small.muted", null, "Top tier");
  const words = [mark("up"), TIERS[tier + 1], price(cost)];
  if (!controls) return h("span.small.offer", { title: "The next upgrade" }, words);
  const command = { upgrade: { card: key } };
  const label = `Upgrade ${unitOf(content, unit).title} to tier ${tier + 1} for ${cost} gold`;
  const props = { "aria-label": label, title: label, disabled: !controls.can(command) };
  return h("button.offer", { ...props, onclick: () => controls.send(command) }, words);
}

/**
 * @param {any} content
 * @param {any} state
 * @param {Record<string, string>} timings
 * @param {Controls} [controls]
 */
function spells(content, state, timings, controls) {
  const about = (/** @type {string} */ id) => {
    const spell = spellOf(content, id);
    const title = h("strong", { title: spell.lore }, mark("spell"), " ", spell.title);
    return h("div.about", null, title, h("p.small.muted", null, spellWords(spell)));
  };
  /** @type {(it: { spell: string, timing: string }, slot: number) => any} */
  const row = ({ spell, timing: now }, slot) => {
    const option = (/** @type {string} */ timing) => {
      const command = { time_spell: { slot, timing } };
      const props = {
        "aria-pressed": timing === now,
        title: timings[timing],
        disabled: timing !== now && !controls?.can(command),
        onclick: () => timing !== now && controls?.send(command),
      };
      return h("button", props, titled(timing));
    };
    const group = { role: "group", "aria-label": `Timing of ${spellOf(content, spell).title}` };
    return h(
      "li",
      { "data-spell": spell, "data-timing": now },
      about(spell),
      h(
        "div.when",
        null,
        h("div.timings", group, Object.keys(timings).map(option)),
        h("p.small.muted", null, timings[now]),
      ),
    );
  };
  /** @type {(it: { spell: string }, slot: number) => any} */
  const swap = ({ spell }, slot) => {
    const command = { swap_spell: { slot } };
    const props = { disabled: !controls?.can(command), onclick: () => controls?.send(command) };
    return h("button.offer", props, `Replace ${spellOf(content, spell).title}`);
  };
  const terms = ["In the shop for ", price(state.shop.cost)];
  return h(
    "section",
    null,
    h("h3", null, "Spells"),
    h(
      "ul.card.spells",
      null,
      state.spells.map(row),
      h(
        "li.shop",
        null,
        about(state.shop.spell),
        h(
          "div.when",
          null,
          h("p.small", null, terms, !state.last_battle && " after the first battle"),
          controls && state.last_battle && h("div.chips", null, state.spells.map(swap)),
        ),
      ),
    ),
  );
}
