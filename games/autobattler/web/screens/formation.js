// What a deployment amounts to: its synergies, and the meaning of the marks on the ground.

import { h } from "reprise/dom.js";
import { titleOf } from "./catalogue.js";
import { synergyWords } from "./glossary.js";

/**
 * @param {any} content
 * @param {{ synergies: string[], units: any[] }} formation
 * @param {import("./cards.js").Card | undefined} chosen
 */
export function formationNotes(content, { synergies, units }, chosen) {
  const synergy = (/** @type {string} */ id) =>
    h("li", null, h("b", null, titleOf(content.synergies, id)), " ", [
      synergyWords(content.synergies[id]),
    ]);
  const own = units.find(({ cell }) => cell === chosen?.cell);
  return h(
    "div.formation",
    null,
    h("ul.synergies", { "aria-label": "Synergies" }, synergies.map(synergy)),
    legend(units, own),
  );
}

/**
 * The legend, which lists only the marks that are on show.
 * @param {any[]} units
 * @param {any} own The chosen one
 */
function legend(units, own) {
  const keys = [
    ["lane", "Firing lane", units.some((it) => it.fire)],
    ["shadow", "Blocked fire", units.some((it) => it.fire?.blocked.length > 0)],
    ["approach", "Enemy approach", units.some((it) => it.approach?.is_guarded === false)],
    ["approach guarded", "Guarded approach", units.some((it) => it.approach?.is_guarded)],
    ["charge", "Charge", units.some((it) => it.charge?.percent)],
    ["link", "Phalanx", units.some((it) => it.phalanx)],
    ["aura", "Aura", own?.auras.length > 0],
    ["guard", "Intercepts", own?.intercepts],
  ];
  const key = (/** @type {any[]} */ [kind, words, isShown]) =>
    isShown && h("li", null, h("i", { class: kind }), words);
  return h("ul.keys", null, keys.map(key));
}
