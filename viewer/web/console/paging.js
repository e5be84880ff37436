// Pages through the service's lists. The address has the cursor of each page after the first, up to the
// current one, as in `page=75.50`.

import { h } from "../dom.js";
import { icon } from "../icons.js";
import { linkWith } from "./links.js";

/** @import { Child } from "../dom.js" */
/** @import { Fields } from "../service/api.js" */
/** @import { Context } from "./shell.js" */
/** @typedef {{ entries: any[], next: string | null }} Page */

export const PAGE_SIZE = 25;

/**
 * The service scans only part of a long journal for each request, so filling one page can take
 * several requests. This is the limit.
 */
const MOST_CALLS = 20;

/** @param {Context} context */
function cursorsOf(context) {
  return context.field("page").split(".").filter(Boolean);
}

/**
 * The cursor of the current page, which is empty for the first.
 * @param {Context} context
 */
export function cursorOf(context) {
  return decodeURIComponent(cursorsOf(context).at(-1) ?? "");
}

/**
 * @param {Context} context
 * @param {string} path
 * @param {string} list The field of the answer that has the entries
 * @param {Fields} query
 * @param {number} [size]
 * @returns {Promise<Page>}
 */
export async function fetchPage(context, path, list, query, size = PAGE_SIZE) {
  const entries = [];
  let cursor = cursorOf(context);
  for (let calls = 0; calls < MOST_CALLS && entries.length < size; calls++) {
    /** @type {any} */
    const part = await context.get(path, { ...query, limit: size - entries.length, cursor });
    entries.push(...part[list]);
    if (part.next === null) return { entries, next: null };
    cursor = part.next;
  }
  return { entries, next: cursor };
}

/**
 * @param {Context} context
 * @param {string | null} next
 * @param {[back: string, forward: string]} [labels]
 */
export function pager(context, next, [back, forward] = ["Newer", "Older"]) {
  const cursors = cursorsOf(context);
  const step = (/** @type {string[] | false} */ to, /** @type {Child[]} */ ...label) =>
    to
      ? h("a.button", { href: linkWith({ page: to.join(".") }) }, label)
      : h("button", { disabled: true }, label);
  const following = next !== null && [...cursors, encodeURIComponent(next).replaceAll(".", "%2E")];
  return (
    (cursors.length > 0 || following) &&
    h(
      "nav.pager",
      { "aria-label": "Pages" },
      step(cursors.length > 0 && cursors.slice(0, -1), icon("back"), back),
      h("span.muted", null, `Page ${cursors.length + 1}`),
      step(following, forward, icon("forward")),
    )
  );
}
