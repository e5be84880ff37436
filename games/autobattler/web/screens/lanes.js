// The marks over a deployment zone: lines of fire, corridors, charges, ranks and auras.

import { h } from "reprise/dom.js";

/** @import { Child } from "reprise/dom.js" */
/** @typedef {(cell: number) => [number, number]} Centre Where a cell's middle is drawn */

/** The side of a cell. */
export const CELL = 60;

/**
 * @param {Centre} centre
 * @param {number} cell
 * @param {string} kind
 * @param {Child[]} children Drawn about the cell's middle
 */
export function at(centre, cell, kind, ...children) {
  const props = { class: kind, "data-cell": cell, transform: `translate(${centre(cell)})` };
  return h("g", props, children);
}

/** @param {number} inset */
export function tile(inset = 1.5) {
  const corner = inset - CELL / 2;
  const side = CELL - 2 * inset;
  return h("rect", { x: corner, y: corner, width: side, height: side, rx: 6 });
}

/**
 * The cells that these shooters can hit, and those that they could hit if an ally were not in the
 * way.
 * @param {Centre} centre
 * @param {any[]} units
 */
export function fire(centre, units) {
  const cells = (/** @type {string} */ kind) =>
    new Set(units.flatMap((unit) => unit.fire?.[kind] ?? []));
  const clear = cells("clear");
  const blocked = cells("blocked");
  const hidden = [...blocked].filter((cell) => !clear.has(cell));
  const sight = h("path", { d: "M0-7v4M0 3v4M-7 0h4M3 0h4" });
  const cross = h("path", { d: "M-5-5l10 10M5-5L-5 5" });
  return [
    [...clear].map((cell) => at(centre, cell, "lane", tile(), sight)),
    hidden.map((cell) => at(centre, cell, "shadow", tile(), cross)),
  ];
}

/**
 * A unit's auras, and the cells on which it intercepts.
 * @param {Centre} centre
 * @param {any} unit
 * @param {boolean} isUndead
 */
export function zones(centre, { auras, intercepts }, isUndead) {
  const ring = h("circle", { r: 27 });
  /** @type {(aura: { cells: number[], is_hostile: boolean }) => Child} */
  const aura = ({ cells, is_hostile }) => {
    const kind = isUndead ? "undead" : is_hostile ? "hostile" : "friendly";
    return cells.map((cell) => at(centre, cell, `aura ${kind}`, ring));
  };
  const guard = (/** @type {number} */ cell) => at(centre, cell, "guard", tile(7));
  return [auras.map(aura), intercepts?.map(guard)];
}

/**
 * @param {[number, number][]} points
 * @param {string} kind
 */
function arrow(points, kind) {
  const [[fromX, fromY], [x, y]] = points.slice(-2);
  const angle = (Math.atan2(y - fromY, x - fromX) * 180) / Math.PI;
  return h(
    "g",
    { class: kind },
    h("polyline", { points: points.join(" ") }),
    h("path", { d: "M-5-7L7 0-5 7z", transform: `translate(${x} ${y}) rotate(${angle})` }),
  );
}

/**
 * The path by which an enemy can reach a shooter. It is drawn off centre, so that a charge lane
 * does not cover it.
 * @param {Centre} centre
 * @param {any} unit
 */
export function approach(centre, { approach }) {
  if (!(approach?.path.length > 1)) return undefined;
  /** @type {[number, number][]} */
  const points = approach.path.map(centre).map((/** @type {number[]} */ [x, y]) => [x + 16, y]);
  return arrow(points, approach.is_guarded ? "approach guarded" : "approach");
}

/**
 * @param {Centre} centre
 * @param {any} unit
 */
export function charge(centre, { cell, charge }) {
  if (!charge?.percent) return undefined;
  // A long lane runs out of the picture, and is cut at its edge.
  const path = charge.path.filter((/** @type {number} */ it) => centre(it)[1] > 0);
  const words = [
    h("text", { y: -20 }, `+${charge.percent}%`),
    h("text", { y: -10 }, `${charge.path.length} cells`),
  ];
  return [arrow([cell, ...path].map(centre), "charge"), at(centre, path.at(-1), "momentum", words)];
}

/**
 * @param {Centre} centre
 * @param {any} unit
 */
export function links(centre, { cell, phalanx }) {
  const link = (/** @type {number} */ ally) => {
    const d = `M${centre(cell)}L${centre(ally)}`;
    return h("g.link", null, h("path", { d }), h("path", { d }));
  };
  return phalanx?.supporters.map(link);
}

/**
 * The warning sign on a shooter that an ally blocks, or on a charger that has no room to charge.
 * @param {Centre} centre
 * @param {any} unit
 */
export function blocked(centre, { cell, fire, charge }) {
  const isHidden = typeof fire?.blocked_by === "number";
  if (!isHidden && !(charge && !charge.percent)) return undefined;
  return at(
    centre,
    cell,
    "blocked",
    h("rect", { x: -29, y: -38, width: 58, height: 15, rx: 7.5 }),
    h("text", { y: -27 }, isHidden ? "Blocked" : "No charge"),
  );
}
