// The screens before a run: the player's name, if the token has none, and then the choice of a
// faction, a leader and two spells.

import { h } from "reprise/dom.js";
import { icon } from "reprise/icons.js";
import { factionColour } from "../glyphs.js";
import { mark, spellOf, unitOf } from "../screens/catalogue.js";
import { factionCard, leaderCard } from "../screens/faction.js";
import { spellWords } from "../screens/glossary.js";

/** @typedef {{ faction: string, leader: string, spells: string[] }} Setup */

/** @param {(name: string) => void} enter */
export function nameForm(enter) {
  const onsubmit = (/** @type {any} */ event) => {
    event.preventDefault();
    enter(event.target.elements.player.value.trim());
  };
  const field = { name: "player", required: true, pattern: ".*\\S.*", autocomplete: "off" };
  return h(
    "form.card.name",
    { onsubmit },
    h("h2", null, "Who is playing?"),
    h("p.muted", null, "Runs are rated under this name, and it stays in their logs for good."),
    h("label", null, "Player's name", h("input", field)),
    h("button.primary", null, "Continue"),
  );
}

/**
 * Completes a partial setup. A choice that is missing, or is not in the content, gets a default.
 * @param {any} content
 * @param {Partial<Setup> | undefined} wanted
 * @returns {Setup}
 */
function completed(content, wanted) {
  const among = (/** @type {object} */ table, id = "") =>
    Object.hasOwn(table, id) ? id : Object.keys(table)[0];
  const faction = among(content.factions, wanted?.faction);
  const { leaders } = content.factions[faction];
  const leader = among(leaders, wanted?.leader);
  const own = leaders[leader].spells;
  const spells = wanted?.spells?.every((it) => own.includes(it)) ? wanted.spells : own.slice(0, 2);
  return { faction, leader, spells };
}

/**
 * @param {any} content
 * @param {Partial<Setup> | undefined} wanted
 * @param {(wanted: Partial<Setup>) => void} want
 * @param {(setup: Setup) => void} start
 */
export function setupScreen(content, wanted, want, start) {
  const setup = completed(content, wanted);
  const { title, leaders, starter } = content.factions[setup.faction];
  /** @type {(isChosen: boolean, next: Partial<Setup>) => import("reprise/dom.js").Props} */
  const option = (isChosen, next) => ({
    "aria-pressed": isChosen,
    onclick: () => isChosen || want(next),
  });
  const faction = (/** @type {string} */ faction) =>
    factionCard(content, faction, option(faction === setup.faction, { faction }));
  const leader = (/** @type {string} */ leader) => {
    const ids = { faction: setup.faction, leader };
    return leaderCard(content, ids, option(leader === setup.leader, ids));
  };
  const spell = (/** @type {string} */ id) => {
    const entry = spellOf(content, id);
    const isChosen = setup.spells.includes(id);
    return h(
      "button.choice",
      { ...option(isChosen, { ...setup, spells: [setup.spells[1], id] }), "data-spell": id },
      h(
        "span.text",
        null,
        h("strong", null, mark("spell"), " ", entry.title),
        h("span.small", null, spellWords(entry)),
      ),
      isChosen && h("span.tick", null, icon("pass")),
    );
  };
  /** @type {(name: string, cards: import("reprise/dom.js").Children) => any} */
  const step = (name, cards) => [h("h2", null, name), h("div.choices", null, cards)];
  const deck = starter.map((/** @type {string} */ id) => unitOf(content, id).title).join(", ");
  return [
    h(
      "div.autobattler.setup",
      { "data-phase": "setup", style: { "--faction": factionColour(setup.faction) } },
      step("Choose a faction", Object.keys(content.factions).map(faction)),
      step("Choose its leader", Object.keys(leaders).map(leader)),
      step("Take two spells", leaders[setup.leader].spells.map(spell)),
      h("p.small.muted", null, h("b", null, "The deck: "), deck),
    ),
    h(
      "footer.card.orders",
      null,
      h("p", null, h("b", null, leaders[setup.leader].title), ` of ${title}`),
      h("button.primary", { onclick: () => start(setup) }, "Start the run"),
    ),
  ];
}
