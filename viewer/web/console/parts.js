// The parts that the console's screens are made of.

import { h } from "../dom.js";
import { stroked } from "../icons.js";
import { GLYPHS } from "../service/screens.js";

/** @import { Child, Children, Props } from "../dom.js" */
/** @import { Change } from "./dialog.js" */
/** @import { Context } from "./shell.js" */
/**
 * A column's heading, and the cell that it gives an entry. On a narrow screen, a row's `main` cell is its
 * title, and a `text` cell has a line of its own.
 * @typedef {[title: string, cell: (entry: any) => Child, kind?: CellKind]} Column
 * @typedef {"main" | "text" | "number" | "rank" | "actions"} CellKind
 */

const DAY = new Intl.DateTimeFormat("en", { dateStyle: "medium" });
const HOUR = new Intl.DateTimeFormat("en", { timeStyle: "short", hourCycle: "h23" });

/**
 * A time in the browser's time zone.
 * @param {string} rfc3339
 */
export function time(rfc3339) {
  const date = new Date(rfc3339);
  const props = { datetime: rfc3339, title: rfc3339 };
  return h("time", props, DAY.format(date), " ", h("small", null, HOUR.format(date)));
}

/**
 * A screen's heading, with the buttons beside it.
 * @param {Child} title
 * @param {Children} tools
 */
export function heading(title, ...tools) {
  return h("header.heading", null, h("h1", null, title), h("div.tools", null, tools));
}

/** @param {Context} context */
export function refreshButton(context) {
  const props = { onclick: context.reload, "aria-label": "Refresh", title: "Refresh" };
  return h("button.quiet.square", props, stroked(GLYPHS.refresh));
}

/**
 * A button that opens the dialog of a change.
 * @param {Context} context
 * @param {string} label
 * @param {Change} change
 */
export function changeButton(context, label, change) {
  const props = { class: change.isDestructive && "caution", "aria-haspopup": "dialog" };
  return h("button", { ...props, onclick: () => context.ask(change) }, label);
}

/**
 * A button that saves an answer of the service as a file.
 * @param {Context} context
 * @param {string} label
 * @param {string} path
 * @param {string} fileName
 */
export function downloadButton(context, label, path, fileName) {
  async function save() {
    const text = `${JSON.stringify(await context.get(path), null, 2)}\n`;
    const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
    Object.assign(document.createElement("a"), { href, download: fileName }).click();
    URL.revokeObjectURL(href);
  }
  return h("button", { onclick: () => save().catch(context.report) }, label);
}

/**
 * A part of a screen, under a heading of its own.
 * @param {string} title
 * @param {Child} tools
 * @param {Children} children
 */
export function section(title, tools, ...children) {
  const head = h("header.heading", null, h("h2", null, title), h("div.tools", null, tools));
  return h("section.part", { key: title, "aria-label": title }, head, children);
}

/**
 * @param {Column[]} columns
 * @param {any[]} entries
 * @param {(entry: any) => Props} [rowProps]
 */
export function table(columns, entries, rowProps) {
  const headings = columns.map(([title, , kind]) => h("th", { scope: "col", class: kind }, title));
  const row = (/** @type {any} */ entry) =>
    h(
      "tr",
      rowProps?.(entry),
      columns.map(([title, cell, kind]) =>
        h("td", { class: kind, "data-label": title }, cell(entry)),
      ),
    );
  return h(
    "table.records",
    null,
    h("thead", null, h("tr", null, headings)),
    h("tbody", null, entries.map(row)),
  );
}

/**
 * A card of names and values. It leaves out those that have no value.
 * @param {Record<string, Child>} rows
 */
export function facts(rows) {
  const given = Object.entries(rows).filter(([, value]) => value || value === 0);
  const items = given.map(([name, it]) => h("div", null, h("dt", null, name), h("dd", null, it)));
  return h("dl.card.summary", null, items);
}

/**
 * @param {string} words
 * @param {"pass" | "warn" | "fail" | "open"} [tone]
 */
export function badge(words, tone) {
  return h("span.badge", { class: tone }, words);
}

/**
 * What a screen shows in place of an empty list.
 * @param {Child} title
 * @param {Child} hint
 */
export function nothing(title, hint) {
  const emblem = h("span.emblem", null, stroked(GLYPHS.search));
  return h("div.card.none", null, emblem, h("h2", null, title), h("p.muted", null, hint));
}

/**
 * What a section shows in place of an empty list.
 * @param {Children} words
 */
export function note(...words) {
  return h("p.card.muted", null, words);
}
