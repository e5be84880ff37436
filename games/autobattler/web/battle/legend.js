// What each sign on the board means.

import { h } from "reprise/dom.js";
import { titled } from "reprise/words.js";
import {
  ammoMark,
  auraMark,
  cooldownMark,
  disc,
  inline,
  phalanxMark,
  riskMark,
  shredMark,
} from "./marks.js";

/** @import { Child } from "reprise/dom.js" */

const CONDITIONS =
  "fire poison curse frost plague stunned rooted weakened exposed shaken empowered fortified quickened";

export function legend() {
  const bar = (/** @type {string} */ name) =>
    h("rect", { class: name, x: -8, y: -2.5, width: 16, height: 5, rx: 1 });
  const ring = (/** @type {string} */ kind) =>
    h(
      "g.aura.chosen",
      { class: kind },
      h("circle", { r: 7 }),
      kind.includes("pulse") && h("circle.wave", { r: 4 }),
    );
  const d = "M-8 0H8";
  /** @type {[Child, string][]} */
  const rows = [
    [h("g.bars", null, bar("hp")), "HP, the top bar"],
    [h("g.bars", null, bar("resolve")), "Resolve, the second bar"],
    [h("g.bars.undead", null, bar("resolve")), "Resolve of the undead"],
    [h("g.bars", null, bar("armour")), "Armour; dark is shredded"],
    [h("path.facing.side-0", { d: "M-6 4l6-8 6 8z" }), "Facing"],
    [h("path.pip.tier-3", { d: "M0-6l5 6-5 6-5-6z" }), "Tier: two pips or three"],
    [disc("vigilant"), "Vigilant"],
    [disc("retreating"), "Retreating"],
    [disc("crumbling"), "Crumbling"],
    [ammoMark(4), "Shots left"],
    [ammoMark(0), "Out of shots"],
    [cooldownMark(0, 2), "Skill ready"],
    [cooldownMark(3, 4), "Turns of cooldown"],
    [shredMark(1, false), "Armour shredded"],
    [shredMark(4, true), "Shred near its limit"],
    [disc("bypassed"), "Shield bypassed"],
    [disc("flanked"), "No riposte: flanked"],
    [disc("spent"), "No riposte: none left"],
    [phalanxMark(4), "Armour from a phalanx"],
    [h("g.link", null, h("path.edge", { d }), h("path", { d })), "Phalanx support"],
    [h("circle.glow", { r: 4 }), "Full phalanx"],
    [
      h("g.guarded", null, h("path", { d: "M-8-8H8V8H-8z" }), h("path.hatch", { d: "M-8 8L8-8" })),
      "Intercept cover",
    ],
    [h("path.watched.side-1", { d }), "Overwatch cover"],
    [h("g.arrow.charge-path", null, h("path.head", { d: "M8 0l-8-7v4h-8v6h8v4z" })), "Charge"],
    [ring("friendly"), "Aura on allies"],
    [ring("hostile harms"), "Aura on enemies"],
    [ring("undead"), "Aura of the undead"],
    [ring("friendly pulse"), "Aura that pulses"],
    [ring("friendly relic"), "Relic of the fallen"],
    [auraMark({ hostile: false }, "friendly"), "Helped by an aura"],
    [auraMark({ hostile: true }, "hostile"), "Harmed by an aura"],
    [riskMark("fire"), "May catch a contagion"],
    [h("path.grave.side-0", { d: "M-5-5L5 5M5-5L-5 5" }), "Fallen"],
  ];
  for (const name of CONDITIONS.split(" ")) rows.push([disc(name), titled(name)]);
  return h(
    "details.card.legend",
    null,
    h("summary", null, "Legend"),
    h(
      "ul.notes",
      null,
      rows.map(([mark, words]) => h("li", null, inline(mark), words)),
    ),
  );
}
