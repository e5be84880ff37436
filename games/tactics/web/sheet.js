// The selected unit's stats, and the legend that is shown while none is selected.

import { h } from "reprise/dom.js";
import { icon, stroked } from "reprise/icons.js";
import { titled } from "reprise/words.js";
import { cellOf, kindOf, STATUSES, unitOf } from "./effects.js";
import { chip, GLYPHS, smallGauge } from "./token.js";
import { COLOURS, conditionOf, named, standing } from "./words.js";

/** @import { Scene } from "reprise/scene.js" */
/** @import { Choices } from "./choices.js" */
/** @import { Unit } from "./effects.js" */

/**
 * A replay that begins after event 0 has no content, so it shows only the stats that are in the
 * state.
 * @param {Scene} scene
 * @param {Choices} choices
 */
export function sheet({ state, content }, { unit: selected, selectUnit }) {
  const unit = unitOf(state, selected);
  const kind = kindOf(content, selected);
  if (!selected || (!unit && !kind)) return null;
  const { colour } = unit ?? kind;
  const { role, trait } = COLOURS[colour];
  const stats = [
    ["HP", "hp", unit ? `${unit.hp}/${unit.max_hp}` : kind.hp],
    ["Attack", "attack", kind?.attack],
    ["Range", "range", kind?.range],
    ["Move", "movement", kind?.movement],
    ["Armour", "shield", kind?.armour],
    ["Mana", "mana", unit?.max_mana ? `${unit.mana}/${unit.max_mana}` : kind?.mana],
  ];
  const stat = (/** @type {any[]} */ [name, glyph, value]) =>
    h(
      "div",
      { "data-stat": name },
      h("dt", null, name),
      h("dd", null, stroked(GLYPHS[glyph]), value),
    );
  const fact = (/** @type {string} */ name, /** @type {any} */ value) => [
    h("dt", null, name),
    h("dd", null, value),
  ];
  const close = { "aria-label": "Close", onclick: () => selectUnit(undefined) };
  return h(
    "section.card.sheet",
    null,
    h(
      "header",
      null,
      chip(colour, unit?.side),
      h("h2", null, named(selected)),
      h("span.muted", null, `${titled(colour)} · ${role}`),
      h("button.quiet.square", close, icon("fail")),
    ),
    h("dl.stats", null, stats.filter((it) => it[2]).map(stat)),
    h(
      "dl.facts",
      null,
      kind?.abilities.map((/** @type {any} */ it) => fact(named(it.name), ability(it))),
      fact("Trait", kind?.trait ? titled(kind.trait) : trait),
      fact("Condition", conditionOf(kind ?? { colour })),
      unit && cellOf(unit) && fact("Now", now(unit)),
    ),
  );
}

/** @param {Unit} unit */
function now(unit) {
  const parts = [
    titled(standing(unit)),
    ...STATUSES.map(([, key]) => unit[key] > 0 && `${key} ${unit[key]}`),
    unit.moved && "has moved",
    unit.used_ability ? "has used an ability" : unit.acted && "has attacked",
    unit.done && "turn over",
  ];
  return parts.filter(Boolean).join(", ");
}

/** @param {{ target: string, range: number, radius: number, mana: number, steps: any[] }} ability */
function ability({ target, range, radius, mana, steps }) {
  const step = (/** @type {any} */ { does, power, per_charge }) =>
    `${does} ${power}${per_charge > 0 ? ` (+${per_charge} a charge)` : ""}`;
  const terms = [
    range > 0 ? `${target} within ${range}` : target,
    radius > 0 && `radius ${radius}`,
    mana > 0 && `${mana} mana`,
  ];
  return [
    titled(steps.map(step).join(", ")),
    h("span.muted", null, ` · ${terms.filter(Boolean).join(", ")}`),
  ];
}

export function legend() {
  const colour = (/** @type {string} */ name) =>
    h(
      "li",
      { title: `${COLOURS[name].role}: ${COLOURS[name].trait}` },
      chip(name),
      h("span", null, h("b", null, titled(name)), h("small.muted", null, COLOURS[name].condition)),
    );
  return h(
    "section.card.legend",
    null,
    h("h3", null, "Where each colour charges"),
    h("ul", null, Object.keys(COLOURS).map(colour)),
    h(
      "p",
      null,
      h("span", null, smallGauge({ condition: true, charges: 0 }), "met"),
      h("span", null, smallGauge({ condition: false, charges: 0 }), "not met"),
      h("span", null, smallGauge({ condition: true, charges: 3 }), "3 banked"),
    ),
    h(
      "p.signs",
      null,
      STATUSES.map(([status]) => h("span", null, stroked(GLYPHS[status]), status)),
    ),
    h("small.muted", null, "A dimmed unit's turn is over. Select a unit for its stats."),
  );
}
