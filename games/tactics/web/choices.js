// The selection, and the legal commands that it leads to.

import { cellOf, unitOf } from "./effects.js";

/** @import { Scene } from "reprise/scene.js" */
/** @import { Cell } from "./effects.js" */
/** @typedef {Cell & { kind: "place" | "move" | "attack" | "use", command: any }} Target */
/**
 * @typedef {object} Choices
 * @property {string | undefined} unit The selected unit, of either side
 * @property {string | undefined} ability The ability whose target is being chosen
 * @property {number} charges How many charges that ability spends
 * @property {Target[]} targets The cells on which a press gives a command
 * @property {(kind: string, unit?: string) => any[]} commands A unit's legal commands of one kind
 * @property {(unit: string | undefined) => void} selectUnit
 * @property {(ability: string | undefined, charges?: number) => void} aim Chooses an ability. It
 *   spends every charge unless it is told otherwise
 */

/**
 * @param {Scene} scene
 * @returns {Choices}
 */
export function choicesOf({ state, event, isLive, legal, selected, select }) {
  const commands = (/** @type {string} */ kind, name = unit) =>
    legal.filter((it) => name !== undefined && it[kind]?.unit === name);

  // A player's selection lasts for one pick or one round, so a new turn begins with no targets.
  const period = state.phase === "battle" ? `round ${state.round}` : `event ${event.at}`;
  const isKept = !isLive || selected?.period === period;
  /** @type {string | undefined} */
  const unit = (isKept && selected?.unit) || legal.find((it) => it.place)?.place.unit;

  const uses = commands("use").filter(
    ({ use }) => selected.at === event.at && use.ability === selected.ability,
  );
  const ability = uses[0]?.use.ability;
  const charges = selected?.charges ?? Math.max(0, ...uses.map(({ use }) => use.charges));

  /** @type {(kind: Target["kind"], offered: any[]) => Target[]} */
  const targetsOf = (kind, offered) =>
    offered.map((command) => {
      const { x, y } = cellOf(unitOf(state, command.attack?.target)) ?? command[kind];
      return { x, y, kind, command };
    });
  const plain = /** @type {const} */ (["place", "move", "attack"]);
  const paidFor = uses.filter(({ use }) => use.charges === charges);

  return {
    unit,
    ability,
    charges,
    targets: ability
      ? targetsOf("use", paidFor)
      : plain.flatMap((kind) => targetsOf(kind, commands(kind))),
    commands,
    selectUnit: (unit) => select({ period, unit }),
    aim: (ability, charges) => select({ period, unit, at: event.at, ability, charges }),
  };
}
