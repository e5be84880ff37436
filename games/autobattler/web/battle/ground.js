// What lies under the units: cells, water, auras, guarded ground, the fallen and phalanx links.

import { h } from "reprise/dom.js";
import { auraKind, CELL } from "./context.js";
import { RISE } from "./token.js";

/** @import { Point, BattleContext } from "./context.js" */

const HALF = CELL / 2;

/** @param {BattleContext} context */
export function ground(context) {
  const { board, water, auras } = context.frame;
  const width = board.width * CELL;
  const height = board.height * CELL;
  const zone = (/** @type {number} */ side) =>
    h("rect.home", {
      class: `side-${side}`,
      y: side === context.near ? height - board.zone * CELL : 0,
      width,
      height: board.zone * CELL,
    });
  const ripple = (/** @type {Point} */ [x, y]) => `M${x - 18} ${y + 4}q6-7 12 0t12 0 12 0`;
  // An inner svg cuts off the circles that reach past the edge.
  return h(
    "svg",
    { width, height, "aria-hidden": true },
    h("rect.turf", { width, height }),
    [0, 1].map(zone),
    h("path.grid", {
      d: [
        ...steps(board.width).map((x) => `M${x} 0v${height}`),
        ...steps(board.height).map((y) => `M0 ${y}h${width}`),
      ].join(""),
    }),
    water.length > 0 &&
      h(
        "g.water",
        { "data-mark": "water" },
        h("path", { d: area(context.points(water)) }),
        h("path.ripples", { d: context.points(water).map(ripple).join("") }),
      ),
    h(
      "g",
      { key: "auras" },
      auras.map((/** @type {any} */ it) => aura(context, it)),
    ),
    h(
      "g",
      { key: "cover" },
      [0, 1].map((side) => cover(context, side)),
    ),
    h(
      "g",
      { key: "fallen" },
      context.units.map((unit) => !unit.alive && grave(context, unit)),
    ),
    h(
      "g",
      { key: "links" },
      context.living.map((unit) => links(context, unit)),
    ),
  );
}

/** @param {BattleContext} context */
export function rulers(context) {
  const { width, height } = context.frame.board;
  return h(
    "g.rulers",
    { "aria-hidden": true },
    Array.from({ length: width }, (_, x) =>
      h("text", { x: context.point({ x, y: 0 })[0], y: height * CELL + 13 }, x),
    ),
    Array.from({ length: height }, (_, y) =>
      h("text", { x: -9, y: context.point({ x: 0, y })[1] + 4 }, y),
    ),
  );
}

/** @param {number} cells */
function steps(cells) {
  return Array.from({ length: cells + 1 }, (_, index) => index * CELL);
}

/** @param {Point[]} points */
function area(points) {
  return points.map(([x, y]) => `M${x - HALF} ${y - HALF}h${CELL}v${CELL}h${-CELL}z`).join("");
}

/**
 * The outline of a group of cells: each edge that no two of them share.
 * @param {Point[]} points
 */
function outline(points) {
  const taken = new Set(points.map(String));
  const ways = [
    [0, 1],
    [1, 0],
    [0, -1],
    [-1, 0],
  ];
  const edges = (/** @type {Point} */ [x, y]) =>
    ways
      .filter(([dx, dy]) => !taken.has(`${x + dx * CELL},${y + dy * CELL}`))
      .map(
        ([dx, dy]) => `M${x + (dx - dy) * HALF} ${y + (dy - dx) * HALF}l${dy * CELL} ${dx * CELL}`,
      );
  return [...new Set(points.flatMap(edges))].join("");
}

/**
 * Draws an aura. The circle shows its range, and the tint shows the cells that it affects.
 * @param {BattleContext} context
 * @param {any} aura
 */
function aura(context, aura) {
  const [cx, cy] = context.point(context.unit(aura.carrier));
  const cells = context.points(aura.cells);
  const r = Math.max(0, ...cells.map(([x, y]) => Math.hypot(x - cx, y - cy))) + CELL / 5;
  const kind = auraKind(context, aura);
  const form = aura.relic !== null ? "relic" : aura.pulses ? "pulse" : "static";
  return h(
    "g.aura",
    {
      key: `${aura.carrier} ${aura.name}`,
      class: [
        kind,
        form,
        aura.hostile && "harms",
        context.chosen.unit === aura.carrier && "chosen",
      ],
      "data-mark": `${kind}-aura ${form}-aura`,
    },
    h("path", { d: area(cells) }),
    h("circle", { cx, cy, r }),
    aura.pulses && h("circle.wave", { cx, cy, r: r - 5 }),
  );
}

/**
 * The cells that a side guards. During that side's own turns, only those of a selected unit are
 * shown.
 * @param {BattleContext} context
 * @param {number} side
 */
function cover(context, side) {
  const isWaiting = context.unit(context.frame.active)?.side !== side;
  const guards = context.living.filter(
    (it) => it.side === side && (isWaiting || it.unit === context.chosen.unit),
  );
  const [struck, watched] = ["intercepts", "watches"].map((key) =>
    context.points(guards.flatMap((it) => it[key])),
  );
  const hatch = (/** @type {Point} */ [x, y]) =>
    `M${x - HALF} ${y}l${HALF} ${-HALF}M${x - HALF} ${y + HALF}l${CELL} ${-CELL}M${x} ${y + HALF}l${HALF} ${-HALF}`;
  return [
    struck.length > 0 &&
      h(
        "g.guarded",
        { "data-mark": "intercept-cover" },
        h("path", { d: area(struck) }),
        h("path.hatch", { d: struck.map(hatch).join("") }),
      ),
    watched.length > 0 &&
      h("path.watched", {
        class: `side-${side}`,
        d: outline(watched),
        "data-mark": "overwatch-cover",
      }),
  ];
}

/**
 * @param {BattleContext} context
 * @param {any} unit
 */
function grave(context, unit) {
  const [x, y] = context.point(unit);
  return h("path.grave", {
    class: `side-${unit.side}`,
    d: `M${x - 7} ${y - 7}l14 14m0-14l-14 14`,
    "data-mark": "fallen",
  });
}

/**
 * Draws lines to a unit's phalanx supporters. One that has moved away still counts until the unit's
 * next turn, but gets no line.
 * @param {BattleContext} context
 * @param {any} unit
 */
function links(context, unit) {
  const [x, y] = context.point(unit);
  return unit.phalanx.supporters.map((/** @type {number} */ id) => {
    const [toX, toY] = context.point(context.unit(id));
    const d = `M${x} ${y - RISE}L${toX} ${toY - RISE}`;
    const isBeside = Math.hypot(toX - x, toY - y) === CELL;
    return (
      isBeside &&
      h("g.link", { "data-mark": "phalanx-link" }, h("path.edge", { d }), h("path", { d }))
    );
  });
}
