// The branching chart, with the route taken. A place is `along` the voyage and `across` it, both
// in percent, so that the style sheet can stand the chart on end for a narrow screen.

import { h } from "reprise/dom.js";
import { selecting, target } from "./controls.js";
import { sign } from "./glyphs.js";
import { placeName, PLACES } from "./names.js";

/** @typedef {{ along: number, across: number }} Spot */

/**
 * The greatest distance between two nodes of a row, and the greatest width of a row, in percent.
 */
const GAP = 30;
const BREADTH = 78;

/** @param {import("reprise/scene.js").Scene} scene */
export function chart(scene) {
  /** @type {{ map: any[], route: number[], at: number }} */
  const { map, route, at } = scene.state;
  const lastRow = Math.max(...map.map((node) => node.row));
  const spots = new Map(map.map((node) => [node.id, spotOf(node, map, lastRow)]));
  const spot = (/** @type {number} */ id) => /** @type {Spot} */ (spots.get(id));
  const edges = map.flatMap((from) =>
    map.filter((to) => from.edges.includes(to.id)).map((to) => ({ from, to })),
  );
  /** @type {(from: any, to: any) => string | false} */
  const standing = (from, to) => {
    const isTaken = route.includes(from.id) && route[route.indexOf(from.id) + 1] === to.id;
    return isTaken ? "taken" : from.id === at && !scene.state.outcome && "open";
  };
  const lines = edges.map(({ from, to }) => {
    const jumped = map.filter((it) => it.row > from.row && it.row < to.row);
    return h("path.edge", {
      class: [standing(from, to), to.row > from.row + 1 && "skip"],
      d: course(
        spot(from.id),
        spot(to.id),
        jumped.map((it) => spot(it.id)),
      ),
      "data-edge": `${from.id}-${to.id}`,
    });
  });
  const arrows = edges
    .filter(({ from, to }) => from.row === to.row)
    .map(({ from, to }) => {
      const start = spot(from.id);
      const end = spot(to.id);
      return h("i.arrow", {
        class: [standing(from, to), end.across < start.across && "back"],
        style: { "--along": start.along, "--across": (start.across + end.across) / 2 },
      });
    });
  const marker = (/** @type {any} */ node) => {
    const isHere = node.id === at;
    const isVisited = route.includes(node.id);
    const sail = target(scene, "sail", { node: node.id });
    const words = `${sail ? "Sail to node" : "Node"} ${node.id}: ${placeName(node)}${isVisited ? ", visited" : ""}`;
    return h(
      "button.node",
      {
        ...(sail ?? selecting(scene, { kind: "node", id: node.id })),
        key: node.id,
        class: [node.kind, isVisited && "visited"],
        style: { "--along": spot(node.id).along, "--across": spot(node.id).across },
        title: words,
        "aria-label": words,
        "aria-current": isHere && "location",
        "data-node": node.id,
      },
      sign(node.kind),
      node.ships && h("span.count", null, node.ships),
      isHere && h("span.pennant", null, sign("flag")),
    );
  };
  const sight = Math.max(...map.filter((it) => it.row < lastRow).map((it) => it.row));
  const fog =
    sight < lastRow - 1 &&
    h("p.fog", { style: { "--along": alongOf(sight + 0.5, lastRow) } }, "Uncharted");
  const frame = { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": true };
  return h(
    "section.chart",
    { "aria-label": "Chart" },
    h("div.waters", null, fog, h("svg", frame, h("g", null, lines)), arrows, map.map(marker)),
    legend(),
  );
}

/** @type {(row: number, lastRow: number) => number} */
const alongOf = (row, lastRow) => 5 + (90 * row) / lastRow;

/**
 * @param {any} node
 * @param {any[]} map
 * @param {number} lastRow
 * @returns {Spot}
 */
function spotOf({ row, column }, map, lastRow) {
  const last = Math.max(...map.filter((it) => it.row === row).map((it) => it.column));
  const across = 50 + (column - last / 2) * Math.min(GAP, BREADTH / last);
  return { along: alongOf(row, lastRow), across };
}

/**
 * A curve between two nodes. One that skips a row bends through a gap between that row's nodes.
 * @param {Spot} from
 * @param {Spot} to
 * @param {Spot[]} jumped
 */
function course(from, to, jumped) {
  /** @type {(start: Spot, end: Spot) => string} */
  const bend = (start, end) => {
    const middle = (start.along + end.along) / 2;
    return `C${middle} ${start.across} ${middle} ${end.across} ${end.along} ${end.across}`;
  };
  const start = `M${from.along} ${from.across}`;
  if (jumped.length === 0) return start + bend(from, to);
  const row = jumped.map((it) => it.across);
  const walls = [Math.max(row[0] - GAP, -5), ...row, Math.min(row[row.length - 1] + GAP, 105)];
  const gaps = walls.slice(1).map((wall, at) => (wall + walls[at]) / 2);
  // If two gaps are equally near, prefer the outer one, so that two such curves do not meet.
  const detour = (/** @type {number} */ gap) =>
    Math.abs(gap - (from.across + to.across) / 2) - Math.abs(gap - 50) / 100;
  const [across] = gaps.sort((one, other) => detour(one) - detour(other));
  const via = { along: jumped[0].along, across };
  return start + bend(from, via) + bend(via, to);
}

function legend() {
  return h(
    "ul.legend",
    null,
    Object.entries(PLACES).map(([kind, name]) => h("li", { class: kind }, sign(kind), name)),
    h("li", null, h("span.count", null, "2"), "Enemy ships"),
    h("li", null, h("i.stroke.taken"), "Route"),
    h("li", null, h("i.stroke.skip"), "Skip"),
  );
}
