// The two lines of ships in a battle, with the shots of the current tick.

import { h } from "reprise/dom.js";
import { selecting } from "./controls.js";
import { profile } from "./glyphs.js";
import { resultOf } from "./names.js";

/** @import { Scene } from "reprise/scene.js" */
/** @typedef {{ x: number, y: number }} Point */

const WIDTH = 480;
const HEIGHT = 400;
const SCALE = 1.35;
const BURST = "M0-17l4 10 10-6-5 10 10 4-11 3 5 10-10-6-4 11-3-11-10 5 6-9-10-5 11-2-5-10 9 5z";
const SPLASH = "M-16 8q7-1 8-12l4 4L0-20 4 0l4-5q1 12 8 13zM-12-13v.1M11-15v.1M-6-22v.1";
const PLANE = "M11 0L3-2-2-12h-3l2 10h-5l-2-3h-2l1 5-1 5h2l2-3h5l-2 10h3L3 2z";
const SWELL = "q5-4 10 0t10 0 10 0";

/**
 * @param {Scene} scene
 * @param {any[]} salvo This tick's effects so far, of which the last is on show
 */
export function sea(scene, salvo) {
  /** @type {any[]} */
  const ships = scene.state.ships;
  const stations = new Map(ships.map((ship) => [ship.name, stationOf(ship, ships)]));
  const station = (/** @type {string} */ name) => /** @type {Point} */ (stations.get(name));
  const now = salvo.at(-1);
  const shots = salvo
    .filter((effect) => effect.target && now.kind !== "battle_end")
    .map((effect) => {
      const kind = scene.content?.equipment[effect.item]?.kind;
      return h(
        "g.shot",
        {
          key: effect === now ? scene.moment : undefined,
          class: [kind, effect.kind, effect === now && "now"],
        },
        flight(station(effect.unit), station(effect.target), kind, effect),
      );
    });
  const swell = Array.from(
    { length: 26 },
    (_, at) => `M${(at * 197) % 450} ${14 + at * 15}${SWELL}`,
  );
  const word = wordOf(now);
  return h(
    "svg.sea",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, "aria-hidden": true },
    h("path.swell", { d: swell.join("") }),
    ships.map((ship) => vessel(scene, ship, station(ship.name))),
    shots,
    word && popUp(word, station(now.target ?? now.unit), scene.moment),
    now.kind === "battle_end" &&
      h(
        "g.verdict",
        { transform: `translate(${WIDTH / 2} ${HEIGHT / 2})` },
        h("rect", { x: -66, y: -56, width: 132, height: 104, rx: 12 }),
        h("text.letter", { y: 4 }, now.grade),
        h("text", { y: 31 }, resultOf(now)),
      ),
  );
}

/**
 * The middle of a ship's waterline.
 * @param {any} ship
 * @param {any[]} ships
 * @returns {Point}
 */
function stationOf(ship, ships) {
  const line = ships.filter((it) => it.side === ship.side);
  const rank = line.indexOf(ship) - (line.length - 1) / 2;
  return { x: ship.side ? WIDTH - 92 : 92, y: HEIGHT / 2 + 18 + rank * 128 };
}

/**
 * @param {Scene} scene
 * @param {any} ship
 * @param {Point} at
 */
function vessel(scene, ship, { x, y }) {
  const { onclick, "aria-pressed": isSelected } = selecting(scene, {
    kind: "ship",
    id: ship.number,
  });
  const size = `scale(${ship.side ? -SCALE : SCALE} ${SCALE}) translate(-60 -37)`;
  return h(
    "g.vessel",
    {
      key: ship.name,
      class: [
        `side-${ship.side}`,
        ship.sunk && "sunk",
        ship.withdrawn && "withdrawn",
        isSelected && "selected",
      ],
      transform: `translate(${x} ${y})`,
      onclick,
    },
    h("rect.halo", { x: -86, y: -58, width: 172, height: 88, rx: 10 }),
    h(
      "g",
      { transform: size },
      h("svg", { width: 120, height: 37 }, h("g.body", null, profile(ship.hull))),
    ),
    h("path.wake", { d: `M-80 1q5-4 10 0${"t10 0".repeat(15)}` }),
    h("rect.track", { x: -26, y: 13, width: 76, height: 6, rx: 3 }),
    h("rect.life", { x: -26, y: 13, width: (76 * ship.hp) / ship.max_hp, height: 6, rx: 3 }),
    h("text.number", { x: -32, y: 21 }, `#${ship.number}`),
  );
}

/**
 * Shells arc, planes fly higher, and torpedoes run straight. A miss falls short.
 * @param {Point} from
 * @param {Point} to
 * @param {string | undefined} kind
 * @param {any} effect
 */
function flight(from, to, kind, effect) {
  const way = Math.sign(to.x - from.x);
  const isHit = effect.kind === "hit";
  const [rise, lift] = kind === "torpedo" ? [2, 0] : [22, kind === "plane" ? 90 : 55];
  const start = { x: from.x + way * 48, y: from.y - rise };
  const end = isHit ? { x: to.x - way * 24, y: to.y - 14 } : { x: to.x - way * 98, y: to.y - 6 };
  const middle = { x: (start.x + end.x) / 2, y: (start.y + end.y) / 2 };
  const heading = (Math.atan2(end.y - start.y, end.x - start.x) * 180) / Math.PI;
  const d = `M${start.x} ${start.y}Q${middle.x} ${middle.y - lift} ${end.x} ${end.y}`;
  const flying = `translate(${middle.x} ${middle.y - lift / 2}) rotate(${heading})`;
  return [
    h("path.trail", { d, pathLength: 100 }),
    kind === "plane" && h("path.missile", { d: PLANE, transform: flying }),
    kind === "torpedo" &&
      h("path.missile", { d: "M-13-4l4 2H9a2 2 0 010 4H-9l-4 2z", transform: flying }),
    h(
      "g",
      { transform: `translate(${end.x} ${end.y})` },
      isHit ? h("path.burst", { d: BURST }) : h("path.splash", { d: SPLASH }),
    ),
  ];
}

/** @param {any} effect */
function wordOf({ kind, damage, capped, hp }) {
  /** @type {Record<string, string>} */
  const words = {
    hit: capped ? `${damage ? `−${damage} ` : ""}Protected` : `−${damage}`,
    miss: "Miss",
    rescue: `Saved +${hp}`,
    sink: "Sunk",
    withdraw: "Withdraws",
  };
  return words[kind];
}

/**
 * @param {string} word
 * @param {Point} at
 * @param {string} key
 */
function popUp(word, { x, y }, key) {
  return h("text.pop", { key, x, y: y - 56 }, word);
}
