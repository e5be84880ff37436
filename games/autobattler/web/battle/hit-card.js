// The card that shows how a hit's damage was calculated. Every number comes from the effect, and
// none is computed here.

import { h } from "reprise/dom.js";
import { titled } from "reprise/words.js";
import { signed } from "./context.js";
import { named } from "./history.js";

/** @import { Child } from "reprise/dom.js" */
/** @import { NumberedEffect, BattleContext } from "./context.js" */

/**
 * @param {BattleContext} context
 * @param {NumberedEffect} happening
 */
export function hitCard(context, { number, effect: hit }) {
  /** @type {(key: string, words: string, sign?: number) => Child} */
  const term = (key, words, sign = 1) =>
    hit[key] !== 0 && row("term", key, words, signed(sign * hit[key]));
  /** @type {(key: string, words: string) => Child} */
  const total = (key, words) => row("total", key, words, hit[key]);
  const damage = [
    row(
      "term",
      "base",
      hit.share === 100 ? "Attack" : `${hit.share}% of attack ${hit.attack}`,
      hit.base,
    ),
    term("charge", `Charge, +${hit.momentum}%`),
    term("bonus", "Perks"),
    ![hit.base, hit.damage].includes(hit.power) && total("power", "Power"),
    term("armour", "Armour", -1),
    term("shred", "Shred"),
    term("phalanx", "Phalanx", -1),
    term("bypassed", "Shield bypassed"),
    hit.cover + hit.bypassed !== 0 &&
      row("term", "cover", "Other changes to armour", signed(-hit.cover - hit.bypassed)),
    hit.through !== hit.power - hit.protection &&
      row(
        "term",
        "through",
        "Raised to the least",
        signed(hit.through - hit.power + hit.protection),
      ),
    term("scaled", "Wards and exposure"),
    term("shared", "Shared with the ranks", -1),
    total("damage", "Damage"),
  ];
  const shock = [
    row("term", "power", "Power", hit.power),
    term("flanking", "Flanked"),
    term("dread", "Dread"),
    term("absorbed", "Phalanx", -1),
    total("shock", "Resolve damage"),
  ];
  const kind = hit.strike === "opportunity" ? "Free strike" : titled(hit.strike);
  const facts = [
    `${kind}${hit.arc ? ` from the ${hit.arc}` : " on an area"}.`,
    hit.magic && "Magic ignores armour.",
    hit.no_riposte && `No riposte: ${hit.no_riposte === "spent" ? "none left" : "flanked"}.`,
    `${hit.hp} HP left.`,
  ];
  return [
    h(
      "header",
      null,
      h(
        "div",
        null,
        h("h2", null, named(context, hit.unit), " hits ", named(context, hit.target)),
        h("p.muted", null, facts.filter(Boolean).join(" ")),
      ),
      number !== context.scene.effect &&
        h("button", { onclick: () => context.scene.seek(number) }, "Go to it"),
    ),
    h(
      "div.sums",
      null,
      h("table", { "aria-label": "Damage" }, h("tbody", null, damage)),
      h("table", { "aria-label": "Resolve damage" }, h("tbody", null, shock)),
    ),
  ];
}

/** @type {(kind: string, key: string, words: string, value: string | number) => Child} */
function row(kind, key, words, value) {
  return h(
    "tr",
    { class: kind },
    h("th", { scope: "row" }, words),
    h("td", { "data-term": key }, value),
  );
}
