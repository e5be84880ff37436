import { h } from "./dom.js";

const PATHS = {
  play: "M8 5v14l11-7z",
  pause: "M8 5v14M16 5v14",
  back: "M15 6l-6 6 6 6",
  forward: "M9 6l6 6-6 6",
  "skip-back": "M17 6l-6 6 6 6M7 6v12",
  "skip-forward": "M7 6l6 6-6 6M17 6v12",
  link: "M10 14l4-4M11 7l1.5-1.5a4.2 4.2 0 016 6L17 13M13 17l-1.5 1.5a4.2 4.2 0 01-6-6L7 11",
  pass: "M5 12.5l4.5 4.5L19 7.5",
  fail: "M6 6l12 12M18 6L6 18",
  warn: "M12 4l9 16H3zM12 10v4M12 17v.1",
  shield: "M12 3l7 3v5c0 5-3 8-7 10-4-2-7-5-7-10V6z",
  clock: "M20 12a8 8 0 11-16 0 8 8 0 0116 0zM12 8v4l3 2",
  theme: "M20 14A8 8 0 1110 4a6.5 6.5 0 0010 10z",
};

/** @param {keyof typeof PATHS} name */
export function icon(name) {
  return stroked(PATHS[name]);
}

/**
 * An icon in the size and colour of the text around it, from an SVG path in a 24 × 24 box.
 * @param {string} path
 */
export function stroked(path) {
  return h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: path }));
}
