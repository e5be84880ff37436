// Display names for the game's ids. Edited content may have ids that are not listed here.

import { counted, plain, printable, spaced, titled } from "reprise/words.js";

/** @type {Record<string, string>} */
export const PLACES = {
  port: "Home port",
  normal: "Battle",
  elite: "Elite",
  boss: "Boss",
  dockyard: "Dockyard",
  event: "Event",
};

/**
 * @param {any} content
 * @param {"equipment" | "hulls" | "mods" | "events" | "enemies"} table
 * @param {string} name
 */
export function titleOf(content, table, name) {
  return printable(content?.[table]?.[name]?.title ?? titled(name));
}

/**
 * `cruiser#1` as `Cruiser #1`, and `raider#10` as `Raider #10`.
 * @param {any} content
 * @param {string} unit
 */
export function shipName(content, unit) {
  const mark = unit.lastIndexOf("#");
  return `${titleOf(content, "hulls", unit.slice(0, mark))} ${unit.slice(mark)}`;
}

/** @param {any} node */
export function placeName(node) {
  return PLACES[node.kind] + (node.ships ? `, ${counted(node.ships, "ship")}` : "");
}

/** @param {any} end A `battle_end` effect */
export function resultOf({ won }) {
  if (won === null) return "Out of time";
  return won ? "Battle won" : "Battle lost";
}

/** @param {number} amount */
export function signed(amount) {
  return amount < 0 ? `−${-amount}` : `+${amount}`;
}

/**
 * One result of an event's choice.
 * @param {any} result
 */
export function consequence(result) {
  if (result === "lose") return "Lose a random piece";
  if (result.gain) return `Gain a piece of tier ${result.gain.tier}`;
  if (result.hull) return `Gain a hull at ${result.hull.health}%`;
  if (result.repair) return `Every ship regains ${result.repair.percent}%`;
  if (result.mod) return `One ship gains a ${result.mod.flaw ? "flaw" : "good mod"}`;
  if (!result.damage) return plain(result);
  const { whom, least, most } = result.damage;
  const share = least < most ? `${least} to ${most}` : most;
  return `${whom === "one" ? "One" : "Every"} ship loses ${share}%`;
}

/**
 * An effect in words, unless the phase's panel already shows what it says.
 * @param {any} effect
 * @param {any} content
 * @returns {string | undefined}
 */
export function tell(effect, content) {
  const [unit, target] = [effect.unit, effect.target].map((it) => it && shipName(content, it));
  const item = effect.item && titleOf(content, "equipment", effect.item);
  const mod = effect.name && titleOf(content, "mods", effect.name);
  const held = effect.capped ? `, protected at ${effect.hp}` : "";
  /** @type {Record<string, string>} */
  const words = {
    repair: `${unit} regains ${effect.amount} (${effect.cause})`,
    damage: `${unit} takes ${effect.amount}`,
    gain: `Gained ${item}`,
    lose: `Lost ${item}`,
    fit: `${unit} fits ${item}`,
    unfit: `${unit} stows ${item}`,
    swap: `Berths ${effect.ship} and ${effect.with} change places`,
    new_hull: `${unit} joins`,
    scrap: `${unit} is scrapped`,
    mod_added: `${unit} gains ${mod}`,
    mod_removed: `${unit} loses ${mod}`,
    rebase: `${item} rebases to ${unit}`,
    battle_start: "The enemy is sighted",
    deploy: `${unit} takes its station${effect.protected ? ", and cannot sink" : ""}`,
    miss: `${unit} misses ${target} with ${item}`,
    hit: `${unit} hits ${target} with ${item} for ${effect.damage}${held}`,
    rescue: `${item} saves ${unit}, at ${effect.hp}`,
    sink: `${unit} sinks`,
    withdraw: `${unit} withdraws from the battle`,
    battle_end: `${resultOf(effect)}, with grade ${effect.grade}`,
  };
  return words[effect.kind];
}

/**
 * How a shot was decided, in two lines. Every number comes from the effect.
 * @param {any} shot A `hit` or a `miss`
 */
export function shotWords({ kind, chance, accuracy, evasion, roll, power, firepower, armour }) {
  return [
    `${chance}% to hit (accuracy ${accuracy}, evasion ${evasion}), rolled ${roll}`,
    kind === "hit"
      ? `Power ${power} (firepower ${firepower}) against armour ${armour}`
      : `Firepower ${firepower} against armour ${armour}`,
  ];
}

/**
 * The name and the fields of a command that the rules played.
 * @param {import("reprise/states.js").DecodedEvent} event
 * @returns {[string | undefined, any]}
 */
export function commandOf({ action, refusal }) {
  const command = refusal === null && action?.command;
  if (!command) return [undefined, {}];
  return typeof command === "string" ? [command, {}] : Object.entries(command)[0];
}

/** @type {NonNullable<import("reprise/scene.js").Renderer["label"]>} */
export function label(event, before, content) {
  const [verb, fields] = commandOf(event);
  const { state } = event;
  const ships = [...(before?.state?.ships ?? []), before?.state?.newcomer];
  const berth = (/** @type {number} */ number) => {
    const ship = ships.find((it) => it?.number === number);
    return ship ? shipName(content, ship.name) : `berth ${number}`;
  };
  const item = fields.item && titleOf(content, "equipment", fields.item);
  const mod = fields.name && titleOf(content, "mods", fields.name);
  const ship = typeof fields.ship === "number" ? berth(fields.ship) : "the inventory";
  const here = state.map.find((/** @type {any} */ node) => node.id === state.at);
  /** @type {Record<string, string>} */
  const words = {
    sail: `sail to ${here.id}: ${placeName(here).toLowerCase()}`,
    lock: `fight battle ${state.last_battle?.number}: grade ${state.last_battle?.grade}`,
    take: `take ${item}`,
    decline: "leave the loot",
    choose: `choose to ${spaced(fields.choice)}`,
    fit: `fit ${item} to ${ship}`,
    unfit: `empty slot ${fields.slot} of ${ship}`,
    swap: `swap ${ship} with ${berth(fields.with)}`,
    scrap: `scrap ${ship}`,
    upgrade: `upgrade ${item} in ${ship}`,
    trade: `trade ${item} from ${ship}`,
    new_equipment: "order new equipment",
    new_hull: `order a new ${titleOf(content, "hulls", fields.hull).toLowerCase()}`,
    apply_mod: `give ${mod} to ${ship}`,
    remove_mod: `remove ${mod} from ${ship}`,
    trade_mod: `trade ${mod} from ${ship}`,
    abandon: "abandon the run",
  };
  return verb && words[verb];
}
