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

/** @type {Record<string, string>} */
const SHIFTS = { push: "is pushed", pull: "is pulled", leap: "leaps" };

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

/**
 * What an effect does to its unit, without the unit's name.
 * @param {any} effect
 */
export function effectWords(effect) {
  const { kind, amount, from, to } = effect;
  /** @type {Record<string, (() => string) | undefined>} */
  const words = {
    draft: () => "joins the side",
    place: () => `stands on ${placed(effect.at)}`,
    move: () => `${placed(from)} → ${placed(to)}${effect.cost ? `, cost ${effect.cost}` : ""}`,
    shift: () => `${SHIFTS[effect.by] ?? "is carried"} to ${placed(to)}`,
    damage: () => `loses ${amount} HP${sum(effect)}`,
    heal: () => `heals ${amount}`,
    status: () => (effect.status === "restore" ? `+${amount} mana` : `${effect.status} ${amount}`),
    trait: () => spaced(effect.trait),
    death: () => "falls",
    bank: () => `banks a charge (${effect.charges})`,
  };
  return words[kind]?.();
}

/** @param {{ power?: number, armour?: number, absorbed?: number }} damage */
function sum({ power, armour, absorbed }) {
  const parts = [`power ${power}`, armour && `armour ${armour}`, absorbed && `shield ${absorbed}`];
  return power === undefined ? "" : ` (${parts.filter(Boolean).join(", ")})`;
}
