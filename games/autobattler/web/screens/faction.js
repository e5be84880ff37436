// Factions and leaders: the cards to choose from, and the banner that opens a replay.

import { h } from "reprise/dom.js";
import { icon } from "reprise/icons.js";
import { titled } from "reprise/words.js";
import { factionColour, factionGlyph } from "../glyphs.js";
import { emblem, spellOf } from "./catalogue.js";
import { abilityWords, perkWords } from "./glossary.js";
import { portrait } from "./portrait.js";

/** @import { Props } from "reprise/dom.js" */

/**
 * A faction's card. With `props` it is a button, and without them it is only for show.
 * @param {any} content
 * @param {string} id
 * @param {Props} [props]
 */
export function factionCard(content, id, props) {
  const { title, lore, bonus } = content.factions[id];
  const { flammable, ...boons } = bonus;
  const boon = perkWords(boons).join(", ");
  const rest = perkWords(flammable && { flammable });
  return h(
    props ? "button.choice" : "div.choice",
    { ...props, "data-faction": id, style: { "--faction": factionColour(id) } },
    h("span.arms", null, emblem(factionGlyph(id))),
    h(
      "span.text",
      null,
      h("strong", null, title),
      h(
        "span",
        null,
        h("b.boon", null, titled(boon)),
        rest.map((words) => `, but ${words}`),
      ),
      h("span.lore", null, lore),
    ),
    props?.["aria-pressed"] && h("span.tick", null, icon("pass")),
  );
}

/**
 * @param {any} content
 * @param {{ faction: string, leader: string }} ids
 * @param {Props} [props]
 */
export function leaderCard(content, { faction, leader }, props) {
  const { title, lore, passive, spells } = content.factions[faction].leaders[leader];
  const titles = spells.map((/** @type {string} */ id) => spellOf(content, id).title);
  return h(
    props ? "button.choice" : "div.choice",
    { ...props, "data-choice": leader, style: { "--faction": factionColour(faction) } },
    portrait(faction, leader),
    h(
      "span.text",
      null,
      h("strong", null, title),
      h("span", null, h("b.boon", null, passive.title), ": ", abilityWords(content, passive)),
      h("span.small", null, titles.join(" · ")),
      h("span.lore", null, lore),
    ),
    props?.["aria-pressed"] && h("span.tick", null, icon("pass")),
  );
}
