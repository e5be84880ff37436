// Ships in profile, and the signs for places and equipment.

import { h } from "reprise/dom.js";
import { stroked } from "reprise/icons.js";

/** @type {Record<string, string>} */
const SIGNS = {
  port: "M12 8v13M12 3a2.5 2.5 0 100 5 2.5 2.5 0 000-5M8 11h8M4 14c1 5 4 7 8 7s7-2 8-7",
  normal: "M5 4l13 13M19 4L6 17M14 19l6-6M10 19l-6-6M18 17l2 3M6 17l-2 3",
  elite: "M12 3l2.7 6 6.3.6-4.8 4.3 1.5 6.4L12 17l-5.7 3.3 1.5-6.4L3 9.6 9.3 9z",
  boss: "M8 21v-4c-3-1-4-4-4-6a8 8 0 0116 0c0 2-1 5-4 6v4zM9 11v1.5M15 11v1.5M12 18v3",
  dockyard: "M20 7a5 5 0 01-6.5 6L7 20l-3-3 7-6.5A5 5 0 0117 4l-3 3 3 3z",
  event: "M8 9a4 4 0 116 3.4c-1.3.8-2 1.4-2 2.8M12 19.5v.1",
  light_gun: "M4 18h12v-5H7zM14 13l6-5",
  medium_gun: "M3 19h14v-6H6zM10 13l6-7M15 13l6-7",
  heavy_gun: "M2 20h18v-7H5zM7 13l5-9M12 13l5-9M17 13l5-9",
  torpedo: "M6 12l4-3h9a3 3 0 010 6h-9zM3 8l3 4-3 4M17 9v6",
  plane: "M21 12H4M10 3l5 9-5 9M3 8l2 4-2 4",
  radar: "M20 12a8 8 0 11-8-8M16 12a4 4 0 11-4-4M12 12l7-7",
  armour: "M4 5h16v14H4zM4 12h16M10 5v7M14 12v7",
  engine: "M5 6l6 6-6 6M13 6l6 6-6 6",
  damage_control: "M9 4h6v5h5v6h-5v5H9v-5H4V9h5z",
  crane: "M4 21h8M8 21V4l12 4H4M18 8v5a2 2 0 11-2 2",
  utility: "M12 4l7 4v8l-7 4-7-4V8z",
  sailing: "M12 3a9 9 0 100 18 9 9 0 000-18M15.5 8.5l-2 5-5 2 2-5z",
  loot: "M4 8l8-4 8 4v9l-8 4-8-4zM4 8l8 4 8-4M12 12v9",
  flag: "M6 21V4h13l-3 4.5 3 4.5H6",
  sunk: "M3 19q2.2-2 4.5 0t4.5 0 4.5 0 4.5 0M12 4v10M8 10l4 4 4-4",
  withdrawn: "M9 6l-5 5 5 5M4 11h11a4 4 0 010 8h-3",
  good: "M6 14l6-6 6 6",
  flaw: "M6 10l6 6 6-6",
};

/** @param {string} name A kind of place, slot or equipment */
export function sign(name) {
  return stroked(SIGNS[name] ?? SIGNS.utility);
}

/**
 * A turret that stands at a point, and aims to the right if its size is positive.
 * @param {number} x
 * @param {number} y
 * @param {number} size
 */
function turret(x, y, size) {
  const up = Math.abs(size);
  const barrel = `l${7 * size} ${-1.6 * up}v${up}l${-6.2 * size} ${1.8 * up}`;
  return `M${x} ${y}l${size / 2} ${-3.4 * up}h${4.5 * size}l${size} ${0.6 * up}${barrel}V${y}z`;
}

/**
 * The hull and then the upper works, 120 by 40, with the bow to the right and the waterline at 37.
 * @type {Record<string, string[]>}
 */
const PROFILES = {
  corvette: [
    "M32 31h34l3-2 23-2-7 10H35z",
    "M46 31v-4h12v-6h9l2 3v7zM49 27l-1-6h5l1 6zM61 21v-9h1v9zM58 15h7v1h-7z",
    turret(73, 29, 0.8),
  ],
  destroyer: [
    "M20 31h48l3-2 33-3-9 11H23z",
    "M39 31v-3h28v-8h8l3 4v7zM45 28l-2-8h5l3 8zM56 28l-2-9h5l3 9zM68 20L66 8h1l2 12zM63 12h8v1h-8z",
    turret(83, 28.5, 0.9),
    turret(35, 31, -0.9),
  ],
  raider: [
    "M16 29h18v2h44v-2l30-3-11 11H20z",
    "M40 31v-6h12l3-5h14l4 11zM44 25l-3-9h7l4 9zM61 20L59 7h1l2 13zM56 11h8v1h-8z",
    turret(82, 29, 1.1),
    turret(31, 29, -0.9),
  ],
  cruiser: [
    "M10 30h60l43-4-8 11H14z",
    "M35 30v-5h30v-8h3v-3h6v4h3v7h7v5zM44 25l-1-9h6l2 9zM55 25l-1-10h6l2 10zM69 14V4h1v10zM65 8h9v1h-9zM38 25V12h1v13z",
    turret(78, 25, 1),
    turret(91, 28.5, 1),
    turret(31, 30, -1.1),
  ],
  battleship: [
    "M4 29h70l44-4-7 12H8z",
    "M33 29v-5h9v-6h5v4h14v-8h2V9h7v4h2v5h3v6h10v5zM50 22V12h8v10zM66 9V1h1v8zM61 5h11v1H61zM44 18V9h1v9z",
    turret(77, 24, 1.3),
    turret(92, 27.5, 1.3),
    turret(41, 24, -1.2),
    turret(27, 29, -1.3),
  ],
  carrier: [
    "M4 24h112v2l-6 2-6 9H14l-3-9-7-2z",
    "M62 24v-7h3v-4h6v3h4l1-3h4v11zM67 13V4h1v9zM63 7h9v1h-9z",
    "M16 24v-6l3 3h8l2 1.5-4 1.5zM36 24v-6l3 3h8l2 1.5-4 1.5zM92 24v-6l3 3h8l2 1.5-4 1.5z",
  ],
  leviathan: [
    "M1 26h80l39-5-7 11 4 5H6z",
    "M30 26v-5h12v-5h17v-5h2V6h3V0h1v6h5v4h3v6h3v5h10v5zM45 16l-2-9h9l3 9zM57 3h15v1H57z",
    turret(66, 17, 1.4),
    turret(79, 21, 1.6),
    turret(94, 24.5, 1.5),
    turret(41, 21, -1.5),
    turret(26, 26, -1.6),
  ],
  tempest: [
    "M0 20h120v3l-8 2h4v2l-8 2-4 8H12L8 26l-8-3z",
    "M50 20v-9h4V7h8v4h5l2-5h7v14zM57 7V0h1v7zM52 3h11v1H52z",
    "M8 20v-6l3 3h8l2 1.5-4 1.5zM27 20v-6l3 3h8l2 1.5-4 1.5zM83 20v-6l3 3h8l2 1.5-4 1.5zM101 20v-6l3 3h8l2 1.5-4 1.5z",
  ],
};

/** @param {string} hull */
export function profile(hull) {
  const [body, ...works] = PROFILES[hull] ?? PROFILES.raider;
  return [works.map((d) => h("path.works", { d })), h("path", { d: body })];
}

/**
 * @param {string} hull
 * @param {number} side Enemies face left
 */
export function silhouette(hull, side) {
  const props = { class: `side-${side}`, viewBox: "0 0 120 40", "aria-hidden": true };
  return h("svg.silhouette", props, profile(hull));
}
