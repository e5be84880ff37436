// A copy of a state that a bot can play ahead on. Unlike `structuredClone`, it keeps classes.

import { hasPrivateFields } from "./encode.js";

/**
 * @param {object} state
 * @returns {object | null} `null` if part of the state is out of reach, as in a closure.
 */
export function fork(state) {
  /** @type {Map<object, any>} Shared objects stay shared. */
  const copies = new Map();
  let isWhole = true;

  /** @param {any} value @returns {any} */
  function copyOf(value) {
    if (typeof value === "function") isWhole = false;
    if (typeof value !== "object" || value === null) return value;
    if (copies.has(value)) return copies.get(value);
    const prototype = Object.getPrototypeOf(value);
    const copy = hasPrivateFields(prototype) ? null : shellOf(value, copyOf);
    if (copy === null) {
      isWhole = false;
      return value;
    }
    copies.set(value, Object.setPrototypeOf(copy, prototype));
    if (ArrayBuffer.isView(value)) return copy;
    if (value instanceof Map) value.forEach((item, key) => copy.set(copyOf(key), copyOf(item)));
    if (value instanceof Set) value.forEach((item) => copy.add(copyOf(item)));
    for (const key of Reflect.ownKeys(value)) {
      const field = /** @type {PropertyDescriptor} */ (Object.getOwnPropertyDescriptor(value, key));
      if ("value" in field) field.value = copyOf(field.value);
      else isWhole = false;
      Object.defineProperty(copy, key, field);
    }
    return copy;
  }

  const copy = copyOf(state);
  return isWhole ? copy : null;
}

/**
 * An object of the same kind without its entries or fields, or `null` for a kind that has none to read.
 * @param {any} value
 * @param {(value: unknown) => any} copyOf
 * @returns {any}
 */
function shellOf(value, copyOf) {
  if (Array.isArray(value)) return [];
  if (value instanceof Map) return new Map();
  if (value instanceof Set) return new Set();
  if (value instanceof Date) return new Date(value.getTime());
  if (value instanceof ArrayBuffer) return value.slice(0);
  const kind = Object.prototype.toString.call(value).slice("[object ".length, -1);
  if (!ArrayBuffer.isView(value)) return kind === "Object" ? {} : null;
  const length = "length" in value ? value.length : value.byteLength;
  return new (Reflect.get(globalThis, kind))(copyOf(value.buffer), value.byteOffset, length);
}
