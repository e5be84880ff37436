// What a command has changed, in words. While a run is open its player gets no effects but those of
// a battle, so this compares the views before and after.

import { commandOf, shipName, tell, titleOf } from "./names.js";

/**
 * @param {import("reprise/scene.js").Scene} scene
 * @returns {string[]}
 */
export function changes({ event, before, content }) {
  const [verb] = commandOf(event);
  // A ship is named after its berth, so these two commands change names and little else.
  if (!before || verb === "swap" || verb === "scrap") return [];
  const end = event.effects.find(({ effect }) => effect.kind === "battle_end")?.effect;
  const was = shipsOf(before.state);
  const now = shipsOf(event.state);
  const [gained, lost] = difference(piecesOf(before.state), piecesOf(event.state));
  const [joined, sunk] = difference(was.map(nameOf), now.map(nameOf));
  return [
    (end && tell(end, content)) ?? [],
    sunk.map((name) => `${shipName(content, name)} is lost`),
    joined.map((name) => `${shipName(content, name)} joins`),
    lost.map((item) => `Lost ${titleOf(content, "equipment", item)}`),
    gained.map((item) => `Gained ${titleOf(content, "equipment", item)}`),
    now.flatMap((ship) =>
      shipChanges(
        content,
        was.find(({ name }) => name === ship.name),
        ship,
      ),
    ),
  ].flat();
}

/**
 * @param {any} content
 * @param {any} was Undefined for a new ship
 * @param {any} now
 */
function shipChanges(content, was, now) {
  if (!was) return [];
  const name = shipName(content, now.name);
  const [added, removed] = difference(was.mods, now.mods);
  const health = now.hp < was.hp ? `takes ${was.hp - now.hp}` : `regains ${now.hp - was.hp}`;
  return [
    ...(now.hp === was.hp ? [] : [`${name} ${health}`]),
    ...removed.map((mod) => `${name} loses ${titleOf(content, "mods", mod)}`),
    ...added.map((mod) => `${name} gains ${titleOf(content, "mods", mod)}`),
  ];
}

/** @type {(state: any) => any[]} */
const shipsOf = ({ ships, newcomer }) => (newcomer ? [...ships, newcomer] : ships);

/** @type {(ship: any) => string} */
const nameOf = ({ name }) => name;

/** @type {(state: any) => string[]} */
const piecesOf = (state) =>
  [...state.inventory, ...shipsOf(state).flatMap((ship) => ship.equipment)].filter(Boolean);

/**
 * What one list has gained and lost to become another. A name counts as often as it occurs.
 * @param {string[]} was
 * @param {string[]} now
 */
function difference(was, now) {
  const gained = [...now];
  const lost = [];
  for (const name of was) {
    const at = gained.indexOf(name);
    if (at < 0) lost.push(name);
    else gained.splice(at, 1);
  }
  return [gained, lost];
}
