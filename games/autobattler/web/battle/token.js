// A unit on the board: its body, its bars and its marks. Side 0 is round and side 1 square.

import { h, pressable } from "reprise/dom.js";
import { unitGlyph } from "../glyphs.js";
import { auraKind } from "./context.js";
import {
  ammoMark,
  auraMark,
  cooldownMark,
  disc,
  phalanxMark,
  riskMark,
  shredMark,
} from "./marks.js";

/** @import { Child } from "reprise/dom.js" */
/** @import { BattleContext } from "./context.js" */

const FACINGS = ["north", "east", "south", "west"];
const BAR = 46;
/** How far above the middle of its cell a body stands. */
export const RISE = 8;

/** One particle of each contagion. @type {Record<string, string>} */
const PARTICLES = {
  fire: "M0-6c1 3 3 4 3 6.5a3 3 0 01-6 0C-3-2-1-3 0-6z",
  poison: "M-2.5 0a2.5 2.5 0 105 0 2.5 2.5 0 00-5 0",
  curse: "M0 4c-5-3 3-5-1-10 6 4-1 6 1 10z",
  frost: "M0-5l2.5 4L0 4l-2.5-5z",
  plague: "M-2-2h4v4h-4z",
};

/**
 * @param {BattleContext} context
 * @param {any} unit
 */
export function token(context, unit) {
  const [x, y] = context.point(unit);
  const isChosen = context.chosen.unit === unit.unit;
  const label = `${context.name(unit)} of ${context.player(unit.side)}, ${unit.hp} HP, ${unit.resolve} resolve`;
  const turn = (FACINGS.indexOf(unit.facing) + 2 * context.near) * 90;
  return h(
    "g.fighter",
    {
      ...pressable(label, () => context.toggle(unit.unit)),
      key: unit.unit,
      class: [
        `side-${unit.side}`,
        `tier-${unit.tier}`,
        `is-${unit.morale}`,
        unit.conditions.frost && "is-slow",
      ],
      style: { transform: `translate(${x}px, ${y}px)` },
      "aria-pressed": isChosen,
      "data-unit": unit.unit,
    },
    h("title", null, label),
    h("rect.plot", {
      x: -31,
      y: -31,
      width: 62,
      height: 62,
      rx: 7,
      class: context.frame.active === unit.unit && "active",
    }),
    h(
      "g",
      { transform: `translate(0 ${-RISE})` },
      unit.phalanx.full && h("circle.glow", { r: 20, "data-mark": "full-phalanx" }),
      h("path.facing", {
        d: "M-6-16l6-7 6 7z",
        transform: `rotate(${turn % 360})`,
        "data-mark": "facing",
      }),
      h("g", { class: gesture(context, unit) }, body(context, unit)),
      Object.keys(unit.conditions).map(particles),
    ),
    bars(context, unit),
    column(-23, states(context, unit)),
    column(23, supplies(unit)),
  );
}

/**
 * The unit's emblem on its plate, with a pip for each tier above the first.
 * @param {BattleContext} context
 * @param {any} unit
 */
export function body(context, unit) {
  const pip = (/** @type {unknown} */ _, /** @type {number} */ index) =>
    h("path.pip", { d: `M${(index - (unit.tier - 1) / 2) * 8} 10l3.6 4-3.6 4-3.6-4z` });
  return [
    h("rect.plate", { x: -15.5, y: -15.5, width: 31, height: 31, rx: unit.side ? 6 : 16 }),
    h("g.emblem", { transform: "scale(.88)translate(-12 -12.5)" }, unitGlyph(context.entry(unit))),
    unit.tier > 1 && h("g", { "data-mark": "tier" }, Array.from({ length: unit.tier }, pip)),
  ];
}

/**
 * @param {BattleContext} context
 * @param {any} unit
 */
function gesture({ now }, { unit }) {
  if (now.kind === "riposte" && now.unit === unit) return now.percent < 100 ? "flails" : "parries";
  if (now.kind === "dodge" && now.unit === unit) return "sidesteps";
  return now.kind === "hit" && now.target === unit && "recoils";
}

