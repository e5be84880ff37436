// The empty board. Its points are 100 apart.

import { h } from "reprise/dom.js";
import { preferences } from "./pieces.js";

/** @typedef {(square: string) => [number, number]} Locate Where a square is in the picture */

export const FILES = [..."abcdefghi"];
export const RANKS = [..."0123456789"];
/** Where cannons and pawns start. */
const POSTS = "b2 h2 a3 c3 e3 g3 i3 a6 c6 e6 g6 i6 b7 h7".split(" ");

/**
 * @param {boolean} isBlackNear
 * @returns {Locate}
 */
export function locator(isBlackNear) {
  return ([file, rank]) => {
    const [x, y] = [100 * FILES.indexOf(file), 100 * Number(rank)];
    return isBlackNear ? [800 - x, y] : [x, 900 - y];
  };
}

/** @param {Locate} locate */
export function lines(locate) {
  const ranks = RANKS.map((_, it) => `M0 ${100 * it}h800`);
  const files = FILES.map((_, it) => `M${100 * it} 0v400${it % 8 ? "m0 100v400" : "v500"}`);
  const post = (/** @type {string} */ square) => {
    const [x, y] = locate(square);
    const ways = [-1, 1].filter((way) => x + way > 0 && x + way < 800);
    const corner = (/** @type {number} */ u, /** @type {number} */ v) =>
      `M${x + 22 * u} ${y + 7 * v}h${-15 * u}v${15 * v}`;
    return h("path.post", { d: ways.map((way) => corner(way, -1) + corner(way, 1)).join("") });
  };
  // Each side counts the files from its own right, and Red writes them in Chinese.
  const numbers = (/** @type {string} */ file, /** @type {number} */ index) => {
    const [x, y] = locate(`${file}0`);
    const red = preferences.hasPictures ? 9 - index : "九八七六五四三二一"[index];
    return [
      h("text.file.red", { x, y: y ? 978 : -60 }, red),
      h("text.file.black", { x, y: y ? -60 : 978 }, index + 1),
      h("text.axis", { x, y: 1022 }, file),
    ];
  };
  const banks = preferences.hasPictures ? ["Chu River", "Han Border"] : ["楚 河", "漢 界"];
  return h(
    "g",
    { "aria-hidden": true },
    h("rect.wood", { x: -62, y: -94, width: 924, height: 1088, rx: 18 }),
    h("rect.river", { y: 400, width: 800, height: 100 }),
    [0, 700].map((y) => h("path.palace", { d: `M300 ${y}h200v200H300zl200 200m0-200l-200 200` })),
    h("path.grid", { d: [...ranks, ...files].join("") }),
    h("rect.border", { x: -9, y: -9, width: 818, height: 918 }),
    POSTS.map(post),
    banks.map((words, it) => h("text.bank", { x: 200 + 400 * it, y: 466 }, words)),
    FILES.map(numbers),
    RANKS.map((rank) => h("text.axis", { x: -80, y: locate(`a${rank}`)[1] + 8 }, rank)),
  );
}
