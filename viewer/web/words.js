// Formats names and values as text for people.

/**
 * `not_enough_gold` as `not enough gold`.
 * @param {unknown} name
 */
export function spaced(name) {
  return String(name).replaceAll("_", " ");
}

/**
 * `high_cleric` as `High cleric`.
 * @param {unknown} name
 */
export function titled(name) {
  return spaced(name).replace(/^./u, (first) => first.toUpperCase());
}

/**
 * Makes a name or label from a log safe to show. Control characters and changes of text direction
 * become escapes, so that one name cannot imitate another.
 * @param {string} text
 */
export function printable(text) {
  const spelt = (/** @type {string} */ it) => `\\u{${it.charCodeAt(0).toString(16)}}`;
  return text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, spelt);
}

/**
 * Any JSON value on one line, without quotes or braces.
 * @param {unknown} value
 * @returns {string}
 */
export function plain(value) {
  if (Array.isArray(value)) return `[${value.map(plain).join(", ")}]`;
  if (value === null || typeof value !== "object") return printable(String(value));
  const fields = Object.entries(value).map(([key, it]) => `${printable(spaced(key))} ${plain(it)}`);
  return fields.join(", ");
}

/**
 * `1 event`, `2 events`.
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
