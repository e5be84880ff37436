// The content's perks, spells and auras in words. Every amount comes from the content.

import { counted, spaced, titled } from "reprise/words.js";
import { signed, titleOf } from "./catalogue.js";

/** `±` stands for the amount with its sign, and `#` for the amount. @type {Record<string, string>} */
const PERKS = {
  hp: "±% HP",
  attack: "±% attack",
  armour: "±% armour",
  plating: "± armour",
  dodge: "±% dodge",
  magic: "±% magic damage",
  riposte: "±% riposte damage",
  reaction: "±% damage out of turn",
  momentum: "±% for each cell charged",
  backstab: "±% damage from flank or rear",
  execute: "±% damage to the badly wounded",
  slayer: "±% damage to heavy units",
  anti_cavalry: "±% damage to cavalry",
  fury: "±% damage while wounded",
  pierce: "ignores # armour",
  dread: "± resolve damage",
  cleave: "#% of a hit spills to neighbours",
  lifesteal: "heals #% of damage dealt",
  feast: "a kill heals #% HP",
  ward: "ignores #% of magic",
  thorns: "# damage to melee attackers",
  regen: "regains #% of missing HP a turn",
  courage: "± resolve recovery",
  barrier: "a barrier of #",
  revive: "rises once with #% HP",
  blast: "explodes for # on death",
  flammable: "±% chance that fire spreads",
  healing: "±% healing",
  haste: "cooldowns shorter by #",
};

/** @type {Record<string, string>} */
const IMPACTS = {
  damage: "# damage",
  fear: "# resolve damage",
  shred: "# armour shred",
  infect: "inflicts #",
  heal: "heals #",
  barrier: "a barrier of #",
  rally: "restores # resolve",
  cleanse: "cures contagions",
  repair: "repairs # shred",
  ammo: "restores # shots",
  hasten: "cooldowns shorter by #",
  flood: "floods the ground",
  only: "# only",
};

/** @type {Record<string, string>} */
const AURAS = {
  recovery: "± resolve recovery",
  heal: "heals # a turn",
  supply: "# shots a turn",
  might: "±% attack",
  guard: "± armour",
  fearless: "no fear",
  no_crumble: "no harm from crumbling",
  purity: "no contagion",
  holy_ground: "contagions do not spread",
  terror: "# resolve damage a turn",
  harm: "# damage a turn",
  infect: "inflicts #",
  reveal: "ghosts cannot dodge",
  storm: "#% of enemy shots miss",
  chill: "enemies lose # initiative",
  enfeeble: "enemies lose #% attack",
};

/**
 * @param {{ mid: number, late: number }} below
 * @returns {Record<string, string>}
 */
export function timingWords({ mid, late }) {
  return {
    early: "As the battle starts",
    mid: `When an ally falls below ${mid}% HP`,
    late: `When an ally falls below ${late}% HP`,
  };
}

/**
 * @param {string} words
 * @param {any} amount
 */
function filled(words, amount) {
  return words.replace("±", signed(amount)).replace("#", amount);
}

/**
 * @param {Record<string, number> | undefined} perks
 * @returns {string[]}
 */
export function perkWords(perks) {
  const each = Object.entries(perks ?? {});
  return each.map(([perk, amount]) => filled(PERKS[perk] ?? `± ${spaced(perk)}`, amount));
}

/**
 * Describes a leader's passive ability, or the ability that a unit gains at tier 3.
 * @param {any} content
 * @param {{ perks?: any, tags?: string[], skills?: string[], auras?: string[] }} ability
 */
export function abilityWords(content, { perks, tags = [], skills = [], auras = [] }) {
  return [
    ...perkWords(perks),
    ...tags.map(spaced),
    ...skills.map((id) => titleOf(content.skills, id)),
    ...auras.map((id) => auraWords(content, id)),
  ].join(", ");
}

/**
 * @param {any} content
 * @param {string} id
 */
export function auraWords(content, id) {
  const { effect, value, contagion, radius } = content.auras[id];
  const words = filled(AURAS[effect] ?? spaced(effect), contagion ?? value);
  return `${titleOf(content.auras, id)} (${words}, within ${radius})`;
}

/** @param {{ aim: string, radius?: number, impact: any }} spell */
export function spellWords({ aim, radius, impact: { status, turns, ...impact } }) {
  const each = Object.entries(impact);
  const words = each.map(([name, amount]) => filled(IMPACTS[name] ?? spaced(name), amount));
  if (status) words.push(`${status} for ${counted(turns, "turn")}`);
  return `${titled(aim)}${radius ? `, radius ${radius}` : ""}: ${words.join(", ")}`;
}

/** @param {{ percent: Record<string, number> }} synergy */
export function synergyWords({ percent }) {
  const each = Object.entries(percent);
  return each.map(([stat, amount]) => `+${amount}% ${stat === "hp" ? "HP" : stat}`).join(", ");
}
