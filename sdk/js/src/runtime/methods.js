// Built-in methods that differ between engines, and their replacements. A page's prototypes are not
// ours to change, so the build routes every use of these names through `invoke` or `pinned`.

import { sortInPlace } from "./sort.js";
import { collate, groupDigits, inRadix, parseInteger } from "./text.js";

export const PINNED_NAMES =
  `parseInt sort toSorted localeCompare toLocaleLowerCase toLocaleUpperCase
  toLocaleString toString`.split(/\s+/);

/** @type {Map<unknown, Function>} */
const replacements = new Map();

/**
 * @param {any} prototype
 * @param {string} name
 * @param {(target: any, values: any[], original: Function) => unknown} replacement
 */
function replace(prototype, name, replacement) {
  const original = prototype[name];
  if (!original) return;
  replacements.set(
    original,
    /** @this {unknown} @param {unknown[]} values */
    function (...values) {
      return replacement(this, values, original);
    },
  );
}

for (const prototype of [Array.prototype, Object.getPrototypeOf(Int8Array.prototype)]) {
  // Without a comparator, the standard fixes the order.
  replace(prototype, "sort", (list, [compare], original) =>
    typeof compare === "function" ? sortInPlace(list, compare) : original.call(list, compare),
  );
  replace(prototype, "toSorted", (list, [compare], original) => {
    if (typeof compare !== "function") return original.call(list, compare);
    const copy = prototype === Array.prototype ? Array.from(list) : prototype.slice.call(list);
    return sortInPlace(copy, compare);
  });
  replace(prototype, "toLocaleString", (list, values) =>
    Array.from(list, (item) =>
      (item ?? null) === null ? "" : invoke(item, "toLocaleString", ...values),
    ).join(),
  );
}

replace(String.prototype, "localeCompare", (text, [other, , options]) =>
  collate(`${text}`, `${other}`, options),
);
replace(String.prototype, "toLocaleLowerCase", (text) => `${text}`.toLowerCase());
replace(String.prototype, "toLocaleUpperCase", (text) => `${text}`.toUpperCase());

// In QuickJS, a BigInt inherits this method from Object.
for (const prototype of [Number.prototype, BigInt.prototype, Object.prototype]) {
  replace(prototype, "toLocaleString", (target, [, options]) => {
    const isNumeric = typeof target === "number" || typeof target === "bigint";
    return isNumeric ? groupDigits(target, options) : target.toString();
  });
}
replacements.set(Number.parseInt, parseInteger);
replace(Number.prototype, "toString", (number, [radix = 10], original) => {
  // This also throws for a wrong radix.
  const text = original.call(number, radix);
  const isExact =
    Math.trunc(radix) === 10 || Number.isSafeInteger(+number) || !Number.isFinite(+number);
  return isExact ? text : inRadix(+number, Math.trunc(radix));
});

/**
 * The build turns `list.sort`, where it is not called, into `pinned(list.sort)`.
 * @param {any} method
 */
export function pinned(method) {
  return replacements.get(method) ?? method;
}

/**
 * The build turns `list.sort(compare)` into `invoke(list, "sort", compare)`.
 * @param {any} target
 * @param {string} name
 * @param {unknown[]} values
 */
export function invoke(target, name, ...values) {
  const method = target[name];
  if (typeof method !== "function") throw new TypeError(`${name} is not a function`);
  return Reflect.apply(pinned(method), target, values);
}
