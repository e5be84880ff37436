// The cells of the field as buttons, with marks on the legal targets.

import { h, pressable } from "reprise/dom.js";
import { LINES } from "./effects.js";
import { named, placed } from "./words.js";

/** @import { Scene } from "reprise/scene.js" */
/** @import { Locate } from "./board.js" */
/** @import { Choices } from "./choices.js" */
/** @import { Cell, Unit } from "./effects.js" */

const OFFERS = { place: "place here", move: "move here", attack: "attack", use: "target" };

/**
 * Every cell is always drawn, so that the keyboard's focus stays where it is after a command. Tab
 * stops at the targets and at the units that may act, or else at every unit.
 * @param {Scene} scene
 * @param {Choices} choices
 * @param {Locate} locate
 */
export function cells({ state, player, play }, choices, locate) {
  const { targets, commands, selectUnit } = choices;
  const button = (/** @type {Cell} */ cell) => {
    const isHere = (/** @type {Cell | Unit} */ { x, y }) => x === cell.x && y === cell.y;
    const target = targets.find(isHere);
    /** @type {Unit | undefined} */
    const unit = state.units.find(isHere);
    const isSelected = unit !== undefined && unit.unit === choices.unit;
    const isReady = unit !== undefined && commands("finish", unit.unit).length > 0;
    const press = () => {
      if (target) play(target.command);
      else selectUnit(isSelected ? undefined : unit?.unit);
    };
    const words = [placed(cell), unit && named(unit.unit), target && OFFERS[target.kind]];
    const isStop = target || isReady || (unit && targets.length === 0);
    return h(
      "g.cell",
      {
        ...pressable(words.filter(Boolean).join(", "), press),
        tabindex: isStop ? 0 : -1,
        "aria-pressed": isSelected,
        "data-point": `${cell.x},${cell.y}`,
        "data-offer": target?.kind,
        class: [unit && "held", isReady && "ready"],
        transform: `translate(${locate(cell)})`,
      },
      h("rect.reach", { x: -50, y: -50, width: 100, height: 100 }),
      h("rect.rim", { x: -46, y: -46, width: 92, height: 92, rx: 8 }),
      target && !unit && h("circle", { r: 13 }),
    );
  };
  const all = LINES.flatMap((y) => LINES.map((x) => button({ x, y })));
  return h("g.cells", { "data-arrow-keys": true }, player === 1 ? all.toReversed() : all);
}
