// The default renderer. It shows any state as a JSON tree, and marks what the last step changed.

import { h } from "./dom.js";
import { counted, printable } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { Scene } from "./scene.js" */
/**
 * @typedef {object} Folds
 * @property {Record<string, boolean>} open The paths that the reader has opened or shut
 * @property {(open: Record<string, boolean>) => void} set
 */

/** A branch starts open if it is within this depth of the root, or if it contains a change. */
const OPEN_DEPTH = 2;

/**
 * @param {unknown} view
 * @param {Pick<Scene, "previous" | "selected" | "select">} scene
 */
export function draw(view, { previous, selected, select }) {
  return h("div.card", null, tree(view, previous ?? view, { open: selected ?? {}, set: select }));
}

/**
 * @param {unknown} now
 * @param {unknown} was
 * @param {Folds} folds
 */
export function tree(now, was, folds) {
  const rows = isBranch(now) ? branches(now, was, "", folds) : node("state", now, was, "", folds);
  return h("ul.tree", null, rows);
}

/**
 * @param {unknown} value
 * @returns {value is object}
 */
function isBranch(value) {
  return typeof value === "object" && value !== null && Object.keys(value).length > 0;
}

/**
 * @param {object} now
 * @param {unknown} was
 * @param {string} path
 * @param {Folds} folds
 * @returns {Child}
 */
function branches(now, was, path, folds) {
  const [nows, olds] = [now, isBranch(was) ? was : {}].map((it) => new Map(Object.entries(it)));
  return [...new Set([...nows.keys(), ...olds.keys()])].map((key) => {
    const step = key.replaceAll("~", "~0").replaceAll("/", "~1");
    return node(key, nows.get(key), olds.get(key), `${path}/${step}`, folds);
  });
}

/**
 * @param {string} key
 * @param {unknown} now Undefined if it has gone
 * @param {unknown} was Undefined if it is new
 * @param {string} path
 * @param {Folds} folds
 */
function node(key, now, was, path, folds) {
  const change = changeOf(now, was);
  const sign = change && h("span.sign", { title: change }, SIGNS[change]);
  const name = h("span.key", null, printable(key));
  const props = { key, "data-path": path, "data-change": change };
  if (!isBranch(now)) {
    const old = was !== undefined && change && h("del", null, brief(was));
    const value = now !== undefined && h("span.value", null, brief(now));
    return h("li", props, h("div.twig.leaf", null, name, old, value, sign));
  }
  const isOpen = folds.open[path] ?? (change === "changed" || path.split("/").length <= OPEN_DEPTH);
  const onclick = () => folds.set({ ...folds.open, [path]: !isOpen });
  const size = h("span.muted", null, brief(now));
  return h(
    "li",
    props,
    h("button.twig", { "aria-expanded": isOpen, onclick }, name, size, sign),
    isOpen && h("ul", null, branches(now, was, path, folds)),
  );
}

const SIGNS = { added: "+", removed: "−", changed: "Δ" };

/**
 * @param {unknown} now
 * @param {unknown} was
 */
function changeOf(now, was) {
  if (now === was) return undefined;
  if (was === undefined) return "added";
  if (now === undefined) return "removed";
  return JSON.stringify(now) === JSON.stringify(was) ? undefined : "changed";
}

/** @param {unknown} value */
function brief(value) {
  if (!isBranch(value)) return printable(JSON.stringify(value));
  return counted(Object.keys(value).length, Array.isArray(value) ? "item" : "field");
}
