// Colours, commands and effects in words.

import { counted, printable, spaced, titled } from "reprise/words.js";

/** @import { DecodedEvent } from "reprise/states.js" */
/** @import { Cell, Unit } from "./effects.js" */

/** @type {Record<string, { role: string, trait: string, condition: string }>} */
export const COLOURS = {
  grey: {
    role: "Tank",
    trait: "Armour, and enemies pay 1 more to leave its side",
    condition: "Beside an enemy",
  },
  orange: {
    role: "Skirmisher",
    trait: "Steps diagonally, and ignores zones of control",
    condition: "Beside no unit",
  },
  yellow: { role: "Martial", trait: "Manoeuvres cost no mana", condition: "Beside an ally" },
  red: { role: "Support caster", trait: "Casts with mana", condition: "Beside an ally" },
  blue: { role: "Offence caster", trait: "Casts with mana", condition: "No enemy within 2" },
  green: { role: "Wildcard", trait: "Its own", condition: "Each has its own" },
};

/**
 * Where a unit must stand to use an ability, and to bank a charge.
 * @param {{ colour: string, condition?: string }} kind
 */
export function conditionOf({ colour, condition }) {
  return condition ? titled(condition) : COLOURS[colour].condition;
}

/** @param {string} name A unit's or an ability's */
export function named(name) {
  return printable(titled(name));
}

/** @param {Cell} cell */
export function placed({ x, y }) {
  return `(${x},${y})`;
}

/** @param {Unit} unit */
export function standing({ condition, charges }) {
  const banked = charges > 0 ? `, ${counted(charges, "charge")} banked` : "";
  return `condition ${condition ? "met" : "not met"}${banked}`;
}

/** @param {DecodedEvent} event */
export function commandWords({ action }) {
  const command = action?.command;
  if (command === "end_turn") return "ends the turn";
  if (command === "resign") return "resigns";
  const { draft, place, move, attack, use, finish } = command ?? {};
  const name = (/** @type {string} */ it) => printable(spaced(it));
  if (draft) return `drafts ${name(draft.unit)}`;
  if (place) return `places ${name(place.unit)} on ${placed(place)}`;
  if (move) return `moves ${name(move.unit)} to ${placed(move)}`;
  if (attack) return `attacks ${name(attack.target)} with ${name(attack.unit)}`;
  if (finish) return `ends ${name(finish.unit)}'s turn`;
  if (!use) return undefined;
  const spent = use.charges > 0 ? `, spending ${counted(use.charges, "charge")}` : "";
  return `uses ${name(use.unit)}'s ${name(use.ability)} on ${placed(use)}${spent}`;
}
