// Writes the parts of a request, so that no name or value can change its meaning.

const LARGEST_JSON_INTEGER = 2n ** 53n;

/**
 * The service's address with any path prefix, and without a slash at its end.
 * @param {string | URL} url
 */
export function baseUrl(url) {
  const expected = "the service's URL is http(s)://HOST[:PORT][/PREFIX], with no user, query or #";
  let parsed;
  try {
    parsed = new URL(url);
  } catch {
    throw new TypeError(expected);
  }
  const isHttp = ["http:", "https:"].includes(parsed.protocol);
  if (!isHttp || parsed.href !== parsed.origin + parsed.pathname) throw new TypeError(expected);
  return parsed.href.replace(/\/+$/, "");
}

/**
 * Drops the line break that a file adds. The error quotes nothing, since it may be a secret.
 * @param {string} what
 * @param {string} value
 */
export function headerValue(what, value) {
  if (typeof value !== "string" || !/^[ -~]+$/.test(value.trim())) {
    throw new TypeError(`${what} must be printable ASCII, and not empty`);
  }
  return value.trim();
}

/**
 * The path and the query. A parameter that is null or undefined is left out.
 * @param {(string | number)[]} path
 * @param {object} query
 */
export function target(path, query) {
  if (!Array.isArray(path)) throw new TypeError('a path is a list, such as ["v1", "keys"]');
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== null);
  const search = given.length > 0 ? `?${new URLSearchParams(given)}` : "";
  return `/${path.map(segment).join("/")}${search}`;
}

/** @param {string | number} part */
function segment(part) {
  if (typeof part !== "string" && !Number.isSafeInteger(part)) {
    throw new TypeError(`a name or an id is a string, and not ${part}`);
  }
  if (part === "") throw new TypeError("a name or an id cannot be empty");
  // The URL standard resolves these two as in a file's path, even if they are escaped.
  if (part === "." || part === "..") {
    throw new TypeError(`fetch cannot send the name "${part}"; use the reprise command for it`);
  }
  return encodeURIComponent(part);
}

/**
 * JSON in which a bigint above 2^53 is a decimal string, as the service reads it.
 * @param {object} body
 */
export function jsonBody(body) {
  return JSON.stringify(body, (name, value) => {
    // JSON would have null, which means "no limit" in a field such as `duration_seconds`.
    if (typeof value === "number" && !Number.isFinite(value)) {
      throw new TypeError(`\`${name}\` is ${value}, which JSON cannot hold`);
    }
    if (typeof value !== "bigint") return value;
    const isSmall = -LARGEST_JSON_INTEGER <= value && value <= LARGEST_JSON_INTEGER;
    return isSmall ? Number(value) : String(value);
  });
}

/** @typedef {string | ArrayBuffer | ArrayBufferView} Bytes */

/**
 * A copy of the bytes, so that every try sends the same. A stream could be sent only once.
 * @param {string} what
 * @param {Bytes} value
 */
export function bytes(what, value) {
  if (typeof value === "string") return new TextEncoder().encode(value);
  if (value instanceof ArrayBuffer) return new Uint8Array(value).slice();
  if (ArrayBuffer.isView(value)) {
    return new Uint8Array(value.buffer, value.byteOffset, value.byteLength).slice();
  }
  throw new TypeError(`${what} must be a string, a Uint8Array or an ArrayBuffer`);
}

/**
 * `crypto.randomUUID` is missing from a page that came over plain HTTP.
 * @param {number} byteCount
 */
export function randomHex(byteCount) {
  const random = crypto.getRandomValues(new Uint8Array(byteCount));
  return Array.from(random, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
