// A leader's portrait: a bust in the faction's colour. Leaders differ in their headgear.

import { h } from "reprise/dom.js";
import { factionColour, factionGlyph } from "../glyphs.js";

/** SVG paths in a 48 × 48 box, in which the face spans 17 to 31 across and 13 to 31 down. */
const HEADGEAR = {
  helm: "M15 27V19a9 9 0 0118 0v8l-4 3V20h-3.8v6h-2.4v-6H19v10zM23 10c0-6 6-8 12-5-4 0-8 1-10 5z",
  mitre: "M16 18c-1-7 3-12 8-16 5 4 9 9 8 16z",
  crown: "M16 18L14 7l6 5 4-8 4 8 6-5-2 11z",
  horns: "M16 19c-6-2-8-8-5-14 1 5 4 8 8 8 3-2 7-2 10 0 4 0 7-3 8-8 3 6 1 12-5 14l-8-2z",
  hood: "M24 5c8 4 12 14 11 25l-7 4c3-5 3-11 2-14l-6-4-6 4c-1 3-1 9 2 14l-7-4C12 19 16 9 24 5z",
  hat: "M8 20l9-4 5-11 9-2-3 4 3 9 9 4c-10-1-22-1-32 0z",
  antlers:
    "M16 19l1-5-6-2-4-7 5 4 2 1-1-7 4 7 3 2h8l3-2 4-7-1 7 2-1 5-4-4 7-6 2 1 5c-5-3-11-3-16 0z",
  tresses: "M14 34c-2-8-1-16 3-20L16 7l5 4 3-6 3 6 5-4-1 7c4 4 5 12 3 20l-4-3V20l-6-3-6 3v11z",
  cap: "M16 17c0-6 3-8 6-8V7h4v2c3 0 6 2 6 8h4v2H12v-2z",
  tricorn: "M8 13c5 1 9-1 11-5h10c2 4 6 6 11 5-2 5-9 5-16 7-7-2-14-2-16-7z",
};

/** @type {Record<string, keyof typeof HEADGEAR>} */
const WORN = {
  marshal: "helm",
  high_cleric: "mitre",
  grand_master: "crown",
  lich: "crown",
  blood_queen: "tresses",
  archfiend: "horns",
  archdruid: "antlers",
  huntmaster: "hood",
  thorn_queen: "tresses",
  guildmaster: "tricorn",
  pale_lady: "tresses",
  night_mother: "hood",
  archmage: "hat",
  timekeeper: "hood",
  abjurer: "mitre",
  chief_engineer: "cap",
  master_gunner: "tricorn",
  scrap_baron: "crown",
};

/**
 * @param {string} faction
 * @param {string} leader
 */
export function portrait(faction, leader) {
  const style = { "--faction": factionColour(faction) };
  return h(
    "svg.portrait",
    { viewBox: "0 0 48 48", "aria-hidden": true, style },
    h("path.face", { d: "M17 18a7 6 0 0114 0v6c0 4-3 7-4 7v5h-6v-5c-1 0-4-3-4-7z" }),
    h("path.eyes", { d: "M20.2 22.5h1.8M26 22.5h1.8M22.5 27.5h3" }),
    h("path", { d: "M5 48c0-9 6-13 14-15l5 3 5-3c8 2 14 6 14 15z" }),
    h("path", { d: HEADGEAR[WORN[leader] ?? "helm"] }),
    h("g.crest", { transform: "translate(19.5 37.5) scale(.375)" }, factionGlyph(faction)),
  );
}
