// The small signs on units. Each is drawn around the origin, about 14 across.

import { h } from "reprise/dom.js";

/** @import { Child } from "reprise/dom.js" */

const SHIELD = "M0-7.5l7 2v5c0 4-3 6.5-7 8.5-4-2-7-4.5-7-8.5v-5z";
const BROKEN =
  "M-1-4.5l-3 1v3c0 2 1 3.5 3 4.5l-.8-3 1.3-2zM1.5-4.5l2.8 1v3c0 2-1.3 3.7-3.3 4.7l-.5-3L2-1z";

/**
 * Each sign as two SVG paths: the first is filled, and the second is stroked.
 * @type {Record<string, [string, string]>}
 */
const SIGNS = {
  vigilant: ["M0-1.6a1.6 1.6 0 100 3.2 1.6 1.6 0 000-3.2z", "M-5 0q5-6.5 10 0-5 6.5-10 0z"],
  retreating: [BROKEN, ""],
  bypassed: [BROKEN, ""],
  crumbling: [
    "M-2.2 2.2V.8a3.6 3.6 0 114.4 0v1.4zM-2.5-1.8a1 1 0 102 0 1 1 0 00-2 0zM.5-1.8a1 1 0 102 0 1 1 0 00-2 0z",
    "M-4.5 4q1.5-1.2 3 0t3 0 3 0",
  ],
  flanked: ["M-1.2-4.5h2.4L.7 1.5H-.7zM-1 2.7h2v2h-2z", ""],
  spent: ["M-3.5-1h7v5h-7z", "M-2-1v-1.5a2 2 0 014 0V-1"],
  fire: [
    "M0-5c1 2.5 3.7 3.5 3.7 6.2a3.7 3.5 0 01-7.4 0c0-1.2.7-2.2 1.5-3l.9 1.5C-.5-1.5-.5-3 0-5z",
    "",
  ],
  poison: [
    "",
    "M-3.8 1.5a2.3 2.3 0 104.6 0 2.3 2.3 0 00-4.6 0M.8-2.3a1.4 1.4 0 102.8 0 1.4 1.4 0 00-2.8 0M3.2 2v.1",
  ],
  curse: ["", "M0 0a1 1 0 012 0 2.2 2.2 0 01-4.4 0A3.4 3.4 0 014-1.8M-3.8 2.5q2 2.5 5 1.7"],
  frost: ["", "M0-4.5v9M-4-2.3l8 4.6M-4 2.3l8-4.6"],
  plague: [
    "M0-2.5a2.5 2.5 0 100 5 2.5 2.5 0 000-5z",
    "M0-4.5v9M-4.5 0h9M-3.2-3.2l6.4 6.4M-3.2 3.2l6.4-6.4",
  ],
  stunned: ["M0-5l1.3 3.4L5-1.5 2 .8l1 3.6-3-2-3 2L-2 .8l-3-2.3 3.7-.1z", ""],
  rooted: ["", "M0-4.5v9M0 0q-3.5.5-3.5 3.5M0 0q3.5.5 3.5 3.5M-2-3h4"],
  weakened: ["M-1.3-4h2.6v3.5H4L0 4.5l-4-5h2.7z", ""],
  empowered: ["M-1.3 4h2.6V.5H4L0-4.5l-4 5h2.7z", ""],
  exposed: ["", "M-2.7 0a2.7 2.7 0 105.4 0 2.7 2.7 0 00-5.4 0M0-5v3M0 2v3M-5 0h3M2 0h3"],
  shaken: ["", "M-4.5 1l2-3.5L-1 2.5l2-5 1.5 5 2-3.5"],
  fortified: ["M-3.5 4v-8h1.7v1.5h1V-4H.8v1.5h1V-4h1.7v8z", ""],
  quickened: ["", "M-3.5-3l3 3-3 3M1-3l3 3-3 3"],
  friendly: ["", "M0-3v6M-3 0h6"],
  hostile: ["", "M-3 0h6"],
};

/**
 * A sign on a disc.
 * @param {string} name
 * @param {string} [sign] Another's sign, in this one's colour
 */
export function disc(name, sign = name) {
  const [solid, lines] = SIGNS[sign] ?? SIGNS.flanked;
  return mark(
    name,
    h("circle.back", { r: 7 }),
    h("path.solid", { d: solid }),
    h("path.lines", { d: lines }),
  );
}

/** @param {{ hostile: boolean }} aura @param {string} kind */
export function auraMark({ hostile }, kind) {
  return h("g", { class: kind }, disc("under-aura", hostile ? "hostile" : "friendly"));
}

/** @param {string} contagion */
export function riskMark(contagion) {
  const sign = h("path.solid", { d: SIGNS.flanked[0], transform: "translate(0 1)scale(.8)" });
  return h(
    "g",
    { class: contagion },
    mark("risk", h("path.back", { d: "M0-7.5l7.5 13.5h-15z" }), sign),
  );
}

/** @param {number} armour */
export function phalanxMark(armour) {
  return mark("phalanx", h("path.back", { d: SHIELD }), figure(`+${armour}`));
}

/**
 * @param {number} stacks
 * @param {boolean} isNearMost
 */
export function shredMark(stacks, isNearMost) {
  const chipped = "M-2.5-7.5L-7-6v6c0 4 3 6 7 8 4-2 7-4 7-8v-6L2.5-7.5 0-5.3z";
  const warning = isNearMost && mark("shred-warning", h("path", { d: chipped }));
  return h(
    "g",
    { class: isNearMost && "dire" },
    warning,
    mark("shred", h("path.back", { d: chipped }), figure(stacks, 0, 0.7)),
  );
}

/** @param {number} shots */
export function ammoMark(shots) {
  const back = h("rect.back", { x: -8, y: -6.5, width: 16, height: 13, rx: 4 });
  const arrow = (/** @type {number} */ x) =>
    h("path.lines", { d: `M${x} 4v-8m-1.8 2.2l1.8-2.2 1.8 2.2` });
  if (shots === 0) return mark("no-ammo", back, arrow(0), h("path.lines", { d: "M-5 4L5-4" }));
  return mark("ammo", back, arrow(-4.3), figure(shots, 3));
}

/**
 * A ring that fills as a skill's cooldown runs out.
 * @param {number} left
 * @param {number} whole
 */
export function cooldownMark(left, whole) {
  const back = h("circle.back", { r: 7.5 });
  if (left === 0)
    return mark(
      "skill-ready",
      back,
      h("path.solid", { d: "M0-4.5l1.2 3.3L4.5 0 1.2 1.2 0 4.5l-1.2-3.3L-4.5 0l3.3-1.2z" }),
    );
  const dial = {
    r: 6.9,
    pathLength: whole,
    "stroke-dasharray": `${left} ${whole}`,
    transform: "rotate(-90)",
  };
  return mark("cooldown", back, h("circle.dial", dial), figure(left));
}

/**
 * A mark in a line of text.
 * @param {Child} drawn
 */
export function inline(drawn) {
  return h("svg.inline", { viewBox: "-9 -9 18 18", "aria-hidden": true }, drawn);
}

/**
 * @param {string} name
 * @param {Child[]} parts
 */
function mark(name, ...parts) {
  return h("g.sign", { class: name, "data-mark": name }, parts);
}

/** @param {string | number} text */
function figure(text, x = 0, y = 0) {
  return h("text", { x, y: y + 3.3, class: String(text).length > 1 && "long" }, text);
}
