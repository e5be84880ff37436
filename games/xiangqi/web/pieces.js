// A piece, with its character or its picture. Red's are pale discs and Black's dark ones.

import { h } from "reprise/dom.js";

/** @import { Side } from "./effects.js" */

/**
 * For each piece: Red's and Black's characters, how many a side starts with, and an SVG path in a
 * 24 × 24 box.
 * @type {Record<string, { red: string, black: string, count: number, picture: string }>}
 */
export const PIECES = {
  king: {
    red: "帥",
    black: "將",
    count: 1,
    picture: "M2.5 7l5.5 4.5L12 3.5l4 8L21.5 7l-2.5 10H5zM5 18.5h14V21H5z",
  },
  advisor: {
    red: "仕",
    black: "士",
    count: 2,
    picture: "M12 2l8 3v6.5c0 5-3.3 8.5-8 10.5-4.7-2-8-5.5-8-10.5V5zM12 7l-3.5 4.5L12 16l3.5-4.5z",
  },
  elephant: {
    red: "相",
    black: "象",
    count: 2,
    picture:
      "M7 5c2 0 3 .5 4 1h5c4 0 6 2.5 6 6v8h-3.5v-4H13v4H9.5v-6.5L7 12.5c-1.5 1-1.5 3-1.5 5 0 2-1.5 3-4 2.5v-2c1 0 1.3-.5 1.2-2L2.5 10C2.5 7 4.5 5 7 5zM6 8a1 1 0 100 2 1 1 0 000-2z",
  },
  horse: {
    red: "傌",
    black: "馬",
    count: 2,
    picture:
      "M10 2l2 2.5c6 .5 8.5 6 8 16.5H7.5c0-4.5 4.5-5.5 4.5-9.5l-4 2-2 1.5-3-2.5 5.5-7zM9.5 7.5a1 1 0 100 2 1 1 0 000-2z",
  },
  chariot: {
    red: "俥",
    black: "車",
    count: 2,
    picture:
      "M12 2a10 10 0 100 20 10 10 0 000-20zM11 4.6A7.5 7.5 0 004.6 11H9l2-2zM13 4.6V9l2 2h4.4A7.5 7.5 0 0013 4.6zM4.6 13a7.5 7.5 0 006.4 6.4V15l-2-2zM15 13l-2 2v4.4a7.5 7.5 0 006.4-6.4z",
  },
  cannon: {
    red: "炮",
    black: "砲",
    count: 2,
    picture:
      "M20 3.5l2.5 5-7.5 4.5a6 6 0 00-10 3.5C1 16 1 11 4.5 9.5zM11 12.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9zM11 15.5a1.5 1.5 0 100 3 1.5 1.5 0 000-3z",
  },
  pawn: {
    red: "兵",
    black: "卒",
    count: 5,
    picture:
      "M12 3.5a3.5 3.5 0 00-2 6.4L8.5 12h2c0 3-4 4-4 8.5h11c0-4.5-4-5.5-4-8.5h2L14 9.9a3.5 3.5 0 00-2-6.4z",
  },
};

/** The reader's display settings. They are not in `selected`, because Escape clears that. */
export const preferences = { hasPictures: false, isTurned: false };

/**
 * A piece around the origin, of radius 44.
 * @param {Side} side
 * @param {string} piece
 */
export function disc(side, piece, hasPicture = preferences.hasPictures) {
  const { picture, [side]: character } = PIECES[piece];
  return h(
    "g.disc",
    { class: side },
    h("circle.edge", { r: 44, cy: 4 }),
    h("circle.face", { r: 44 }),
    h("circle.ring", { r: 37.5 }),
    hasPicture
      ? h("path.picture", { d: picture, transform: "scale(2.2) translate(-12 -12)" })
      : h("text", { y: 18, lang: "zh-Hant" }, character),
  );
}

/**
 * A piece to put in a line of text.
 * @param {Side} side
 * @param {string} piece
 * @param {boolean} [hasPicture]
 */
export function chip(side, piece, hasPicture) {
  const props = { viewBox: "-47 -46 94 96", role: "img", "aria-label": `${side} ${piece}` };
  return h("svg.chip", props, h("title", null, piece), disc(side, piece, hasPicture));
}
