import { h } from "./dom.js";

const HEAD = 22;

/**
 * An SVG arrow for a board whose cells are 100 wide. Returns false if the points are too close.
 * @param {string} mark The value of its `data-mark` attribute
 * @param {[number, number]} from
 * @param {[number, number]} to
 * @param {number} lead The gap that it leaves at its start
 * @param {number} gap The gap that it leaves at its tip
 */
export function arrow(mark, [x, y], [u, v], lead, gap) {
  const tip = Math.hypot(u - x, v - y) - gap;
  const turn = (Math.atan2(v - y, u - x) * 180) / Math.PI;
  return (
    tip > lead + HEAD &&
    h(
      "g.arrow",
      { "data-mark": mark, transform: `translate(${x} ${y}) rotate(${turn})` },
      h("path.shaft", { d: `M${lead} 0H${tip - HEAD}` }),
      h("path.head", { d: `M${tip} 0l-${HEAD}-13v26z` }),
    )
  );
}
