// The emblems of roles and factions. Each is an SVG group in a 24 × 24 box, in the text's colour.

import { h } from "reprise/dom.js";

/** @typedef {[solid: string, lines: string]} Emblem */

/** @type {Record<string, Emblem>} */
const UNITS = {
  tank: [
    "M12 2.5l8 2.7v6c0 5-3.3 8.5-8 10.3z",
    "M12 2.5l8 2.7v6c0 5-3.3 8.5-8 10.3-4.7-1.8-8-5.3-8-10.3v-6z",
  ],
  melee: ["M21 3l-.7 4.3-9.3 8.7-3-3 8.7-9.3z", "M5.5 11.5l7 7M9 15l-5 5M3 19l2 2"],
  ranged: ["M21 3l-1.3 5-3.7-3.7z", "M5 4c9 0 15 6 15 15zM18 6L5 19M4 16.5h3.5V20"],
  mage: ["M13.5 2.5L16 4.5l-1.5 1L17 15H7l3-9z", "M6 18h12l3.5 2.5h-19z"],
  support: ["M7 4h13l-3.5 4.5L20 13H7z", "M5 2.5v19M3 21.5h4"],
  control: [
    "M12 13l-3.5 7h7zM9.5 8h5L12 11z",
    "M5 3h14M5 21h14M7 3c0 5 3 6.5 4 9-1 2.5-4 4-4 9M17 3c0 5-3 6.5-4 9 1 2.5 4 4 4 9",
  ],
  cavalry: [
    "M7 19c0-4 3-5 4.5-8.5L6.5 13 4 10.5 9.5 5l.5-2.5L12.5 4C18 5 19 11 18.5 19z",
    "M5.5 21.5H20",
  ],
  spear_wall: ["M21.5 2.5c-.5 4-2 7-6 7.5L14 8.5c.5-4 3.5-5.5 7.5-6z", "M15 9L3 21M10.5 9.5l4 4"],
};

/** @type {Record<string, Emblem>} */
const FACTIONS = {
  order: ["M3.5 7l4.5 4.5L12 4l4 7.5L20.5 7 19 17H5z", "M5 20.5h14"],
  chaos: [
    "M4 3c0 4 2 6 5 6.5h6c3-.5 5-2.5 5-6.5 2.5 5 1 8.5-3 10.5L12 21.5 7 13.5C3 11.5 1.5 8 4 3z",
    "",
  ],
  nature: ["M20 4C9 4 4.5 9 6.5 17.5z", "M20 4c0 10-5 15.5-13.5 13.5L3.5 20.5"],
  shadow: ["M20 15.5A9 9 0 119.5 3.3 7.5 7.5 0 0020 15.5z", "M17 4v5M14.5 6.5h5"],
  arcane: ["M12 6.5l1.5 4 4 1.5-4 1.5-1.5 4-1.5-4-4-1.5 4-1.5z", "M12 2l8.7 5v10L12 22l-8.7-5V7z"],
  machine: [
    "M12 10a2 2 0 100 4 2 2 0 000-4z",
    "M10 2.5h4l.6 3 1.8 1 2.8-1 2 3.5L19 11v2l2.2 2-2 3.5-2.8-1-1.8 1-.6 3h-4l-.6-3-1.8-1-2.8 1-2-3.5L5 13v-2L2.8 9l2-3.5 2.8 1 1.8-1z",
  ],
};

/** @type {Emblem} */
const PLAIN = ["M12 8l4 4-4 4-4-4z", "M12 3l9 9-9 9-9-9z"];

/** @type {Record<string, string>} */
const COLOURS = {
  order: "light-dark(#8a6508, #ecc65c)",
  chaos: "light-dark(#b42a2a, #ff8f85)",
  nature: "light-dark(#2c7a35, #80d68a)",
  shadow: "light-dark(#6b3fb0, #c0a0f8)",
  arcane: "light-dark(#0b6fa8, #6ccbf7)",
  machine: "light-dark(#566270, #b2bfcd)",
};

/**
 * A unit's emblem is that of its role, except that riders and spears have their own.
 * @param {{ role: string, tags?: string[] } | undefined} unit An entry of the content
 */
export function unitGlyph(unit) {
  const kind = ["cavalry", "spear_wall"].find((tag) => unit?.tags?.includes(tag));
  return emblem(UNITS[kind ?? unit?.role ?? ""]);
}

/** @param {string} id */
export function factionGlyph(id) {
  return emblem(FACTIONS[id]);
}

/** @param {string} id */
export function factionColour(id) {
  return COLOURS[id] ?? "var(--muted)";
}

/** @param {Emblem} paths */
function emblem([solid, lines] = PLAIN) {
  const pen = { stroke: "currentColor", "stroke-linecap": "round", "stroke-linejoin": "round" };
  return h(
    "g",
    pen,
    h("path", { d: solid, fill: "currentColor", "stroke-width": 0.8 }),
    lines && h("path", { d: lines, fill: "none", "stroke-width": 1.8 }),
  );
}
