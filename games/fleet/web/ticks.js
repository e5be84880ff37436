// A chart of a whole battle over time: a lane for each ship, and a mark for each of its shots.

import { h } from "reprise/dom.js";
import { shipName, tell } from "./names.js";

const MARKS = { hit: "Hit", miss: "Miss", rescue: "Saved", sink: "Sunk", withdraw: "Withdrawn" };
/** Ticks between two numbers on the scale. */
const DIVISION = 50;

/**
 * @param {import("reprise/scene.js").Scene} scene
 * @param {any[]} effects All of the event's
 */
export function ticks({ state, content, effect: shown, seek }, effects) {
  const last = effects.findLast((effect) => effect.tick)?.tick ?? 1;
  const place = (/** @type {number} */ tick) => `${(100 * tick) / last}%`;
  const lane = (/** @type {any} */ ship) => {
    const own = effects.filter((effect) => effect.unit === ship.name && effect.kind in MARKS);
    const marks = own.map((effect) => {
      const number = effects.indexOf(effect) + 1;
      const together = own.filter((it) => it.tick === effect.tick);
      // The marks are not tab stops, because the arrow keys and the timeline reach the same
      // moments.
      return h("i.mark", {
        class: [effect.kind, number > shown && "later", number === shown && "now"],
        style: {
          left: place(effect.tick),
          "--shift": together.indexOf(effect) - (together.length - 1) / 2,
        },
        title: `Tick ${effect.tick}: ${tell(effect, content)}`,
        "data-effect": number,
        onclick: () => seek(number),
      });
    });
    return [
      h("span.name", null, shipName(content, ship.name)),
      h(
        "div.lane",
        { class: `side-${ship.side}` },
        marks,
        h("i.cursor", { style: { left: place(state.tick) } }),
      ),
    ];
  };
  const scale = Array.from({ length: Math.floor(last / DIVISION) + 1 }, (_, at) =>
    h("span", { style: { left: place(at * DIVISION) } }, at * DIVISION),
  );
  const key = Object.entries(MARKS)
    .filter(([kind]) => effects.some((effect) => effect.kind === kind))
    .map(([kind, name]) => h("li", null, h("i.mark", { class: kind }), name));
  return h(
    "section.card.ticks",
    { "aria-label": "Shots by tick" },
    h(
      "div.lanes",
      null,
      state.ships.map(lane),
      h("span.name", null, "Tick"),
      h("div.scale", null, scale),
    ),
    h("ul.legend", null, key),
  );
}
