// A side's units as a list, and the pool that they are drafted from.

import { h } from "reprise/dom.js";
import { stroked } from "reprise/icons.js";
import { titled } from "reprise/words.js";
import { cellOf, unitOf } from "./effects.js";
import { chip, GLYPHS, smallGauge } from "./token.js";
import { COLOURS, named, standing } from "./words.js";

/** @import { Scene } from "reprise/scene.js" */
/** @import { Choices } from "./choices.js" */
/** @import { Match, Unit } from "./effects.js" */

const SLOTS = [0, 1, 2, 3, 4];

/**
 * @param {Choices} choices
 * @param {string} name
 */
function selects({ unit, selectUnit }, name) {
  const isSelected = unit === name;
  const onclick = () => selectUnit(isSelected ? undefined : name);
  return { key: name, "aria-pressed": isSelected, onclick };
}

/**
 * @param {Scene} scene
 * @param {Choices} choices
 * @param {number} side
 */
export function roster(scene, choices, side) {
  /** @type {Match} */
  const { units, turn, outcome } = scene.state;
  const own = units.filter((it) => it.side === side);
  return h(
    "section.card.roster",
    { "data-roster": side, class: !outcome && turn === side && "active" },
    h(
      "header",
      null,
      chip("none", side),
      h("b", null, h("bdi", null, scene.players[side])),
      !outcome && turn === side && h("span.badge", null, "To act"),
      outcome?.winner === side && h("span.badge.pass", null, "Winner"),
    ),
    SLOTS.map((it) =>
      own[it] ? row(scene, choices, own[it]) : h("p.slot", null, `Pick ${it + 1}`),
    ),
  );
}

/**
 * @param {Scene} scene
 * @param {Choices} choices
 * @param {Unit} unit
 */
function row(scene, choices, unit) {
  const stands = cellOf(unit) !== undefined;
  const description = unit.done ? "done" : unit.moved ? "moved" : unit.acted && "acted";
  const waits = scene.state.phase === "placement" && "to place";
  return h(
    "button.member",
    { ...selects(choices, unit.unit), class: unit.hp === 0 ? "dead" : unit.done && "done" },
    chip(unit.colour, unit.side),
    h("span.called", null, named(unit.unit)),
    h("small.muted", null, unit.hp === 0 ? "fallen" : stands ? description : waits),
    h("span.meter", null, h("i", { style: { width: `${(100 * unit.hp) / unit.max_hp}%` } })),
    h("span.count", null, `${unit.hp}/${unit.max_hp}`),
    stands && h("span", { role: "img", "aria-label": standing(unit) }, smallGauge(unit)),
  );
}

/**
 * Every unit of the content, by colour.
 * @param {Scene} scene
 * @param {any[]} effects
 * @param {Choices} choices
 */
export function pool(scene, effects, choices) {
  /** @type {any[]} */
  const kinds = scene.content.units;
  const offer = (/** @type {any} */ kind) => {
    const side = unitOf(scene.state, kind.name)?.side;
    const isNew = effects.some((it) => it.kind === "draft" && it.unit === kind.name);
    const stat = (/** @type {string} */ key) =>
      h("span", { title: key }, stroked(GLYPHS[key]), kind[key]);
    return h(
      "button.offer",
      {
        ...selects(choices, kind.name),
        tabindex: 0,
        "data-kind": kind.name,
        "data-taken": side,
        "data-mark": isNew && "draft",
      },
      chip(kind.colour, side),
      h("b", null, named(kind.name)),
      side === undefined
        ? h("small.muted", null, ["hp", "attack", "movement"].map(stat))
        : h("small.taker", null, h("bdi", null, scene.players[side])),
    );
  };
  const shelf = (/** @type {string} */ colour) =>
    h(
      "section.shelf",
      { "data-colour": colour },
      h(
        "header",
        null,
        h("b", null, `${titled(colour)} · ${COLOURS[colour].role}`),
        h("span.muted", null, COLOURS[colour].condition),
      ),
      kinds.filter((it) => it.colour === colour).map(offer),
    );
  return h("div.card.pool", { "data-arrow-keys": scene.isLive }, Object.keys(COLOURS).map(shelf));
}
