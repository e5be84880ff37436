// The `Math` that rules see.

/** With `hypot`, the functions whose last bit the standard leaves to each engine. */
export const INEXACT = `acos acosh asin asinh atan atan2 atanh cbrt cos cosh exp expm1 log log10
  log1p log2 pow sin sinh tan tanh`.split(/\s+/);

const EXACT =
  `E LN10 LN2 LOG10E LOG2E PI SQRT1_2 SQRT2 abs ceil clz32 floor fround imul max min round
  sign sqrt trunc`.split(/\s+/);

/** @typedef {Record<string, (...numbers: number[]) => number>} Libm The functions of `INEXACT`. */

/**
 * @param {Libm} libm
 * @param {() => number} random
 * @returns {Math}
 */
export function mathFor(libm, random) {
  /** @type {any} */
  const math = { random, hypot };
  for (const name of EXACT) math[name] = Reflect.get(Math, name);
  for (const name of INEXACT) math[name] = libm[name];
  // musl gives a number for some negative arguments.
  math.acosh = (/** @type {number} */ x) => (x < 1 ? NaN : libm.acosh(x));
  return math;
}

/**
 * QuickJS's own `hypot` cannot be cut out as a function, so both sides use this one. It needs only
 * operations that IEEE 754 rounds in one way.
 * @param {number[]} sides
 * @returns {number}
 */
function hypot(...sides) {
  let sum = 0;
  for (let index = 0; index < sides.length; index++) sum += sides[index] * sides[index];
  if (sum > 1e-280 && sum < Infinity) return Math.sqrt(sum);

  // A square has overflowed or lost digits, or else a side is not finite.
  const sizes = sides.map(Math.abs);
  if (sizes.includes(Infinity)) return Infinity;
  const largest = Math.max(0, ...sizes);
  return largest > 0 ? largest * hypot(...sizes.map((size) => size / largest)) : largest;
}
