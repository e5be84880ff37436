// The fields of dialogs, and the filters above lists.

import { h } from "../dom.js";
import { icon } from "../icons.js";
import { printable, titled } from "../words.js";
import { linkWith } from "./links.js";

/** @import { Child, Children, Props } from "../dom.js" */
/** @import { Context } from "./shell.js" */
/** @typedef {[value: string, label: string]} Option */

/** Names are compared exactly, so the browser must not correct them. */
export const VERBATIM = { autocapitalize: "off", spellcheck: "false" };

let fieldsMade = 0;

/**
 * @param {string} tag
 * @param {Child} label
 * @param {Props} props
 * @param {Child} hint
 * @param {Children} children
 */
function labelled(tag, label, props, hint, ...children) {
  // A dialog's field can have the name of a filter behind it.
  const id = `field-${++fieldsMade}`;
  return h(
    "div.field",
    null,
    h("label", { for: id }, label),
    h(tag, { id, "aria-describedby": hint ? `${id}-hint` : null, ...props }, children),
    hint && h("small", { id: `${id}-hint` }, hint),
  );
}

/**
 * @param {Child} label
 * @param {Props} props
 * @param {Child} [hint]
 */
export function input(label, props, hint) {
  return labelled("input", label, props, hint);
}

/**
 * @param {string} label
 * @param {Props} props
 * @param {Child} [hint]
 */
export function textarea(label, props, hint) {
  return labelled("textarea", label, { rows: 2, ...VERBATIM, ...props }, hint);
}

/**
 * @param {string} label
 * @param {Props} props
 * @param {Option[]} options
 * @param {Child} [hint]
 */
export function select(label, props, options, hint) {
  const all = options.map(([value, words]) => h("option", { value }, words));
  return labelled("select", label, props, hint, all);
}

/**
 * @param {string} label
 * @param {string} name
 */
export function checkbox(label, name) {
  return h("label.check", null, h("input", { type: "checkbox", name }), label);
}

/**
 * @param {string[]} names
 * @returns {Option[]}
 */
export function optionsOf(names) {
  return names.map((name) => [name, printable(titled(name))]);
}

/**
 * The value of a `datetime-local` field, which is in the browser's time zone, as RFC 3339.
 * @param {string} local
 */
export function instant(local) {
  return local ? new Date(local).toISOString() : undefined;
}

/**
 * A secret that the service gives only once, with a button that copies it.
 * @param {string} label
 * @param {string} value
 */
export function secret(label, value) {
  /** @param {any} event */
  async function copy({ currentTarget: button }) {
    button.parentElement.querySelector("input").select();
    // A page from plain HTTP has no clipboard, and a browser may refuse it.
    const isCopied = await navigator.clipboard?.writeText(value).then(
      () => true,
      () => false,
    );
    button.textContent = isCopied ? "Copied" : "Copy it by hand";
  }
  return [
    h(
      "div.secret",
      null,
      input(label, { name: "secret", class: "mono", readonly: true, value }),
      h("button", { onclick: copy }, "Copy"),
    ),
    h("p.notice.warn", null, icon("warn"), "Copy it now. It is not shown again."),
  ];
}

/**
 * A row of filters. Each is a field of the address, and changing one goes back to the first page.
 * @param {Context} context
 * @param {string[]} clearable The fields that "Clear" removes
 * @param {Children} children
 */
export function filters(context, clearable, ...children) {
  const apply = (/** @type {any} */ event) => {
    event.preventDefault();
    const values = Object.fromEntries(new FormData(event.currentTarget));
    location.hash = linkWith({ .../** @type {Record<string, string>} */ (values), page: "" });
  };
  // Emptying a search field, as its cross does, applies at once.
  const oninput = (/** @type {any} */ event) =>
    event.target.type === "search" && !event.target.value && apply(event);
  const bare = linkWith(Object.fromEntries([...clearable, "page"].map((name) => [name, ""])));
  return h(
    "form.filters",
    { role: "search", onsubmit: apply, onchange: apply, oninput },
    children,
    clearable.some(context.field) && h("a.button.quiet", { href: bare }, icon("fail"), "Clear"),
  );
}

/**
 * @param {Context} context
 * @param {string} name
 * @param {string} label
 * @param {string} [placeholder]
 */
export function searchFilter(context, name, label, placeholder = "The exact name") {
  return input(label, {
    name,
    type: "search",
    placeholder,
    value: context.field(name),
    ...VERBATIM,
  });
}

/**
 * A value that only the address has is offered too.
 * @param {Context} context
 * @param {string} name
 * @param {string[]} known
 * @param {string} [initial] The value when the address has none. Without it, "Any" is offered
 */
export function choiceFilter(context, name, known, initial) {
  const value = context.field(name) || (initial ?? "");
  const options = optionsOf([...new Set([...known, value])].filter(Boolean));
  if (initial === undefined) options.unshift(["", "Any"]);
  return select(titled(name), { name, value }, options);
}
