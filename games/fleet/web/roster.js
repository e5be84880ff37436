// The fleet between battles: the sortie, the reserve and the inventory.

import { h } from "reprise/dom.js";
import { target } from "./controls.js";
import { piece, shipCard } from "./parts.js";

/** @import { Scene } from "reprise/scene.js" */

const SORTIE = [0, 1, 2];
const RESERVE = [3, 4, 5];

/** @param {Scene} scene */
export function roster(scene) {
  const hasReserve = scene.state.ships.some((/** @type {any} */ ship) => !ship.sortie);
  const berths = (/** @type {number[]} */ numbers) =>
    h(
      "div.berths",
      null,
      numbers.map((number) => berth(scene, number)),
    );
  return h(
    "div.roster",
    null,
    h("section.sortie", null, h("h3", null, "Sortie"), berths(SORTIE)),
    h(
      "section.reserve",
      null,
      h("h3", null, "Reserve"),
      hasReserve || scene.isLive ? berths(RESERVE) : h("p.muted", null, "No ships"),
    ),
    inventory(scene),
  );
}

/**
 * A berth, which is a target while a ship that can move to it is selected.
 * @param {Scene} scene
 * @param {number} number
 */
function berth(scene, number) {
  const { state, selected } = scene;
  const ship = state.ships.find((/** @type {any} */ it) => it.number === number);
  const swap =
    selected?.kind === "ship" && target(scene, "swap", { ship: selected.id, with: number });
  const words = ship ? "Swap" : "Move here";
  return h(
    "div.berth",
    { "data-berth": number },
    ship ? shipCard(scene, ship) : h("p", null, `Berth ${number} is empty`),
    swap && h("button.swap", { ...swap, "aria-label": `${words}: berth ${number}` }, words),
  );
}

/**
 * The spare pieces. Each is a target while an empty slot that takes it is selected.
 * @param {Scene} scene
 */
function inventory(scene) {
  /** @type {string[]} */
  const items = scene.state.inventory;
  const { kind, ship, slot } = scene.selected ?? {};
  const stack = (/** @type {string} */ item) => {
    const count = items.filter((it) => it === item).length;
    const fit = kind === "slot" && target(scene, "fit", { ship, slot, item });
    return h(
      "span.stack",
      { key: item },
      piece(scene, item, { ship: null }, fit),
      count > 1 && h("b", null, `×${count}`),
    );
  };
  const stacks = [...new Set(items)].map(stack);
  return h(
    "section.inventory",
    null,
    h("h3", null, "Inventory"),
    h("div.pieces", null, stacks.length > 0 ? stacks : h("p.muted", null, "Nothing stowed")),
  );
}
