// The fleet between battles: the sortie, the reserve and the inventory.

import { h } from "reprise/dom.js";
import { piece, shipCard } from "./parts.js";

const SORTIE = [0, 1, 2];
const RESERVE = [3, 4, 5];

/** @param {import("reprise/scene.js").Scene} scene */
export function roster(scene) {
  /** @type {{ ships: any[], inventory: string[] }} */
  const { ships, inventory } = scene.state;
  const berth = (/** @type {number} */ number) => {
    const ship = ships.find((it) => it.number === number);
    return ship ? shipCard(scene, ship) : h("p.berth", null, `Berth ${number} is empty`);
  };
  const hasReserve = ships.some((ship) => !ship.sortie);
  const stowed = [...new Set(inventory)].map((name) => {
    const count = inventory.filter((it) => it === name).length;
    return h(
      "span.stack",
      { key: name },
      piece(scene, name),
      count > 1 && h("b", null, `×${count}`),
    );
  });
  return h(
    "div.roster",
    null,
    h("section.sortie", null, h("h3", null, "Sortie"), h("div.berths", null, SORTIE.map(berth))),
    h(
      "section.reserve",
      null,
      h("h3", null, "Reserve"),
      hasReserve ? h("div.berths", null, RESERVE.map(berth)) : h("p.muted", null, "No ships"),
    ),
    h(
      "section.inventory",
      null,
      h("h3", null, "Inventory"),
      stowed.length > 0 ? h("div.pieces", null, stowed) : h("p.muted", null, "Nothing stowed"),
    ),
  );
}
