// The ways to give a command without a picture: buttons for the legal commands, and a field for JSON.

import { h } from "../dom.js";
import { plain, printable, spaced, titled } from "../words.js";

/** With more legal commands than this, a field filters them. */
const FILTER_FROM = 24;
/** The most buttons that are shown at once. */
const MOST_BUTTONS = 300;

/**
 * Splits `{"move": "h2e2"}` into the verb `move` and the words `h2e2`. Other shapes have no verb.
 * @param {any} command
 */
function describe(command) {
  if (typeof command === "string") return { verb: "", words: printable(titled(command)) || '""' };
  const fields =
    typeof command === "object" && !Array.isArray(command) && Object.keys(command ?? {});
  const words = fields && fields.length === 1 && plain(command[fields[0]]);
  if (words) return { verb: printable(spaced(fields[0])), words };
  return { verb: "", words: plain(command) || "{}" };
}

/**
 * @param {unknown[]} legal
 * @param {{ text: string, set: (text: string) => void }} filter
 * @param {(command: unknown) => void} send
 */
export function commandButtons(legal, filter, send) {
  const hasFilter = legal.length > FILTER_FROM;
  const wanted = hasFilter ? filter.text.trim().toLowerCase() : "";
  const matching = legal
    .map((command) => ({ command, ...describe(command) }))
    .filter(({ verb, words }) => `${verb} ${words}`.toLowerCase().includes(wanted));
  const shown = matching.slice(0, MOST_BUTTONS);
  // Commands without a verb come last, since they include those that give up.
  const verbs = new Set([...shown.map(({ verb }) => verb).filter(Boolean), ""]);
  const button = (/** @type {(typeof shown)[0]} */ { command, words }) => {
    const json = JSON.stringify(command);
    return h("button", { key: json, "data-command": json, onclick: () => send(command) }, words);
  };
  const group = (/** @type {string} */ verb) => {
    const buttons = shown.filter((it) => it.verb === verb).map(button);
    const props = { key: verb, role: "group", "aria-label": verb || "commands" };
    return buttons.length > 0 && h("div.choices", props, verb && h("h3", null, verb), buttons);
  };
  const left = matching.length - shown.length;
  return [
    hasFilter &&
      h("input", {
        type: "search",
        placeholder: `Filter ${legal.length} commands`,
        "aria-label": "Filter the commands",
        value: filter.text,
        oninput: (/** @type {any} */ event) => filter.set(event.target.value),
      }),
    h("div.legal", null, [...verbs].map(group)),
    left > 0 && h("p.muted", null, `The filter can find ${left} more.`),
  ];
}

/**
 * Reads JSON that a person has typed. Other text, such as `pass`, is a string, and none is undefined.
 * @param {string} text
 * @throws {Error} If it begins as JSON and is not
 */
export function parseTyped(text) {
  const trimmed = text.trim();
  if (trimmed === "") return undefined;
  try {
    return JSON.parse(trimmed, (_, value) => {
      if (!Number.isInteger(value) || Number.isSafeInteger(value)) return value;
      throw new RangeError("A browser would round an integer above 2^53. Put it in quotes.");
    });
  } catch (error) {
    if (error instanceof RangeError) throw error;
    if (/^[[{"]/.test(trimmed)) throw new Error(`That is not JSON (${error}).`);
    return trimmed;
  }
}

/**
 * @param {{ label: string, action: string }} field
 * @param {(value: unknown) => void} submit
 */
export function jsonForm({ label, action }, submit) {
  const onsubmit = (/** @type {any} */ event) => {
    event.preventDefault();
    const input = event.target.querySelector("input");
    try {
      const value = parseTyped(input.value);
      if (value === undefined) throw new Error("Type something first.");
      submit(value);
    } catch (error) {
      input.setCustomValidity(/** @type {Error} */ (error).message);
      input.reportValidity();
    }
  };
  const props = {
    spellcheck: "false",
    autocapitalize: "off",
    autocomplete: "off",
    oninput: (/** @type {any} */ event) => event.target.setCustomValidity(""),
  };
  return h(
    "form.typed",
    { key: label, onsubmit },
    h("label", null, label, h("input.mono", props)),
    h("button.primary", null, action),
  );
}
