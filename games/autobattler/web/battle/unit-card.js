// The card with the selected unit's current stats.

import { h } from "reprise/dom.js";
import { counted, spaced, titled } from "reprise/words.js";
import { auraKind } from "./context.js";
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
import { body, isNearMostShred } from "./token.js";

/** @import { Child } from "reprise/dom.js" */
/** @import { BattleContext } from "./context.js" */

/**
 * @param {BattleContext} context
 * @param {any} unit
 */
export function unitCard(context, unit) {
  const entry = context.entry(unit);
  const ability = unit.tier === 3 ? entry?.t3 : null;
  const stats = {
    HP: `${unit.hp}/${unit.full_hp}`,
    Resolve: `${unit.resolve}/${unit.most_resolve}`,
    Attack: unit.hits > 1 ? `${unit.attack} × ${unit.hits}` : unit.attack,
    Armour: unit.armour,
    Speed: unit.speed,
    Initiative: unit.initiative,
    Dodge: `${unit.dodge}%`,
    Range: unit.range,
  };
  const place = unit.alive ? `at (${unit.x}, ${unit.y}), facing ${unit.facing}` : "dead";
  const traits = [ability?.title, ...[entry?.tags ?? [], ability?.tags ?? []].flat().map(spaced)];
  return [
    h(
      "header",
      null,
      h(
        "svg.portrait",
        {
          viewBox: "-19 -19 38 38",
          class: [`side-${unit.side}`, `tier-${unit.tier}`],
          "aria-hidden": true,
        },
        body(context, unit),
      ),
      h(
        "div",
        null,
        h("h2", null, `${context.name(unit)} #${unit.unit}`),
        h("p.muted", null, `Tier ${unit.tier} ${unit.body} ${entry?.role ?? "unit"}, ${place}`),
      ),
    ),
    h(
      "dl.figures",
      null,
      Object.entries(stats).map(([name, value]) =>
        h("div", null, h("dt", null, name), h("dd", { "data-stat": name }, value)),
      ),
    ),
    unit.alive && h("ul.notes", null, notes(context, unit)),
    h(
      "p.traits",
      null,
      traits.map((trait) => trait && h("span.badge", null, trait)),
    ),
  ];
}

/**
 * Describes each status mark that the unit's token shows.
 * @param {BattleContext} context
 * @param {any} unit
 */
function notes(context, unit) {
  /** @type {(mark: Child, words: string) => Child} */
  const note = (mark, words) => h("li", null, inline(mark), words);
  const { phalanx, shred } = unit;
  /** @type {any[]} */
  const auras = context.frame.auras;
  return [
    unit.morale !== "ready" && note(disc(unit.morale), titled(unit.morale)),
    unit.vigilant && note(disc("vigilant"), "Vigilant"),
    unit.barrier > 0 && note(disc("fortified"), `Barrier of ${unit.barrier}`),
    unit.ammo !== null &&
      note(ammoMark(unit.ammo), `${unit.ammo} of ${counted(unit.full_ammo, "shot")}`),
    unit.ripostes === 0 && note(disc("spent"), "No riposte left in this round"),
    shred > 0 &&
      note(
        shredMark(shred, isNearMostShred(unit)),
        `${shred} of ${unit.base_armour} armour shredded; the usual limit is ${unit.most_shred}`,
      ),
    phalanx.armour > 0 &&
      note(
        phalanxMark(phalanx.armour),
        `${phalanx.full ? "Full phalanx" : "Phalanx"}: +${phalanx.armour} armour, +${phalanx.resolve} resolve`,
      ),
    Object.entries(unit.cooldowns).map(([name, left]) =>
      note(
        cooldownMark(left, unit.full_cooldowns[name]),
        `${context.title("skills", name)}: ${left ? `in ${counted(left, "turn")}` : "ready"}`,
      ),
    ),
    Object.entries(unit.conditions).map(([name, turns]) =>
      note(disc(name), `${titled(name)} for ${counted(turns, "turn")}`),
    ),
    unit.risks.map((/** @type {string} */ name) => note(riskMark(name), `May catch ${name}`)),
    auras
      .filter((aura) => aura.units.includes(unit.unit))
      .map((aura) =>
        note(auraMark(aura, auraKind(context, aura)), `Under ${context.title("auras", aura.name)}`),
      ),
  ];
}
