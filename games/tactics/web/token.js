// A unit's token and signs. The emblem repeats the colour, and the outline gives the side.

import { h } from "reprise/dom.js";

/** @import { Unit } from "./effects.js" */

/**
 * SVG paths in a 24 × 24 box.
 * @type {Record<string, string>}
 */
export const GLYPHS = {
  grey: "M12 3l7.5 2.5v6c0 4.5-3 7.8-7.5 9.5-4.5-1.7-7.5-5-7.5-9.5v-6zM12 3v18M4.5 11h15",
  orange: "M5 19L19 5M11.5 5H19v7.5M3.5 16H8v4.5M6.5 13H11v4.5",
  yellow: "M4 7V4h3M4 4l16 16M17 4h3v3M20 4L4 20M13.5 19l5.5-5.5M10.5 19L5 13.5",
  red: "M9.5 4h5v5.5H20v5h-5.5V20h-5v-5.5H4v-5h5.5z",
  blue: "M13.5 3L5 13.5h6L10 21l9-11h-6z",
  green: "M6.5 16.5C3.5 9 10 4 20 4c0 10-5 16-12 13.5M4 21c2-5 5-8 10-11",
  shield: "M12 4l7 2.5v5c0 4-3 7-7 8.5-4-1.5-7-4.5-7-8.5v-5z",
  empower: "M12 20V5M5.5 11L12 4.5l6.5 6.5",
  weaken: "M12 4v15M5.5 13l6.5 6.5 6.5-6.5",
  haste: "M5 6l6 6-6 6M13 6l6 6-6 6",
  slow: "M6 4h12L6 20h12z",
  hp: "M12 20C2 13 3 5 8.5 5 10 5 11.3 6 12 7.5 12.7 6 14 5 15.5 5 21 5 22 13 12 20z",
  attack: "M15 4h5v5M20 4L4 20M5.5 12l6.5 6.5",
  range: "M12 5a7 7 0 100 14 7 7 0 000-14M12 2v6M12 16v6M2 12h6M16 12h6",
  movement: "M4 19h6v-7h9M15 7l5 5-5 5",
  mana: "M12 3c4 5 6.5 8 6.5 11.5a6.5 6.5 0 01-13 0C5.5 11 8 8 12 3z",
};

const ROUND = "M0-30a30 30 0 100 60 30 30 0 000-60z";
const SQUARE = "M-19-29h38l10 10v38l-10 10h-38l-10-10v-38z";

/**
 * A token of radius 30 around the origin. A unit that belongs to no side is a plain tile.
 * @param {string} colour
 * @param {number} [side]
 */
export function token(colour, side) {
  return h(
    "g.token",
    { "data-colour": colour, "data-side": side },
    side === undefined
      ? h("rect.body", { x: -31, y: -31, width: 62, height: 62, rx: 16 })
      : h("path.body", { d: side === 0 ? ROUND : SQUARE }),
    h("path.emblem", { d: GLYPHS[colour], transform: "scale(1.55) translate(-12 -12)" }),
  );
}

/**
 * A token to put in a line of text. Without a colour, it shows only the side's shape.
 * @param {string} colour
 * @param {number} [side]
 */
export function chip(colour, side) {
  return h("svg.chip", { viewBox: "-34 -34 68 68", "aria-hidden": true }, token(colour, side));
}

/**
 * A unit's banked charges, if it has any, followed by the dot for its condition at the origin.
 * @param {Pick<Unit, "condition" | "charges">} unit
 */
export function gauge({ condition, charges }) {
  const wide = charges > 0 ? 4 + 13 * String(charges).length : 0;
  return h(
    "g.gauge",
    { "data-condition": condition ? "met" : "unmet" },
    h("rect", { x: -14 - wide, y: -14, width: 28 + wide, height: 28, rx: 14 }),
    charges > 0 && h("text.charges", { x: -13, y: 7.5 }, charges),
    h("circle.dot", { r: 11 }),
    h("path", { d: condition ? "M-5 0l3.5 4 6.5-8" : "M-4-4l8 8M4-4l-8 8" }),
  );
}

/**
 * A gauge to put in a line of text.
 * @param {Pick<Unit, "condition" | "charges">} unit
 */
export function smallGauge(unit) {
  return h("svg.small-gauge", { viewBox: "-46 -16 62 32", "aria-hidden": true }, gauge(unit));
}
