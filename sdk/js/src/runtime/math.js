// The `Math` that rules see.

/** The functions whose last bit the standard leaves to each engine. */
export const INEXACT = `acos acosh asin asinh atan atan2 atanh cbrt cos cosh exp expm1 hypot log log10
  log1p log2 pow sin sinh tan tanh`.split(/\s+/);

const EXACT = `E LN10 LN2 LOG10E LOG2E PI SQRT1_2 SQRT2 abs ceil clz32 floor fround imul max min round
  sign sqrt trunc`.split(/\s+/);

/** @typedef {Record<string, (...numbers: number[]) => number>} Libm The functions of `INEXACT`. */

/**
 * @param {Libm} libm
 * @param {() => number} random
 * @returns {Math}
 */
export function mathFor(libm, random) {
  /** @type {any} */
  const math = { random };
  for (const name of EXACT) math[name] = Reflect.get(Math, name);
  for (const name of INEXACT) math[name] = libm[name];
  return math;
}
