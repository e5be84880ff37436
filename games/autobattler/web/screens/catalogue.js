// Entries of the content, by id, and the small pictures that every screen shares.

import { h } from "reprise/dom.js";
import { stroked } from "reprise/icons.js";
import { titled } from "reprise/words.js";

/** @import { Child } from "reprise/dom.js" */

/**
 * @param {any} content
 * @param {string} id
 * @returns {any} Undefined if there is no such unit, as in a refused command
 */
export function unitOf(content, id) {
  const rosters = [content, ...Object.values(content.factions ?? {})].map((it) => it.units ?? {});
  const unit = rosters.find((units) => Object.hasOwn(units, id))?.[id];
  return unit && { title: titled(id), ...unit };
}

/**
 * @param {any} content
 * @param {string} id
 */
export function spellOf(content, id) {
  return { title: titled(id), ...content.spells[id] };
}

/**
 * The title of a skill, an aura or a synergy.
 * @param {any} table
 * @param {string} id
 * @returns {string}
 */
export function titleOf(table, id) {
  return table?.[id]?.title ?? titled(id);
}

/** @param {Child} glyph A group on a square of 24 */
export function emblem(glyph) {
  return h("svg.emblem", { viewBox: "0 0 24 24", "aria-hidden": true }, glyph);
}

const MARKS = {
  hp: "M12 20S4 15 4 9.5A4.2 4.2 0 0112 7.5 4.2 4.2 0 0120 9.5C20 15 12 20 12 20z",
  attack: "M20 4l-1 5-8 8-4-4 8-8zM5 11l8 8M8 16l-4 4",
  armour: "M12 3l7 3v5c0 5-3 8-7 10-4-2-7-5-7-10V6z",
  range: "M4 20L20 4M12 4h8v8",
  gold: "M12 3a9 9 0 100 18 9 9 0 000-18zM12 8l3 4-3 4-3-4z",
  up: "M6 12l6-6 6 6M6 19l6-6 6 6",
  spell: "M12 3l2.2 6.8L21 12l-6.8 2.2L12 21l-2.2-6.8L3 12l6.8-2.2z",
  lock: "M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 017 0v3",
  cup: "M7 4h10v6a5 5 0 01-10 0zM7 6H4c0 4 1 5 3.5 5.5M17 6h3c0 4-1 5-3.5 5.5M12 15v5M8 20h8",
  flag: "M6 21V3M6 4h13l-3 3 2 2-3 1 3 3H6",
};

/** @param {keyof typeof MARKS} name */
export function mark(name) {
  return stroked(MARKS[name]);
}

/** @param {number} amount */
export function price(amount, unit = "gold") {
  return h("span.price", { role: "img", "aria-label": `${amount} ${unit}` }, mark("gold"), amount);
}

/** @param {number} change */
export function signed(change) {
  return change < 0 ? `−${-change}` : `+${change}`;
}
