// `structuredClone`, which QuickJS lacks.

/**
 * @param {any} value
 * @param {Map<object, unknown>} copies What has been copied so far, so that shared objects stay shared.
 * @returns {any}
 */
export function clone(value, copies) {
  if (typeof value === "function" || typeof value === "symbol") {
    throw new TypeError(`structuredClone cannot copy a ${typeof value}`);
  }
  if (typeof value !== "object" || value === null) return value;
  if (copies.has(value)) return copies.get(value);
  const copy = shellOf(value, copies);
  copies.set(value, copy);
  if (value instanceof Map) {
    for (const [key, item] of value) copy.set(clone(key, copies), clone(item, copies));
  } else if (value instanceof Set) {
    for (const item of value) copy.add(clone(item, copies));
  } else if (!ArrayBuffer.isView(value)) {
    for (const key of Object.keys(value)) {
      const item = clone(value[key], copies);
      if (key !== "__proto__") copy[key] = item;
      else
        Object.defineProperty(copy, key, {
          ...Object.getOwnPropertyDescriptor(value, key),
          value: item,
        });
    }
  }
  return copy;
}

/**
 * An object of the same kind, without its entries or fields.
 * @param {any} value
 * @param {Map<object, unknown>} copies
 * @returns {any}
 */
function shellOf(value, copies) {
  if (Array.isArray(value)) return new Array(value.length);
  const Kind = value.constructor;
  if (Kind === Object) return {};
  if (value instanceof Map) return new Map();
  if (value instanceof Set) return new Set();
  if (value instanceof Date) return new Kind(value.getTime());
  if (value instanceof RegExp) return new RegExp(value);
  if (value instanceof ArrayBuffer) return value.slice(0);
  if (ArrayBuffer.isView(value)) {
    const length = "length" in value ? value.length : value.byteLength;
    return new Kind(clone(value.buffer, copies), value.byteOffset, length);
  }
  const kind = Object.prototype.toString.call(value);
  if (kind !== "[object Object]") throw new TypeError(`structuredClone cannot copy ${kind}`);
  return {};
}
