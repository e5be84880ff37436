// A list as its address names it, as in `#list=rejections&player=ann&page=75.50`, and its entries.

import { address } from "../address.js";
import { call } from "./api.js";

/**
 * @typedef {object} Query
 * @property {"runs" | "rejections"} list
 * @property {{ player: string, ruleset: string, verdict: string }} filters An empty one takes all
 * @property {string[]} cursors The cursor of each page after the first, up to this one
 */
/** @typedef {{ entries: any[], next: string | null }} Page */

const PAGE_SIZE = 25;

/** The service answers a search of a long journal in parts. One page takes at most this many. */
const MOST_CALLS = 20;

/** @returns {Query} */
export function currentQuery() {
  const field = (/** @type {string} */ name) => address().get(name) ?? "";
  return {
    list: field("list") === "rejections" ? "rejections" : "runs",
    filters: { player: field("player"), ruleset: field("ruleset"), verdict: field("verdict") },
    cursors: field("page").split(".").filter(Boolean),
  };
}

/** @param {Record<string, string>} fields */
function encoded(fields) {
  return new URLSearchParams(Object.entries(fields).filter(([, value]) => value));
}

/** @param {Query} query */
export function linkTo({ list, filters, cursors }) {
  return `#${encoded({ list: list === "runs" ? "" : list, ...filters, page: cursors.join(".") })}`;
}

/**
 * @param {string} token
 * @param {Query} query
 * @param {() => boolean} isWanted
 * @returns {Promise<Page>}
 */
export async function fetchPage(token, { list, filters, cursors }, isWanted) {
  const entries = [];
  let cursor = cursors.at(-1) ?? "";
  for (let calls = 0; calls < MOST_CALLS && entries.length < PAGE_SIZE && isWanted(); calls++) {
    const limit = String(PAGE_SIZE - entries.length);
    const fields = encoded({ ...filters, order: "newest", limit, cursor });
    const part = await call(token, `v1/${list}?${fields}`);
    entries.push(...part[list]);
    if (part.next === null) return { entries, next: null };
    cursor = part.next;
  }
  return { entries, next: cursor };
}
