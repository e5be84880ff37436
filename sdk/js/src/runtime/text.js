// Text that would otherwise depend on the engine or on the player's language.

/**
 * @param {any[]} left
 * @param {any[]} right
 */
function compareLists(left, right) {
  for (let index = 0; index < left.length && index < right.length; index++) {
    if (left[index] !== right[index]) return left[index] < right[index] ? -1 : 1;
  }
  return Math.sign(left.length - right.length);
}

/**
 * What to compare, most important first: letters, then accents, then case.
 * @param {string} text
 * @param {boolean} isNumeric
 */
function sortKeys(text, isNumeric) {
  const units = isNumeric ? /(\d+|[^])([\u0300-\u036f]*)/gu : /([^])([\u0300-\u036f]*)/gu;
  const parts = [...text.normalize("NFD").matchAll(units)];
  // The first character of a key puts punctuation before digits, and digits before letters.
  const letterKey = (/** @type {string} */ unit) => {
    if (!/\d/.test(unit))
      return (/[a-z\u00c0-\u{10ffff}]/iu.test(unit) ? "c" : "a") + unit.toLowerCase();
    const digits = unit.replace(/^0+/, "");
    return `b${String.fromCharCode(digits.length)}${digits}`;
  };
  return {
    letters: parts.map(([, unit]) => letterKey(unit)),
    accents: parts.map(([, , accents]) => accents),
    cases: parts.map(([, unit]) => unit !== unit.toLowerCase()),
  };
}

/**
 * Compares much as an English dictionary does, whatever the locale.
 * @param {string} left
 * @param {string} right
 * @param {Intl.CollatorOptions} [options]
 */
export function collate(left, right, { numeric = false, sensitivity = "variant" } = {}) {
  const a = sortKeys(left, numeric);
  const b = sortKeys(right, numeric);
  const heedsAccents = sensitivity === "variant" || sensitivity === "accent";
  const heedsCase = sensitivity === "variant" || sensitivity === "case";
  return (
    compareLists(a.letters, b.letters) ||
    (heedsAccents ? compareLists(a.accents, b.accents) : 0) ||
    (heedsCase ? compareLists(a.cases, b.cases) : 0)
  );
}

/**
 * A number as American English writes it, such as 1,234.5.
 * @param {number | bigint} number
 * @param {Intl.NumberFormatOptions} [options]
 */
export function groupDigits(number, options = {}) {
  const { minimumFractionDigits: fewest = 0, maximumFractionDigits: most = Math.max(fewest, 3) } =
    options;
  const text = typeof number === "bigint" ? `${number}` : number.toFixed(most);
  const [, whole, fraction = ""] = /^(-?\d+)(?:\.(\d+))?$/.exec(text) ?? [];
  if (whole === undefined) return text;
  const decimals = fraction.replace(/0+$/, "").padEnd(fewest, "0");
  return whole.replace(/\B(?=(\d{3})+$)/g, ",") + (decimals && `.${decimals}`);
}

/**
 * A finite number in a radix other than 10, with as many digits as its precision supports.
 * @param {number} number
 * @param {number} radix
 */
export function inRadix(number, radix) {
  const size = Math.abs(number);
  let fraction = size % 1;
  let precision = Math.max((size * Number.EPSILON) / 2, Number.MIN_VALUE);
  let digits = "";
  while (fraction >= precision) {
    fraction *= radix;
    precision *= radix;
    digits += Math.floor(fraction).toString(radix);
    fraction %= 1;
  }
  return (
    (number < 0 ? "-" : "") + BigInt(Math.floor(size)).toString(radix) + (digits && `.${digits}`)
  );
}

/**
 * `parseInt`. Beyond 2^53, engines round differently in most radices.
 * @param {unknown} value
 * @param {number} [radix]
 */
export function parseInteger(value, radix) {
  const text = `${value}`;
  const rough = parseInt(text, radix);
  if (!(Math.abs(rough) > Number.MAX_SAFE_INTEGER)) return rough;
  const unsigned = text.trim().replace(/^[+-]/, "");
  const base = (radix ?? 0) | 0 || (/^0x/i.test(unsigned) ? 16 : 10);
  let exact = 0n;
  for (const character of base === 16 ? unsigned.replace(/^0x/i, "") : unsigned) {
    const digit = parseInt(character, base);
    if (Number.isNaN(digit)) break;
    exact = exact * BigInt(base) + BigInt(digit);
  }
  return Math.sign(rough) * Number(exact);
}