/** @param {string} condition */
function particles(condition) {
  const d = PARTICLES[condition];
  const one = (/** @type {string} */ place) =>
    h("g", { transform: `translate(${place})` }, h("path", { d }));
  const props = { key: condition, class: condition, "data-mark": `${condition}-particles` };
  return (
    d &&
    h(
      "g.particles",
      props,
      h("circle", { r: 18.5 }),
      ["-11 -15", "12 -14", "-13 10", "13 9"].map(one),
    )
  );
}

/**
 * @param {BattleContext} context
 * @param {any} unit
 */
function bars({ now, scene }, unit) {
  /** @type {(name: string, y: number, height: number, part: number) => Child} */
  const bar = (name, y, height, part) =>
    h("rect", {
      key: name,
      class: name,
      "data-bar": name,
      x: -BAR / 2,
      y,
      height,
      width: BAR * Math.min(part, 1),
    });
  const isShaken = now.kind === "resolve" && now.unit === unit.unit && now.change < 0;
  return h(
    "g.bars",
    {
      class: unit.body === "undead" && "undead",
      "data-mark": unit.body === "undead" && "undead-resolve",
    },
    h("rect.track", {
      x: -BAR / 2 - 1,
      y: 15,
      width: BAR + 2,
      height: unit.base_armour ? 15 : 11.5,
      rx: 2,
    }),
    bar("hp", 16, 5, unit.hp / unit.full_hp),
    unit.barrier > 0 && bar("barrier", 16, 2, unit.barrier / unit.full_hp),
    bar("resolve", 22, 3.5, unit.resolve / 100),
    isShaken &&
      h(
        "g",
        { key: scene.moment, "data-mark": "resolve-flash" },
        bar("flash", 22, 3.5, (unit.resolve - now.change) / 100),
      ),
    unit.base_armour > 0 && [
      bar("shredded", 26.5, 2.5, 1),
      bar("armour", 26.5, 2.5, 1 - unit.shred / unit.base_armour),
    ],
  );
}

/**
 * @param {BattleContext} context
 * @param {any} unit
 */
function states(context, unit) {
  /** @type {any[]} */
  const auras = context.frame.auras;
  const under = auras.filter((aura) => aura.units.includes(unit.unit));
  const kinds = new Map(under.map((aura) => [`${auraKind(context, aura)} ${aura.hostile}`, aura]));
  return [
    unit.morale !== "ready" && disc(unit.morale),
    unit.vigilant && disc("vigilant"),
    ...Object.keys(unit.conditions).map((name) => disc(name)),
    unit.risks.length > 0 && riskMark(unit.risks[0]),
    ...[...kinds.values()].map((aura) => auraMark(aura, auraKind(context, aura))),
  ];
}

/** @param {any} unit */
function supplies(unit) {
  return [
    unit.ammo !== null && ammoMark(unit.ammo),
    ...Object.entries(unit.cooldowns).map(([name, left]) =>
      cooldownMark(left, unit.full_cooldowns[name]),
    ),
    unit.phalanx.armour > 0 && phalanxMark(unit.phalanx.armour),
    unit.shred > 0 && shredMark(unit.shred, isNearMostShred(unit)),
  ];
}

/** @param {{ shred: number, most_shred: number }} unit */
export function isNearMostShred({ shred, most_shred }) {
  return shred > 0 && shred >= most_shred * 0.75;
}

/**
 * A column of marks along one side of a cell. If there are more than three, they overlap.
 * @param {number} x
 * @param {Child[]} marks
 */
function column(x, marks) {
  const shown = marks.filter(Boolean);
  const step = Math.min(15.5, 31 / (shown.length - 1));
  return h(
    "g",
    null,
    shown.map((mark, index) =>
      h("g", { transform: `translate(${x} ${-23 + index * step})` }, mark),
    ),
  );
}
