// The points of the board as buttons, with marks on those that may be pressed next.

import { h, pressable } from "reprise/dom.js";
import { removedStep } from "./choices.js";
import { SIDES } from "./effects.js";
import { FILES, RANKS } from "./lines.js";
import { disc } from "./pieces.js";

/** @import { Scene } from "reprise/scene.js" */
/** @import { Choices } from "./choices.js" */
/** @import { Piece } from "./effects.js" */
/** @import { Locate } from "./lines.js" */

const SQUARES = RANKS.flatMap((rank) => FILES.map((file) => file + rank));

/**
 * Every point is always drawn, so that the keyboard's focus stays where it is after a move. Tab
 * stops only at those that may be pressed next, from the near side to the far one.
 * @param {Scene} scene
 * @param {Choices} choices
 * @param {Locate} locate
 */
export function points({ state }, { chosen, next, isLast, press }, locate) {
  const point = (/** @type {string} */ at) => {
    /** @type {Piece | undefined} */
    const man = state.pieces.find((/** @type {Piece} */ it) => it.at === at);
    const isChosen = chosen.includes(at);
    const offer = isLast ? "target" : chosen.length > 0 ? "candidate" : "movable";
    const words = [at, man && `${man.side} ${man.piece}`, next.has(at) && offer];
    return h(
      "g.point",
      {
        ...pressable(words.filter(Boolean).join(", "), () => press(at)),
        key: at,
        tabindex: isChosen || next.has(at) ? 0 : -1,
        "aria-pressed": isChosen,
        "data-point": at,
        "data-offer": next.has(at) && offer,
        class: man && (man.side === state.turn ? "own" : "enemy"),
        transform: `translate(${locate(at)})`,
      },
      h("rect", { x: -50, y: -50, width: 100, height: 100, rx: 14 }),
      h("circle", { r: man ? 47 : 17 }),
    );
  };
  const isRedNear = locate("a0")[1] > 0;
  return h(
    "g.points",
    { "data-arrow-keys": true },
    returning(state, chosen, locate),
    (isRedNear ? SQUARES : SQUARES.toReversed()).map(point),
  );
}

/**
 * The removed piece that is chosen for Yue Xia, on the home that it would return to.
 * @param {any} state
 * @param {string[]} chosen
 * @param {Locate} locate
 */
function returning(state, chosen, locate) {
  if (chosen[0] !== "yue_xia") return null;
  const { removed } = state.heroes[SIDES.indexOf(state.turn)];
  const lost = removed.find((/** @type {Piece} */ it) => removedStep("yue_xia", it) === chosen[1]);
  const props = lost && { transform: `translate(${locate(lost.home)}) scale(.7)` };
  return lost && h("g.ghost", props, disc(state.turn, lost.piece));
}
