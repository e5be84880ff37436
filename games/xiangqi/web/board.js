// The pieces on the board, with the last move, check, and what skills have done to them.

import { arrow } from "reprise/arrow.js";
import { h } from "reprise/dom.js";
import { titled } from "reprise/words.js";
import { SIDES } from "./effects.js";
import { lines, locator } from "./lines.js";
import { disc } from "./pieces.js";
import { points } from "./points.js";

/** @import { Scene } from "reprise/scene.js" */
/** @import { Choices } from "./choices.js" */
/** @import { Locate } from "./lines.js" */
/** @import { Piece } from "./effects.js" */

const CORNERS = "M-48-26v-22h22M26-48h22v22M48 26v22H26M-26 48h-22V26";

/**
 * The marks that skills can put on a piece: each has a label, and an SVG path in a 24 × 24 box.
 * @type {Record<string, [string, string]>}
 */
export const PINS = {
  frozen: ["frozen", "M12 3v18M4 7.5l16 9M4 16.5l16-9"],
  resting: ["resting", "M8.5 6v12M15.5 6v12"],
  summoned: ["called home", "M4 12l8-8 8 8M7 10v9h10v-9"],
  returned: ["has returned", "M9 4L4 9l5 5M4 9h10a5 5 0 010 10h-4"],
  created: ["made by a skill", "M12 5v14M5 12h14"],
};

/**
 * @param {Scene} scene
 * @param {any[]} effects
 * @param {Choices} choices
 * @param {boolean} isBlackNear
 */
export function board(scene, effects, choices, isBlackNear) {
  const locate = locator(isBlackNear);
  /** @type {Piece[]} */
  const pieces = scene.state.pieces;
  return h(
    "svg.board",
    { viewBox: "-96 -96 962 1128", role: "group", "aria-label": "The board" },
    lines(locate),
    h("g.marks", null, underPieces(scene, effects, locate)),
    pieces.map((piece) => man(scene, effects, piece, locate)),
    h("g.marks", null, overPieces(scene, effects, locate)),
    scene.isLive && points(scene, choices, locate),
  );
}

/**
 * @param {Scene} scene
 * @param {any[]} effects
 * @param {Piece} piece
 * @param {Locate} locate
 */
function man({ state }, effects, { side, piece, at, home }, locate) {
  const hero = state.heroes?.[SIDES.indexOf(side)];
  const pins = Object.entries({
    frozen: piece === "king" && hero?.king_frozen,
    resting: piece === "horse" && hero?.horses_rest,
    summoned: hero?.summoned?.includes(home),
    returned: hero?.returned.includes(home),
    created: home === null,
  }).flatMap(([name, isPinned]) => (isPinned ? [name] : []));
  const isChecked = piece === "king" && state.check && state.turn === side;
  const notes = [...pins.map((it) => PINS[it][0]), ...(isChecked ? ["in check"] : [])];
  const words = [`${titled(side)} ${piece} on ${at}`, ...notes].join(", ");
  const [x, y] = locate(at);
  const from = effects.findLast((it) => it.side === side && (it.to ?? it.at) === at)?.from;
  const [u, v] = locate(from ?? at);
  const pin = (/** @type {string} */ name) =>
    h(
      "g.pin",
      { "data-mark": name, transform: "translate(32 -32)" },
      h("circle", { r: 17 }),
      h("path", { d: PINS[name][1], transform: "translate(-12 -12)" }),
    );
  return h(
    "g.man",
    {
      key: `${side} ${piece} ${at}`,
      role: "img",
      "aria-label": words,
      transform: `translate(${x} ${y})`,
    },
    h("title", null, words),
    isChecked && h("circle.peril", { r: 53, "data-mark": "check", "data-at": at }),
    h(
      "g",
      { class: from && "slides", style: { "--from": `${u - x}px, ${v - y}px` } },
      disc(side, piece),
      pins.map(pin),
    ),
  );
}

/**
 * @param {Locate} locate
 * @param {string} mark
 * @param {string} at
 * @param {import("reprise/dom.js").Children} children
 */
function spot(locate, mark, at, ...children) {
  const props = { "data-mark": mark, "data-at": at, transform: `translate(${locate(at)})` };
  return h("g", props, children);
}

/**
 * @param {Scene} scene
 * @param {any[]} effects
 * @param {Locate} locate
 */
function underPieces({ state }, effects, locate) {
  /** @type {string[]} */
  const homes = (state.heroes ?? []).flatMap((/** @type {any} */ it) => it.summoned ?? []);
  return [
    homes.map((at) => spot(locate, "home", at, h("circle.halo", { r: 50 }))),
    effects.map(({ kind, side, piece, from, to, at }) => [
      from && spot(locate, "from", from, h("circle.origin", { r: 15 })),
      from && arrow(kind, locate(from), locate(to ?? at), 18, 46),
      kind === "remove" && spot(locate, kind, at, h("g.ghost", null, disc(side, piece)), cross(26)),
    ]),
  ];
}

/** @param {number} size */
function cross(size) {
  return h("path.cross", {
    d: `M${-size} ${-size}L${size} ${size}M${size} ${-size}L${-size} ${size}`,
  });
}

/**
 * @param {Scene} scene
 * @param {any[]} effects
 * @param {Locate} locate
 */
function overPieces({ state, event, effect }, effects, locate) {
  /** @type {Piece[]} */
  const pieces = state.pieces;
  const king = state.check && pieces.find((it) => it.piece === "king" && it.side === state.turn);
  const meant = effect > 0 && (effects[effect - 1]?.to ?? effects[effect - 1]?.at);
  const asked = event.refusal !== null && event.action?.command?.move;
  const [from, to] = /^([a-i]\d)([a-i]\d)$/.exec(asked)?.slice(1) ?? [];
  return [
    effects.map(({ kind, side, piece, to, at }) => [
      kind === "move" && spot(locate, "to", to, h("path.corners", { d: CORNERS })),
      kind === "place" && spot(locate, kind, at, h("circle.halo", { r: 50 })),
      kind === "capture" &&
        spot(
          locate,
          kind,
          at,
          h(
            "g",
            { transform: "translate(-38 -36) scale(.45)" },
            disc(side, piece),
            h("path.cross", { d: "M-40 40L40-40" }),
          ),
        ),
    ]),
    king &&
      spot(
        locate,
        "alarm",
        king.at,
        h("rect", { x: -46, y: 34, width: 92, height: 30, rx: 15 }),
        h("text", { y: 57 }, state.outcome?.reason === "checkmate" ? "Mate" : "Check"),
      ),
    meant && spot(locate, "meant", meant, h("circle.halo", { r: 58 })),
    to && [
      arrow("refused", locate(from), locate(to), 30, 30),
      spot(locate, "refused", to, cross(22)),
    ],
  ];
}
