// A unit's card, and the panel with its details.

import { h } from "reprise/dom.js";
import { counted, spaced, titled } from "reprise/words.js";
import { unitGlyph } from "../glyphs.js";
import { emblem, mark, unitOf } from "./catalogue.js";
import { abilityWords, auraWords, perkWords, skillWords } from "./glossary.js";

/** @import { Children, Props } from "reprise/dom.js" */
/**
 * @typedef {object} Card
 * @property {number | string} key Its number in a run, and its unit in a duel
 * @property {string} unit
 * @property {number} [tier] A duel has none
 * @property {number} cost
 * @property {number} [upgrade_cost]
 * @property {number} [cell] Where it stands, once it is placed
 * @property {any} stats
 * @property {any} [upgraded] Its stats at the next tier
 * @property {any[]} [moves] What it would have, or block, on other cells
 */

export const TIERS = ["", "I", "II", "III"];

const STATS = ["hp", "attack", "hits", "armour", "speed", "initiative", "dodge", "range", "ammo"];

/**
 * These cards of a run, each merged with its details from the overlay.
 * @param {any} content
 * @param {any} overlay
 * @param {any[]} cards
 * @returns {Card[]}
 */
export function withOverlay(content, overlay, cards) {
  return cards
    .map((it) => ({ ...it, ...overlay.cards[it.card], key: it.card, cell: cellOf(content, it) }))
    .sort((one, other) => one.key - other.key);
}

/**
 * A unit's card with its stats from the content, before any bonus.
 * @param {any} content
 * @param {string} unit
 * @returns {Card}
 */
export function plainCard(content, unit) {
  const { cost, stats, ammo } = unitOf(content, unit);
  return { key: unit, unit, cost, stats: { ...stats, ammo } };
}

/**
 * The cards of a duel's team. A placed unit has the stats that its synergies give it.
 * @param {any} content
 * @param {any[]} units
 * @param {{ units: any[] }} formation
 * @returns {Card[]}
 */
export function duelCards(content, units, formation) {
  return units.map((it) => {
    const card = plainCard(content, it.unit);
    const cell = cellOf(content, it);
    const placed = formation.units.find((unit) => unit.cell === cell);
    return { ...card, cell, stats: placed?.stats ?? card.stats };
  });
}

/**
 * The index of a card's cell, as the overlay numbers cells.
 * @param {any} content
 * @param {{ x?: number | null, y?: number | null }} card
 */
function cellOf(content, { x, y }) {
  return typeof x === "number" ? Number(y) * content.board.width + x : undefined;
}

/**
 * @param {any} content
 * @param {Card} card
 * @param {{ outer?: Props, face: Props }} props Of the whole, and of the button that is its face
 * @param {Children} foot
 */
export function unitCard(content, card, { outer, face }, ...foot) {
  const unit = unitOf(content, card.unit);
  /** @type {Parameters<typeof mark>[0][]} */
  const chief = card.stats.range > 1 ? ["hp", "attack", "range"] : ["hp", "attack", "armour"];
  const figures = chief.map((stat) =>
    h("span", { role: "img", "aria-label": `${stat} ${card.stats[stat]}`, title: stat }, [
      mark(stat),
      card.stats[stat],
    ]),
  );
  const data = { "data-card": card.key, "data-unit": card.unit, "data-tier": card.tier };
  return h(
    "li.unit-card",
    { key: card.key, ...data, ...outer },
    h(
      "button.front",
      face,
      h(
        "span.art",
        null,
        emblem(unitGlyph(unit)),
        card.tier && h("b.tier", null, TIERS[card.tier]),
      ),
      h("strong", null, unit.title),
      h("span.role", null, unit.role),
      h("span.figures", null, figures),
    ),
    h("div.foot", null, foot),
  );
}

/**
 * @param {any} content
 * @param {Card} card
 * @param {any} [placed] Its entry in the formation
 */
export function details(content, card, placed) {
  const unit = unitOf(content, card.unit);
  const stat = (/** @type {string} */ name) => {
    const now = card.stats[name];
    const next = card.upgraded?.[name] ?? card.stats[name];
    const rise = next !== now && h("small", { title: "At the next tier" }, ` → ${next}`);
    const title = name === "hp" ? "HP" : titled(name);
    return h("div", null, h("dt", null, title), h("dd", null, now, name === "dodge" && "%", rise));
  };
  const { phalanx, spreads_to: neighbours = [] } = placed ?? {};
  const facts = {
    Traits: [...(unit.tags ?? []).map(spaced), ...perkWords(unit.perks)].join(", "),
    Skills: unit.skills?.map((/** @type {string} */ id) => skillWords(content, id)).join(", "),
    Auras: unit.auras?.map((/** @type {string} */ id) => auraWords(content, id)).join(", "),
    "Tier III": unit.t3 && `${unit.t3.title}: ${abilityWords(content, unit.t3)}`,
    Phalanx: phalanx && `+${phalanx.armour} armour and +${phalanx.resolve} resolve, from the front`,
    Contagion: neighbours.length > 0 && `can spread to ${counted(neighbours.length, "neighbour")}`,
  };
  const kind = [unit.size, unit.body, unit.role].filter(Boolean).join(" ");
  return h(
    "section.card.details",
    { "data-details": card.unit },
    h("h2", null, unit.title, h("span.muted", null, ` · ${kind}`)),
    unit.lore && h("p.lore", null, unit.lore),
    h("dl.stats", null, STATS.filter((name) => typeof card.stats[name] === "number").map(stat)),
    h(
      "dl.facts.small",
      null,
      Object.entries(facts).map(([name, it]) => it && [h("dt", null, name), h("dd", null, it)]),
    ),
  );
}
