// Reads a list's filters and page from the address, as in `#list=rejections&player=ann&page=75.50`,
// and fetches its entries.

import { address } from "../address.js";
import { call } from "./api.js";

/**
 * @typedef {object} Query
 * @property {"runs" | "rejections"} list
 * @property {{ player: string, ruleset: string, verdict: string }} filters An empty string matches everything
 * @property {string[]} cursors The cursor of each page after the first, up to this one
 */
/** @typedef {{ entries: any[], next: string | null }} Page */

const PAGE_SIZE = 25;

/**
 * The service scans only part of a long journal for each request, so filling one page can take
 * several requests. This is the limit.
 */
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
