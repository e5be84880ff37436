// QuickJS writes a few powers of two with one digit more than the standard allows. For 2^-44 it
// gives 5.6843418860808015e-14 where a browser gives 5.684341886080802e-14. Such numbers are just
// what rounding leaves behind in a physics engine.

const LONG_FORM = /^(\d)\.(\d{16})(e[+-]\d+)/;
const DIGITS_BEFORE_EXPONENT = "5.6843418860808015".length;
const LONGEST = "5.6843418860808015e-114".length;

/**
 * Puts those numbers in their standard form, also where the rules have written one into a string.
 * The result depends on the text alone, so it is the same in every engine.
 * @param {string} json
 */
export function shortenNumbers(json) {
  for (const marker of ["e-", "e+"]) {
    for (let at = json.indexOf(marker); at >= 0; at = json.indexOf(marker, at + 1)) {
      const start = at - DIGITS_BEFORE_EXPONENT;
      if (json[start + 1] !== ".") continue;
      const [long, whole, fraction, exponent] = LONG_FORM.exec(json.substr(start, LONGEST)) ?? [];
      if (!long || !isPowerOfTwo(Number(long))) continue;
      const roundedUp = `${BigInt(whole + fraction.slice(0, -1)) + 1n}`.replace(/0+$/, "");
      const short = `${roundedUp[0]}.${roundedUp.slice(1)}${exponent}`;
      if (Number(short) !== Number(long)) continue;
      json = json.slice(0, start) + short + json.slice(start + long.length);
    }
  }
  return json;
}

const bits = new DataView(new ArrayBuffer(8));

/** @param {number} number */
function isPowerOfTwo(number) {
  bits.setFloat64(0, number);
  return bits.getUint32(4) === 0 && (bits.getUint32(0) & 0xfffff) === 0;
}
