// The content's perks, skills, spells and auras in words. Every amount comes from the content.

import { counted, spaced, titled } from "reprise/words.js";
import { signed, titleOf } from "./catalogue.js";

/** `±` stands for the amount with its sign, and `#` for the amount. @type {Record<string, string>} */
const PERKS = {
  hp: "±% HP",
  attack: "±% attack",
  armour: "±% armour",
  plating: "± armour",
  speed: "± speed",
  initiative: "± initiative",
  dodge: "±% dodge",
  range: "± range",
  hits: "± to hits per attack",
  ammo: "± ammunition",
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
  shred: "± armour shred",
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

/** What a tag does, where its name does not say. @type {Record<string, string>} */
const TAGS = {
  aura_amplifier: "nearby allied auras reach 1 further",
  burnout: "pays HP to use a skill on cooldown",
  conserve_ammo: "a shot that kills is free",
  cursed_blades: "its shred slows resolve recovery",
  pike: "no charge into its front has a bonus",
  regenerating: "repairs 1 shred a turn",
  rending: "shreds armour deeper",
  shieldwall: "more armour in a phalanx",
  skirmisher: "slips past enemies",
  sticky: "its intercept roots",
  unbreakable_square: "cannot be flanked in melee",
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
  ammo: "restores # ammunition",
  hasten: "cooldowns shorter by #",
  flood: "floods the ground",
  only: "# only",
  push: "pushes back by #",
  physical: "physical",
  piercing: "ignores armour",
};

/** In a skill, these amounts are percentages of its user's attack. */
const SKILL_IMPACTS = {
  ...IMPACTS,
  damage: "#% damage",
  heal: "heals #% of attack",
  barrier: "a barrier of #% of attack",
};

/** @type {Record<string, string>} */
const AURAS = {
  recovery: "± resolve recovery",
  heal: "heals # a turn",
  supply: "# ammunition a turn",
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
    ...tags.map((tag) => (TAGS[tag] ? `${spaced(tag)} (${TAGS[tag]})` : spaced(tag))),
    ...skills.map((id) => skillWords(content, id)),
    ...auras.map((id) => auraWords(content, id)),
  ].join(", ");
}

/**
 * @param {any} content
 * @param {string} id
 */
export function auraWords(content, id) {
  const { effect, value, contagion, radius, only, magic } = content.auras[id];
  const parts = [
    filled(AURAS[effect] ?? spaced(effect), contagion ?? value),
    magic && "magic too",
    only && filled(IMPACTS.only, only),
    `within ${radius}`,
  ];
  return `${titleOf(content.auras, id)} (${parts.filter(Boolean).join(", ")})`;
}

/**
 * @param {any} content
 * @param {string} id
 */
export function skillWords(content, id) {
  const { impact, radius, cooldown, ammo_cost: ammo, resolve_cost: resolve } = content.skills[id];
  const parts = [
    ...impactWords(impact, SKILL_IMPACTS),
    radius > 0 && `radius ${radius}`,
    ammo > 0 && `costs ${ammo} ammunition`,
    resolve > 0 && `costs ${resolve} resolve`,
    `cooldown ${cooldown}`,
  ];
  return `${titleOf(content.skills, id)} (${parts.filter(Boolean).join(", ")})`;
}

/** @param {{ aim: string, radius?: number, impact: any }} spell */
export function spellWords({ aim, radius, impact }) {
  const words = impactWords(impact, IMPACTS).join(", ");
  return `${titled(aim)}${radius ? `, radius ${radius}` : ""}: ${words}`;
}

/**
 * @param {any} impact
 * @param {Record<string, string>} phrases
 */
function impactWords({ status, turns, ...amounts }, phrases) {
  const each = Object.entries(amounts).filter(([, amount]) => amount);
  const words = each.map(([name, amount]) => filled(phrases[name] ?? spaced(name), amount));
  return status ? [...words, `${status} for ${counted(turns, "turn")}`] : words;
}

/** @param {{ percent: Record<string, number> }} synergy */
export function synergyWords({ percent }) {
  const each = Object.entries(percent);
  return each.map(([stat, amount]) => `+${amount}% ${stat === "hp" ? "HP" : stat}`).join(", ");
}
