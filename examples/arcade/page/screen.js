// The page's canvas, menu and leaderboard.

import { draw } from "../drawing/index.js";

/** @param {string} selector @returns {any} */
export const find = (selector) => document.querySelector(selector);

/** What the replay page gives `draw` too: a context that is scaled to the size that it asks for. */
const scene = {
  /** @param {number} width @param {number} height */
  canvas(width, height) {
    const canvas = find("canvas");
    const pixels = Math.round(canvas.clientWidth * devicePixelRatio);
    if (canvas.width !== pixels) {
      canvas.width = pixels;
      canvas.height = Math.round((pixels * height) / width);
    }
    const pen = canvas.getContext("2d");
    pen.reset();
    pen.scale(canvas.width / width, canvas.height / height);
    return pen;
  },
};

/** @param {import("../rules.js").State} view */
export function showGame(view) {
  draw(view, scene);
}

/** @param {string} words @param {{mayPlay?: boolean, replay?: string}} [offers] */
export function showMenu(words, { mayPlay = false, replay = "" } = {}) {
  find("#menu").hidden = false;
  find("#status").textContent = words;
  find("form").hidden = !mayPlay;
  Object.assign(find("#replay"), { hidden: !replay, href: replay });
}

export function hideMenu() {
  find("#menu").hidden = true;
}

/** @param {{rank: number, player: string, score: number}[]} entries */
export function showLeaderboard(entries) {
  const rows = entries.map(({ rank, player, score }) => {
    const row = document.createElement("li");
    row.textContent = `${rank}. ${player}`;
    row.dataset.score = `${score}`;
    return row;
  });
  find("#leaderboard").replaceChildren(...rows);
}
