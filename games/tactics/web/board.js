// The field: cells, walls and units. A player's view has their home rows at the bottom.

import { h, pressable } from "reprise/dom.js";
import { cells } from "./cells.js";
import { cellOf, LINES, STATUSES } from "./effects.js";
import { overUnits, underUnits } from "./marks.js";
import { gauge, GLYPHS, token } from "./token.js";
import { named, placed, standing } from "./words.js";

/** @import { Scene } from "reprise/scene.js" */
/** @import { Choices } from "./choices.js" */
/** @import { Cell, Match, Unit } from "./effects.js" */
/** @typedef {(cell: Cell) => [number, number]} Locate The middle of a cell in the picture */

const BRICKS = "M-44-15h88M-44 15h88M-10-44v29M20-15v30M-24-15v30M2 15v29";

/**
 * @param {Scene} scene
 * @param {any[]} effects
 * @param {Choices} choices
 */
export function board(scene, effects, choices) {
  /** @type {Match} */
  const { walls, units, phase, turn, outcome } = scene.state;
  /** @type {Locate} */
  const locate = ({ x, y }) =>
    scene.player === 1 ? [750 - 100 * x, 50 + 100 * y] : [50 + 100 * x, 750 - 100 * y];
  const tile = (/** @type {number} */ x, /** @type {number} */ y) => {
    const [left, top] = locate({ x, y }).map((it) => it - 49);
    const box = { x: left, y: top, width: 98, height: 98, rx: 7 };
    return h("rect.tile", { ...box, class: (x + y) % 2 === 0 && "dark" });
  };
  const home = (/** @type {number} */ side) => {
    const y = locate({ x: 0, y: 0.5 + 6 * side })[1] - 99;
    const isOpen = phase === "placement" && turn === side && !outcome;
    return h("rect.home", { x: 1, y, width: 798, height: 198, rx: 7, class: isOpen && "open" });
  };
  const wall = (/** @type {Cell} */ cell) =>
    h(
      "g.wall",
      { transform: `translate(${locate(cell)})`, "data-cell": placed(cell) },
      h("title", null, `Wall on ${placed(cell)}`),
      h("rect", { x: -45, y: -45, width: 90, height: 90, rx: 7 }),
      h("path", { d: BRICKS }),
    );
  return h(
    "svg.field",
    { viewBox: "-26 -8 834 838", role: "group", "aria-label": "The board" },
    LINES.map((y) => LINES.map((x) => tile(x, y))),
    phase !== "battle" && [home(0), home(1)],
    LINES.map((it) => [
      h("text.axis", { x: locate({ x: it, y: 0 })[0], y: 822 }, it),
      h("text.axis", { x: -14, y: locate({ x: 0, y: it })[1] + 6 }, it),
    ]),
    walls.map(wall),
    h("g.marks", { key: `under ${scene.event.at}` }, underUnits(scene, effects, locate)),
    scene.isLive && phase !== "draft" && cells(scene, choices, locate),
    units.map((unit) => figure(scene, choices, unit, locate)),
    h("g.marks", { key: `over ${scene.event.at}` }, overUnits(scene, effects, locate)),
  );
}

/**
 * @param {Scene} scene
 * @param {Choices} choices
 * @param {Unit} unit
 * @param {Locate} locate
 */
function figure({ isLive, players, event, effect }, choices, unit, locate) {
  const cell = cellOf(unit);
  if (!cell) return null;
  const [x, y] = locate(cell);
  const name = named(unit.unit);
  const isSelected = choices.unit === unit.unit;
  const words = [
    `${name}, ${unit.colour}, of ${players[unit.side]}, on ${placed(cell)}`,
    `${unit.hp} of ${unit.max_hp} HP, ${standing(unit)}${unit.done ? ", turn over" : ""}`,
  ].join(", ");
  const bar = (/** @type {string} */ kind, /** @type {number} */ part, top = 23, height = 7) => [
    h("rect.trough", { x: -20, y: top, width: 60, height, rx: 2 }),
    h(`rect.${kind}`, { x: -20, y: top, width: 60 * part, height, rx: 2 }),
  ];
  const status = (/** @type {(typeof STATUSES)[number]} */ [kind, key], index = 0) =>
    h(
      "g.status",
      { "data-status": kind, transform: `translate(-37 ${-37 + 12 * index * spread})` },
      h("title", null, `${key} ${unit[key]}`),
      h("circle", { r: 11 }),
      h("path", { d: GLYPHS[kind], transform: "scale(.7) translate(-12 -12)" }),
    );
  const held = STATUSES.filter(([, key]) => unit[key] > 0);
  const spread = held.length > 3 ? 1 : 1.8;
  const isMeant = event.effects[effect - 1]?.effect.unit === unit.unit;
  const select = () => choices.selectUnit(isSelected ? undefined : unit.unit);
  const button = { ...pressable(words, select), "aria-pressed": isSelected };
  return h(
    "g.unit",
    {
      // In a live match the cells are the buttons.
      ...(isLive ? { role: "img", "aria-label": words } : button),
      key: unit.unit,
      "data-unit": unit.unit,
      class: [unit.done && "done", isMeant && "meant"].filter(Boolean).join(" "),
      style: { transform: `translate(${x}px, ${y}px)` },
    },
    h("title", null, words),
    h("rect.frame", { x: -48, y: -48, width: 96, height: 96, rx: 8 }),
    h("g.figure", { transform: "translate(0 -12)" }, token(unit.colour, unit.side)),
    h("text.hp", { x: -24, y: 31 }, unit.hp),
    bar("life", unit.hp / unit.max_hp, unit.max_mana > 0 ? 21 : 23),
    unit.max_mana > 0 && bar("mana", unit.mana / unit.max_mana, 29, 4),
    h("text.name", { y: 46 }, name),
    held.map(status),
    h("g", { transform: "translate(33 -34)" }, gauge(unit)),
  );
}
