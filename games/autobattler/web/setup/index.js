// The choices before a run: a faction, a leader, two spells and a deck. A duel has none.

import { h } from "reprise/dom.js";
import { icon } from "reprise/icons.js";
import { counted } from "reprise/words.js";
import { factionColour } from "../glyphs.js";
import { mark, spellOf } from "../screens/catalogue.js";
import { factionCard, leaderCard } from "../screens/faction.js";
import { spellWords } from "../screens/glossary.js";
import { deckBuilder, isDeckOf } from "./deck.js";

/** @import { Child, Props } from "reprise/dom.js" */
/** @import { SetupScene } from "reprise/scene.js" */
/** @typedef {{ faction: string, leader: string, spells: string[], deck: string[] }} Setup */

/**
 * @param {any} content
 * @param {any} last
 */
export function firstSetup(content, last) {
  return isDuel(content) ? {} : completed(content, last);
}

/**
 * @param {any} setup
 * @param {any} content
 */
export function setupProblem(setup, content) {
  const missing = setup.deck ? content.deck.size - setup.deck.length : 0;
  return missing > 0 ? `The deck needs ${counted(missing, "more card")}.` : undefined;
}

/**
 * @param {any} wanted
 * @param {SetupScene} scene
 */
export function drawSetup(wanted, scene) {
  const { content, isFixed } = scene;
  if (isDuel(content)) return duelIntroduction(content);
  const setup = completed(content, wanted);
  const { leaders } = content.factions[setup.faction];
  /** @type {(isChosen: boolean, next: Partial<Setup>) => Props | undefined} */
  const option = (isChosen, next) =>
    isFixed
      ? undefined
      : {
          "aria-pressed": isChosen,
          onclick: () => isChosen || scene.choose(completed(content, next)),
        };
  const faction = (/** @type {string} */ faction) =>
    factionCard(content, faction, option(faction === setup.faction, { faction }));
  const leader = (/** @type {string} */ leader) => {
    const next = { ...setup, leader, spells: undefined };
    return leaderCard(content, next, option(leader === setup.leader, next));
  };
  const spell = (/** @type {string} */ id) => {
    const next = { ...setup, spells: [setup.spells[1], id] };
    return spellCard(content, id, option(setup.spells.includes(id), next));
  };
  /** @type {(name: string, cards: Child) => Child} */
  const step = (name, cards) => [h("h2", null, name), h("div.choices", null, cards)];
  return h(
    "div.autobattler.setup",
    { "data-phase": "setup", style: { "--faction": factionColour(setup.faction) } },
    isFixed
      ? h(
          "div.choices",
          null,
          faction(setup.faction),
          leader(setup.leader),
          setup.spells.map(spell),
        )
      : [
          step("Choose a faction", Object.keys(content.factions).map(faction)),
          step("Choose its leader", Object.keys(leaders).map(leader)),
          step("Take two spells", leaders[setup.leader].spells.map(spell)),
        ],
    deckBuilder(setup, scene),
  );
}

/** @param {any} content */
function isDuel(content) {
  return !content.factions;
}

/**
 * Completes a partial setup. A choice that is missing, or is not in the content, gets a default.
 * @param {any} content
 * @param {Partial<Setup> | null} wanted
 * @returns {Setup}
 */
function completed(content, wanted) {
  const among = (/** @type {object} */ table, id = "") =>
    Object.hasOwn(table, id) ? id : Object.keys(table)[0];
  const faction = among(content.factions, wanted?.faction);
  const { leaders, starter } = content.factions[faction];
  const leader = among(leaders, wanted?.leader);
  const own = leaders[leader].spells;
  const spells = wanted?.spells?.every((it) => own.includes(it)) ? wanted.spells : own.slice(0, 2);
  const deck = wanted?.deck && isDeckOf(content, faction, wanted.deck) ? wanted.deck : starter;
  return { faction, leader, spells, deck };
}

/**
 * A spell's card. With `props` it is a button, and without them it is only for show.
 * @param {any} content
 * @param {string} id
 * @param {Props} [props]
 */
function spellCard(content, id, props) {
  const spell = spellOf(content, id);
  return h(
    props ? "button.choice" : "div.choice",
    { ...props, "data-spell": id },
    h(
      "span.text",
      null,
      h("strong", null, mark("spell"), " ", spell.title),
      h("span.small", null, spellWords(spell)),
    ),
    props?.["aria-pressed"] && h("span.tick", null, icon("pass")),
  );
}

/** @param {any} content */
function duelIntroduction({ team }) {
  const words = `Each player spends ${team.budget} points on units, and places them in secret. Once both have locked in, the teams fight one battle.`;
  return h("div.autobattler", null, h("p.card", null, words));
}
