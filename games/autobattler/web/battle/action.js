// What has just happened, drawn over the units: strikes, charges, sparks and dust.

import { h } from "reprise/dom.js";
import { CELL, isBreak } from "./context.js";
import { disc } from "./marks.js";
import { RISE } from "./token.js";

/** @import { Child } from "reprise/dom.js" */
/** @import { Point, BattleContext } from "./context.js" */

/** @param {BattleContext} context */
export function action(context) {
  const keyed = context.recent.map(({ number, effect }) =>
    h("g", { key: number }, drawn(context, effect)),
  );
  return h("g.action", { "aria-hidden": true }, keyed);
}

/**
 * @param {BattleContext} context
 * @param {any} effect
 * @returns {Child}
 */
function drawn(context, effect) {
  const at = (/** @type {number} */ id) => bodyCentre(context, context.unit(id));
  const { unit, target } = effect;
  switch (effect.kind) {
    case "hit":
      return [
        arrow(effect.magic ? "magic" : "strike", at(unit), at(target)),
        effect.bypassed > 0 && flag(at(target), -14, "bypassed"),
        effect.no_riposte && flag(at(target), 14, effect.no_riposte),
      ];
    case "dodge":
      return arrow("missed", at(effect.attacker), at(unit));
    case "miss":
      return arrow("missed", at(unit), at(target));
    case "sight_blocked":
      return arrow("missed", at(unit), at(effect.by));
    case "overwatch":
      return arrow("overwatch-shot", at(unit), at(target));
    case "skill":
      return burst("skill-ring", bodyCentre(context, effect), 12, "M0-22v-6");
    case "spell":
      return target !== null && burst("skill-ring", at(target), 16, "M0-24v-12");
    case "contagion_spread":
      return h("g", { class: effect.contagion }, arrow("spread", at(effect.from), at(unit)));
    case "riposte":
      if (effect.percent < 100) return burst("flail", at(unit), 2, "M-16-17q16-12 32 0");
      return burst("parry", between(at(unit), at(target), 0.5), 8, "M0-4v-10");
    case "shred":
      return burst("fragments", at(unit), 7, "M0-19l3-6-5-2z");
    case "charge":
      return burst("dust", between(at(unit), at(target), 0.5), 7, "M0-8a6.5 6.5 0 10-.1 0z");
  }
}

/**
 * Draws this turn's charge with its momentum so far. The whole lane is shown even before the first
 * step.
 * @param {BattleContext} context
 */
export function charge(context) {
  const rest = context.all.slice(context.past.length);
  const end = rest.findIndex(({ effect }) => isBreak(effect));
  const turn = [...context.turn, ...rest.slice(0, Math.max(end, 0))];
  const found = turn.find(({ effect }) => ["charge", "charge_blocked"].includes(effect.kind));
  if (!found) return null;
  const { unit, kind, cells, percent } = found.effect;
  const moves = context.all
    .slice(0, found.number)
    .filter(({ effect }) => effect.unit === unit && "x" in effect && effect.kind !== "skill");
  const steps = moves.filter(({ number }) => number > turn[0].number);
  if (steps.length === 0) return null;
  const [from, to] = [moves[moves.length - steps.length - 1], steps[steps.length - 1]].map(
    ({ effect }) => bodyCentre(context, effect),
  );
  const taken = steps.filter(({ number }) => number <= context.past.length).length;
  const words =
    kind === "charge"
      ? `${cells} cells +${Math.round((percent * taken) / steps.length)}%`
      : "no bonus";
  const x = Math.min(Math.max(from[0], 46), context.frame.board.width * CELL - 46);
  const y = from[1] + (taken ? 0 : 50 * Math.sign(to[1] - from[1] || -1));
  const isBlocked = kind !== "charge" && found.number <= context.past.length;
  return {
    lane: h(
      "g",
      { class: isBlocked && "blocked" },
      arrow("charge-path", from, to, taken === steps.length ? 30 : 0),
    ),
    counter:
      (kind === "charge" || isBlocked) &&
      h(
        "g.momentum",
        { transform: `translate(${x} ${y})`, "data-mark": "momentum" },
        h("rect", { x: -45, y: -9, width: 90, height: 18, rx: 9 }),
        h("text", { y: 4 }, words),
      ),
  };
}

/**
 * The centre of the body of a unit that stands on this cell.
 * @param {BattleContext} context
 * @param {{ x: number, y: number }} cell
 * @returns {Point}
 */
function bodyCentre(context, cell) {
  const [x, y] = context.point(cell);
  return [x, y - RISE];
}

/** @type {(from: Point, to: Point, part: number) => Point} */
function between([x, y], [toX, toY], part) {
  return [x + (toX - x) * part, y + (toY - y) * part];
}

/**
 * @param {string} name
 * @param {Point} from
 * @param {Point} to
 * @param {number} short How far before `to` it ends
 */
function arrow(name, [x, y], [toX, toY], short = 15) {
  const end = Math.hypot(toX - x, toY - y) - short;
  const angle = (Math.atan2(toY - y, toX - x) * 180) / Math.PI;
  return (
    end > 0 &&
    h(
      "g.arrow",
      { class: name, "data-mark": name, transform: `translate(${x} ${y})rotate(${angle})` },
      h("path.shaft", { d: `M16 0H${end - 9}` }),
      h("path.head", { d: `M${end} 0l-12-6.5v13z` }),
    )
  );
}

/**
 * One shape, repeated around a point.
 * @param {string} name
 * @param {Point} at
 * @param {number} count
 * @param {string} d
 */
function burst(name, [x, y], count, d) {
  const rays = Array.from({ length: count }, (_, index) =>
    h("path", { d, transform: `rotate(${(index * 360) / count})` }),
  );
  return h(
    "g",
    { transform: `translate(${x} ${y})`, "data-mark": name },
    h("g.burst", { class: name }, rays),
  );
}

/** @type {(at: Point, aside: number, name: string) => Child} */
function flag([x, y], aside, name) {
  return h("g", { transform: `translate(${x + aside} ${y + 11})scale(1.25)` }, disc(name));
}
