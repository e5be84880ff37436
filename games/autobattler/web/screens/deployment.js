// A deployment zone, with the ground before it as far as the middle of the field.

import { h, pressable } from "reprise/dom.js";
import { unitGlyph } from "../glyphs.js";
import { TIERS } from "./cards.js";
import { titleOf, unitOf } from "./catalogue.js";
import { synergyWords } from "./glossary.js";
import * as lanes from "./lanes.js";

/** @import { Card } from "./cards.js" */
/**
 * @typedef {object} Deployment
 * @property {any} content
 * @property {Card[]} cards
 * @property {{ synergies: string[], units: any[] }} formation
 * @property {Card | undefined} chosen The card whose lanes and zones are shown
 * @property {(card: Card) => void} choose
 * @property {Placing} [placing]
 */
/**
 * @typedef {object} Placing How a player puts the chosen card down
 * @property {(x: number, y: number) => (() => void) | undefined} act Undefined where it may not go
 * @property {number | undefined} over The cell that is pointed at
 * @property {(cell: number | undefined) => void} point
 */

const { CELL, at, tile } = lanes;

/** @param {Deployment} deployment */
export function deployment(deployment) {
  const { content, cards, formation, chosen, placing } = deployment;
  const { width, height, zone } = content.board;
  const rows = Math.floor(height / 2) + 1;
  /** @type {lanes.Centre} */
  const centre = (cell) => [
    ((cell % width) + 0.5) * CELL,
    (rows - Math.floor(cell / width) - 0.5) * CELL,
  ];
  const cells = Array.from({ length: width * rows }, (_, cell) => cell);
  const actOn = (/** @type {number} */ cell) =>
    placing?.act(cell % width, Math.floor(cell / width));
  const over = placing?.over !== undefined && actOn(placing.over) ? placing.over : undefined;
  const own = formation.units.find(({ cell }) => cell === chosen?.cell);
  const move = chosen?.moves?.find(({ cell }) => cell === over);
  // While the pointer is over a cell, show the lanes that the selected unit would have there.
  const units = move ? [...formation.units.filter((it) => it !== own), move] : formation.units;
  const shooter = move ?? own;
  const threatened = (move?.blocks ?? []).map((/** @type {number} */ cell) => ({
    cell,
    fire: { blocked_by: over },
  }));

  const target = (/** @type {number} */ cell) => {
    const act = actOn(cell);
    if (!act || !placing || !chosen) return undefined;
    const there = chosen.moves?.find((it) => it.cell === cell);
    const isBad = there?.blocks.length > 0 || typeof there?.fire?.blocked_by === "number";
    const row = cell < width ? "back" : "front";
    const label = `Place in the ${row} row, column ${(cell % width) + 1}`;
    const point = () => placing.point(cell);
    const leave = () => placing.point(undefined);
    const props = {
      ...pressable(isBad ? `${label}, where fire is blocked` : label, act),
      key: cell,
      class: isBad && "bad",
      "data-target": cell,
      transform: `translate(${centre(cell)})`,
      onmouseenter: point,
      onfocus: point,
      onmouseleave: leave,
    };
    const sign = isBad ? "M-7 7L7-7M0-10a10 10 0 100 20 10 10 0 000-20" : "M0-7V7M-7 0H7";
    return h("g.target", props, tile(4), h("path", { d: sign }));
  };
  const isUndead = chosen !== undefined && unitOf(content, chosen.unit).body === "undead";
  const picture = h(
    "svg.ground",
    { viewBox: `0 0 ${width * CELL} ${rows * CELL}`, role: "group", "aria-label": "Deployment" },
    h(
      "g",
      null,
      cells.map((cell) => at(centre, cell, cell < width * zone ? "zone" : "open", tile())),
    ),
    h("g", null, lanes.fire(centre, shooter?.fire ? [shooter] : units)),
    h("g", null, own && !move && lanes.zones(centre, own, isUndead)),
    h("text.enemy", { x: (width * CELL) / 2, y: 14 }, "The enemy comes from here"),
    [lanes.approach, lanes.charge, lanes.links].map((draw) =>
      h(
        "g",
        null,
        units.map((unit) => draw(centre, unit)),
      ),
    ),
    h("g", null, cells.slice(0, width * zone).map(target)),
    h(
      "g",
      null,
      cards.map((card) => token(deployment, centre, card)),
    ),
    h(
      "g",
      null,
      [...units, ...threatened].map((unit) => lanes.blocked(centre, unit)),
    ),
  );
  return [picture, legend(formation.units, own), synergies(content, formation.synergies)];
}

/**
 * @param {Deployment} deployment
 * @param {lanes.Centre} centre
 * @param {Card} card
 */
function token({ content, formation, chosen, choose }, centre, card) {
  if (card.cell === undefined) return undefined;
  const unit = unitOf(content, card.unit);
  const { phalanx } = formation.units.find(({ cell }) => cell === card.cell);
  const [x, y] = centre(card.cell);
  const props = {
    ...pressable(unit.title, () => choose(card)),
    key: card.key,
    class: phalanx?.is_full && "full",
    "aria-pressed": card === chosen,
    "data-token": card.unit,
    "data-cell": card.cell,
    "data-tier": card.tier,
    style: { translate: `${x}px ${y}px` },
  };
  /** @type {(kind: string, x: number, d: string, words: string) => any} */
  const badge = (kind, x, d, words) =>
    h(kind, { transform: `translate(${x} 18)` }, h("path", { d }), h("text", { y: 3.5 }, words));
  return h(
    "g.piece",
    props,
    h("title", null, unit.title),
    h("path.facing", { d: "M-6-21l6-7 6 7z" }),
    h("circle", { r: 21 }),
    h("g", { transform: "scale(1.15) translate(-12 -12)" }, unitGlyph(unit)),
    card.tier && badge("g.rank", -17, "M-9-7H9V7H-9z", TIERS[card.tier]),
    phalanx && badge("g.ranks", 17, "M-10-8h20v9Q9 8 0 11-9 8-10 1z", `+${phalanx.armour}`),
  );
}

/**
 * The legend, which lists only the marks that are on show.
 * @param {any[]} units
 * @param {any} own The chosen one
 */
function legend(units, own) {
  const keys = [
    ["lane", "Firing lane", units.some((it) => it.fire)],
    ["shadow", "Blocked fire", units.some((it) => it.fire?.blocked.length > 0)],
    ["approach", "Enemy approach", units.some((it) => it.approach?.is_guarded === false)],
    ["approach guarded", "Guarded approach", units.some((it) => it.approach?.is_guarded)],
    ["charge", "Charge", units.some((it) => it.charge?.percent)],
    ["link", "Phalanx", units.some((it) => it.phalanx)],
    ["aura", "Aura", own?.auras.length > 0],
    ["guard", "Intercepts", own?.intercepts],
  ];
  const key = (/** @type {any[]} */ [kind, words, isShown]) =>
    isShown && h("li", null, h("i", { class: kind }), words);
  return h("ul.keys", null, keys.map(key));
}

/**
 * @param {any} content
 * @param {string[]} ids
 */
function synergies(content, ids) {
  const line = (/** @type {string} */ id) =>
    h("li", null, h("b", null, titleOf(content.synergies, id)), " ", [
      synergyWords(content.synergies[id]),
    ]);
  return ids.length > 0 && h("ul.synergies", { "aria-label": "Synergies" }, ids.map(line));
}
