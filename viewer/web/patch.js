/** @typedef {{ op: "add" | "remove" | "replace", path: string, value?: unknown }[]} Patch */

/**
 * Applies a JSON Patch without changing `value`. The result shares every unchanged part with
 * `value`, so all the states of a run fit in memory, and `===` can tell that a part is unchanged.
 * @param {any} value
 * @param {Patch} patch
 * @returns {any}
 */
export function patched(value, patch) {
  const top = { value };
  const own = new Set();
  for (const { op, path, value: given } of patch) {
    const steps = path.split("/").map((it) => it.replaceAll("~1", "/").replaceAll("~0", "~"));
    /** @type {any} */
    let holder = top;
    let key = "value";
    for (const step of steps.slice(1)) {
      const inner = holder[key];
      if (!own.has(inner)) {
        put(holder, key, Array.isArray(inner) ? [...inner] : { ...inner });
        own.add(holder[key]);
      }
      [holder, key] = [holder[key], step];
    }
    if (Array.isArray(holder)) {
      holder.splice(Number(key), op === "add" ? 0 : 1, ...(op === "remove" ? [] : [given]));
    } else if (op === "remove") {
      delete holder[key];
    } else {
      put(holder, key, given);
    }
  }
  return top.value;
}

/**
 * Plain assignment would not store a field that is named `__proto__`.
 * @param {object} holder
 * @param {string} key
 * @param {unknown} value
 */
function put(holder, key, value) {
  Object.defineProperty(holder, key, {
    value,
    writable: true,
    enumerable: true,
    configurable: true,
  });
}
