// Setups, commands and outcomes, which must be plain JSON within the limits of a log.

import canonicalize from "canonicalize";
import { pathOf } from "./encode.js";

const MOST_BYTES = 64 * 1024;
/** A record of a text log has 32 levels, and the record itself is the first. */
const DEEPEST = 31;
const LARGEST = 2 ** 53;

/**
 * The value's canonical JSON (RFC 8785). It throws rather than drop or change part of the value,
 * except that it leaves out undefined fields and obeys `toJSON`.
 * @param {unknown} value
 * @param {string} root What to call the value in an error.
 */
export function canonical(value, root) {
  check(value, root, []);
  const text = /** @type {string} */ (canonicalize(value));
  if (text.length * 3 > MOST_BYTES && utf8Length(text) > MOST_BYTES) {
    throw new TypeError(`${root} is over the limit of ${MOST_BYTES} bytes of JSON`);
  }
  return text;
}

/** QuickJS has no `TextEncoder`. @param {string} text */
export function utf8Length(text) {
  return unescape(encodeURIComponent(text)).length;
}

/** @param {any} value @param {string} root @param {(string | number)[]} steps */
function check(value, root, steps) {
  /** @type {(problem: string) => never} */
  const fail = (problem) => {
    throw new TypeError(`${pathOf(root, steps)} ${problem}`);
  };
  if (typeof value?.toJSON === "function") value = value.toJSON();
  if (value === null || typeof value === "boolean") return;
  if (typeof value === "number") {
    if (!(Math.abs(value) <= LARGEST)) fail(`is ${value}, but a log's numbers are within ±2^53`);
  } else if (typeof value === "string") {
    if (!value.isWellFormed()) fail("has half of a surrogate pair");
  } else if (steps.length >= DEEPEST) {
    fail(`is nested more than ${DEEPEST} levels deep`);
  } else if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) check(item, root, [...steps, index]);
  } else {
    const kind = Object.prototype.toString.call(value).slice("[object ".length, -1);
    if (kind !== "Object") fail(`is of type ${kind}, which is not JSON`);
    for (const [key, item] of Object.entries(value)) {
      check(key, root, steps);
      if (item !== undefined) check(item, root, [...steps, key]);
    }
  }
}
