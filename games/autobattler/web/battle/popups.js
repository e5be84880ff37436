// The words that pop up over a unit.

import { h } from "reprise/dom.js";
import { titled } from "reprise/words.js";
import { CELL, signed } from "./context.js";

/** @import { BattleContext } from "./context.js" */
/** @typedef {[unit: number, words: string, tone: "harm" | "help" | "note"]} Popup */

/** @type {Record<string, (effect: any, context: BattleContext) => Popup | false>} */
const WORDS = {
  hit: (it) => [it.target, signed(-it.damage), "harm"],
  damage: (it) => [it.unit, `${signed(-it.damage)} ${it.cause}`, "harm"],
  heal: (it) => [it.unit, signed(it.healed), "help"],
  barrier: (it) => it.change > 0 && [it.unit, `Barrier ${it.barrier}`, "help"],
  dodge: (it) => [it.unit, "Dodged!", "note"],
  miss: (it) => [it.target, "Missed!", "note"],
  flank: (it) => [it.target, "Flanked!", "note"],
  riposte: (it) => [it.unit, it.percent < 100 ? "Clumsy Riposte!" : "Riposte!", "note"],
  opportunity_attack: (it) => [it.unit, "Free Strike!", "note"],
  intercept: (it) => [it.target, it.hard ? "Intercepted! Stopped!" : "Intercepted!", "note"],
  overwatch: (it) => [it.unit, "Overwatch!", "note"],
  suppress: (it) => [it.unit, "Suppressed!", "note"],
  sight_blocked: (it) => [it.unit, "No Line of Sight", "note"],
  disengage: (it) => [it.unit, "Disengage!", "note"],
  trample: (it) => [it.target, "Trampled!", "note"],
  knockback: (it) => [it.unit, "Pushed!", "note"],
  charge: (it) => [it.unit, "Charge!", "help"],
  charge_blocked: (it) => [it.unit, "Charge Blocked!", "note"],
  phalanx_broken: (it) => [it.unit, "Formation Broken!", "note"],
  shred: (it) => [it.unit, "Armor Shredded!", "note"],
  repair: (it) => [it.unit, "Repaired", "help"],
  out_of_ammo: (it) => [it.unit, "Out of Ammo!", "note"],
  rest: (it, context) => [
    it.unit,
    context.unit(it.unit).ammo === null ? "Resting" : "Reloading...",
    "help",
  ],
  skill: (it, context) => [it.unit, context.title("skills", it.name), "note"],
  status: (it) => [it.unit, titled(it.status), "note"],
  infect: (it) => [it.unit, titled(it.contagion), "harm"],
  contagion_spread: (it) => [it.unit, "Spread!", "note"],
  cure: (it) => [it.unit, "Cured", "help"],
  retreat: (it) => [it.unit, "Retreat!", "harm"],
  crumble: (it) => [it.unit, "Crumbling!", "harm"],
  rally: (it) => [it.unit, "Rallied!", "help"],
  revive: (it) => [it.unit, "Risen!", "help"],
  death: (it, context) => !context.unit(it.unit).alive && [it.unit, "Slain", "harm"],
};

const LINE = 18;

/** @typedef {{ x: number, y: number, width: number, height: number }} Box */

/**
 * Finds room for a pop-up. It goes above or below a living unit if no other unit stands there, and
 * otherwise on the unit's own cell, so that it is never read as a neighbour's.
 * @param {BattleContext} context
 * @param {any} unit
 * @param {number} width
 * @param {Box[]} taken The pop-ups that are placed already
 * @returns {Box}
 */
function place(context, unit, width, taken) {
  const [middle, level] = context.point(unit);
  const { board } = context.frame;
  const x = Math.min(Math.max(middle, width / 2), board.width * CELL - width / 2);
  const boxAt = (/** @type {number} */ dy) => ({ x, y: level + dy, width, height: LINE });
  const others = context.living
    .filter((other) => other !== unit)
    .map((other) => context.point(other))
    .map(([x, y]) => ({ x, y, width: CELL - 4, height: CELL - 4 }));
  const outside = (unit.alive ? [-41, -41 - LINE, 41, 41 + LINE] : [])
    .map(boxAt)
    .filter((box) => box.y > 0 && box.y < board.height * CELL && isClear(box, others));
  const inside = [-LINE, 0, LINE].map(boxAt);
  return [...outside, ...inside].find((box) => isClear(box, taken)) ?? boxAt(0);
}

/** @type {(box: Box, others: Box[]) => boolean} */
function isClear(box, others) {
  return others.every(
    (it) =>
      Math.abs(it.y - box.y) * 2 >= it.height + box.height ||
      Math.abs(it.x - box.x) * 2 >= it.width + box.width,
  );
}

/**
 * Whether a unit has died and another has taken its cell, which leaves no place for its pop-ups.
 * @param {BattleContext} context
 * @param {any} unit
 */
function isReplaced({ living }, unit) {
  return !unit.alive && living.some(({ x, y }) => x === unit.x && y === unit.y);
}

/**
 * The recent pop-ups. Where there is room, they do not cover each other.
 * @param {BattleContext} context
 */
export function popups(context) {
  /** @type {Box[]} */
  const taken = [];
  const drawn = context.recent.map(({ number, effect }) => {
    const popup = WORDS[effect.kind]?.(effect, context);
    if (!popup) return null;
    const [id, words, tone] = popup;
    const unit = context.unit(id);
    if (isReplaced(context, unit)) return null;
    const box = place(context, unit, words.length * 6.8 + 14, taken);
    const { x, y, width } = box;
    taken.push(box);
    const isHit = effect.kind === "hit";
    return h(
      "g.popup",
      {
        key: number,
        class: [tone, isHit && "of-hit"],
        transform: `translate(${x} ${y})`,
        onclick: isHit && (() => context.showHit(number)),
      },
      h(
        "g",
        null,
        h("rect", { x: -width / 2, y: -8.5, width, height: 17, rx: 5 }),
        h("text", { y: 4 }, words),
      ),
    );
  });
  return h("g", { key: "popups", "aria-hidden": true }, drawn);
}

/**
 * The banner across the board that announces a spell or the end of the battle.
 * @param {BattleContext} context
 */
export function banner(context) {
  const { kind, winner, side, name } = context.now;
  const result = winner === null ? "A draw" : `${context.player(winner)} wins`;
  const words =
    kind === "spell"
      ? `${context.player(side)} casts ${context.title("spells", name)}`
      : kind === "battle_end" && result;
  return words && h("p.banner", { key: context.scene.moment }, words);
}
