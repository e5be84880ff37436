// A `Date` with a clock that stands at 0, and whose local time is UTC.

const FIELDS = ["FullYear", "Month", "Date", "Hours", "Minutes", "Seconds", "Milliseconds"];

/** The one format that the standard defines. Each engine guesses differently at the others. */
const ISO =
  /^(\d{4}|[+-]\d{6})(?:-(\d\d)(?:-(\d\d))?)?(?:[T ](\d\d):(\d\d)(?::(\d\d)(?:\.(\d+))?)?(?:Z|([+-])(\d\d):?(\d\d))?)?$/;

/** @param {unknown} text */
function parse(text) {
  const match = ISO.exec(String(text));
  if (!match) return NaN;
  const [, year, month = 1, day = 1, hour = 0, minute = 0, second = 0, fraction = ""] = match;
  const [sign, zoneHours = 0, zoneMinutes = 0] = match.slice(8);
  const isInRange = +month >= 1 && +month <= 12 && +day >= 1 && +day <= 31 && +hour <= 24;
  if (!isInRange || +minute > 59 || +second > 59) return NaN;
  const zone = (sign === "-" ? -1 : 1) * (+zoneHours * 60 + +zoneMinutes);
  const date = new Date(0);
  date.setUTCFullYear(+year, +month - 1, +day);
  return date.setUTCHours(+hour, +minute - zone, +second, +fraction.padEnd(3, "0").slice(0, 3));
}

/** @param {any[]} parts The arguments of `new Date`. */
function timeOf(parts) {
  if (parts.length === 0) return 0;
  if (parts.length > 1) return Reflect.apply(Date.UTC, Date, parts);
  const [only] = parts;
  const value = typeof only === "object" && only !== null ? only.valueOf() : only;
  return typeof value === "string" || (typeof value === "object" && value) ? parse(value) : +value;
}

export function utcDate() {
  /** @param {any[]} parts @returns {unknown} */
  function UtcDate(...parts) {
    if (!new.target) return new Date(0).toISOString();
    return Reflect.construct(Date, [timeOf(parts)], new.target);
  }
  const real = /** @type {any} */ (Date.prototype);
  /** @type {(start: number, end?: number) => (this: Date) => string} */
  const partOfIso = (start, end) =>
    function () {
      return Number.isNaN(this.getTime()) ? "Invalid Date" : this.toISOString().slice(start, end);
    };
  /** @type {Record<string, Function>} */
  const methods = {
    constructor: UtcDate,
    getDay: real.getUTCDay,
    getTimezoneOffset: () => 0,
    /** @this {Date} */
    getYear() {
      return this.getUTCFullYear() - 1900;
    },
    /** @this {Date} @param {number} year */
    setYear(year) {
      return this.setUTCFullYear(year >= 0 && year < 100 ? 1900 + year : year);
    },
  };
  for (const field of FIELDS) {
    methods[`get${field}`] = real[`getUTC${field}`];
    methods[`set${field}`] = real[`setUTC${field}`];
  }
  for (const to of ["to", "toLocale"]) {
    methods[`${to}String`] = partOfIso(0);
    methods[`${to}DateString`] = partOfIso(0, -"T00:00:00.000Z".length);
    methods[`${to}TimeString`] = partOfIso(-"00:00:00.000Z".length, -".000Z".length);
  }
  UtcDate.prototype = Object.create(real);
  for (const [name, value] of Object.entries(methods)) {
    Object.defineProperty(UtcDate.prototype, name, { value, writable: true, configurable: true });
  }
  Object.defineProperty(UtcDate, "name", { value: "Date" });
  return Object.assign(UtcDate, { now: () => 0, parse, UTC: Date.UTC });
}
