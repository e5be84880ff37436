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
  death: (it) => [it.unit, "Slain", "harm"],
};

const LINE = 18;

/** @typedef {{ x: number, y: number, width: number, height: number }} Box */

/**
 * Finds room for a pop-up: the first place above, below or beside the unit that is on the board and
 * not taken.
 * @param {BattleContext} context
 * @param {any} unit
 * @param {number} width
 * @param {Box[]} taken
 * @returns {Box}
 */
function place(context, unit, width, taken) {
  const [middle, level] = context.point(unit);
  const { board } = context.frame;
  const aside = (width + CELL) / 2;
  const offsets = [
    ...[-41, -41 - LINE, 41, 41 + LINE].map((dy) => [0, dy]),
    ...[aside, -aside].flatMap((dx) => [-LINE, 0, LINE].map((dy) => [dx, dy])),
    [0, 0],
  ];
  const boxes = offsets.map(([dx, dy]) => {
    const x = Math.min(Math.max(middle + dx, width / 2), board.width * CELL - width / 2);
    return { x, y: level + dy, width, height: LINE };
  });
  const isFree = (/** @type {Box} */ box) =>
    box.y > 0 &&
    box.y < board.height * CELL &&
    taken.every(
      (it) =>
        Math.abs(it.y - box.y) * 2 >= it.height + LINE ||
        Math.abs(it.x - box.x) * 2 >= it.width + width,
    );
  return boxes.find(isFree) ?? boxes[boxes.length - 1];
}

/**
 * The recent pop-ups. Where there is room, they cover neither each other nor the units that they
 * describe.
 * @param {BattleContext} context
 */
export function popups(context) {
  const ids = context.recent.flatMap(({ effect }) => [effect.unit, effect.target]);
  const taken = context.living
    .filter(({ unit }) => ids.includes(unit))
    .map((unit) => context.point(unit))
    .map(([x, y]) => ({ x, y, width: CELL - 4, height: CELL - 4 }));
  const drawn = context.recent.map(({ number, effect }) => {
    const popup = WORDS[effect.kind]?.(effect, context);
    if (!popup) return null;
    const [id, words, tone] = popup;
    const box = place(context, context.unit(id), words.length * 6.8 + 14, taken);
    const { x, y, width } = box;
    taken.push(box);
    const isHit = effect.kind === "hit";
    return h(
      "g.popup",
      {
        key: number,
        class: [tone, isHit && "of-hit"],
        transform: `translate(${x} ${y})`,
        onclick: isHit && (() => context.toggle("hit", number)),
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
