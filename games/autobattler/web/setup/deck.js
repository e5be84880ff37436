// The deck builder: any of a faction's units, within the limits that the catalogue gives.

import { h } from "reprise/dom.js";
import { counted } from "reprise/words.js";
import { details, plainCard, unitCard } from "../screens/cards.js";
import { price, unitOf } from "../screens/catalogue.js";
import { pressing } from "../screens/controls.js";

/** @import { SetupScene } from "reprise/scene.js" */
/** @typedef {{ faction: string, deck: string[] }} Choice */

/**
 * Whether these units are a deck of the faction, or the start of one.
 * @param {any} content
 * @param {string} faction
 * @param {string[]} deck
 */
export function isDeckOf(content, faction, deck) {
  const { size, copies } = content.deck;
  const isAllowed = (/** @type {string} */ unit) =>
    Object.hasOwn(content.factions[faction].units, unit) && copiesIn(deck, unit) <= copies;
  return deck.length <= size && deck.every(isAllowed);
}

/** @type {(deck: string[], unit: string) => number} */
function copiesIn(deck, unit) {
  return deck.filter((it) => it === unit).length;
}

/**
 * @param {Choice} setup
 * @param {SetupScene} scene
 */
export function deckBuilder(setup, scene) {
  const { content, isFixed, selected } = scene;
  const { deck } = setup;
  const { units, starter } = content.factions[setup.faction];
  const roster = Object.keys(units).filter((unit) => !isFixed || deck.includes(unit));
  const shown = roster.find((unit) => unit === selected?.unit) ?? roster[0];
  /** @type {(label: string, units: string[]) => import("reprise/dom.js").Child} */
  const preset = (label, units) => {
    const isChange = String(units) !== String(deck);
    return h(
      "button",
      pressing(isChange && (() => scene.choose({ ...setup, deck: units }))),
      label,
    );
  };
  return [
    h(
      "header.heading",
      null,
      h("h2", null, isFixed ? "The deck" : "Build the deck"),
      !isFixed && h("span.chips", null, preset("Starter deck", starter), preset("Empty", [])),
    ),
    h(
      "div.deck-builder",
      null,
      h(
        "ul.hand",
        { "aria-label": "The faction's units" },
        roster.map((unit) => rosterCard(setup, scene, unit, unit === shown)),
      ),
      h("aside", null, tally(content, deck), details(content, plainCard(content, shown))),
    ),
  ];
}

/**
 * @param {Choice} setup
 * @param {SetupScene} scene
 * @param {string} unit
 * @param {boolean} isShown
 */
function rosterCard(setup, { content, isFixed, choose, select }, unit, isShown) {
  const { deck } = setup;
  const card = plainCard(content, unit);
  const copies = copiesIn(deck, unit);
  const { title } = unitOf(content, unit);
  /** @type {(sign: string, label: string, next: string[] | false) => import("reprise/dom.js").Child} */
  const button = (sign, label, next) => {
    const act = () => {
      select({ unit });
      choose({ ...setup, deck: next });
    };
    return !isFixed && h("button.square", { ...pressing(next && act), "aria-label": label }, sign);
  };
  const more = [...deck, unit];
  const fewer = deck.toSpliced(deck.lastIndexOf(unit), 1);
  return unitCard(
    content,
    card,
    {
      outer: { class: copies > 0 && "owned", "data-copies": copies },
      face: { "aria-pressed": isShown, onclick: () => select({ unit }) },
    },
    price(card.cost),
    h(
      "span.copies",
      null,
      button("−", `Remove ${title}`, copies > 0 && fewer),
      h("b", null, `×${copies}`),
      button("+", `Add ${title}`, isDeckOf(content, setup.faction, more) && more),
    ),
  );
}

/**
 * How full the deck is, and what it lacks.
 * @param {any} content
 * @param {string[]} deck
 */
function tally(content, deck) {
  const { size, copies } = content.deck;
  const missing = size - deck.length;
  const words =
    missing > 0
      ? `Add ${counted(missing, "more card")}, with at most ${copies} of a unit.`
      : "The deck is full. Remove a card to add another.";
  return h(
    "p.notice.tally",
    { class: missing > 0 ? "warn" : "pass", role: "status" },
    h("b", null, `${deck.length} of ${size}`),
    words,
  );
}
