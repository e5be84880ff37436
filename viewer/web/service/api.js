// Calls to the service that the page came from.

/** @typedef {Record<string, string | number | undefined>} Fields */
/**
 * @typedef {object} RequestOptions
 * @property {string} [method] By default GET, or with a body POST
 * @property {unknown} [body]
 * @property {Record<string, string>} [headers]
 * @property {AbortSignal} [signal]
 * @property {boolean} [keepalive] Whether the request goes out even if its page is closed
 * @property {number} [seconds] How long to wait for the answer to begin
 */

/** For how many seconds a request waits for its answer by default. An export or a long replay is slow. */
const TIME_LIMIT = 120;
/** For how many seconds in all a request waits for a busy service, before it fails. */
const PATIENCE = 15;

/** A request that failed: the service answered with an error, or did not answer. */
export class Problem extends Error {
  /**
   * @param {number} status 0 if the service did not answer
   * @param {string} code
   * @param {string} detail
   */
  constructor(status, code, detail) {
    super(detail);
    this.status = status;
    this.code = code;
  }

  /** Whether the service has no room for the request now. Other 429s last until a run ends. */
  get isBusy() {
    return this.status === 503 || (this.status === 429 && !this.code.startsWith("too_many_"));
  }

  /** Whether the same request may succeed later. */
  get isTransient() {
    return this.isBusy || this.status === 0 || this.status >= 500 || this.code === "bad_answer";
  }
}

/**
 * A GET, or with a body a POST. The path is relative, so that a proxy may give the service a prefix.
 * @param {string} token Empty for a route that needs none
 * @param {string} path Such as `v1/runs`
 * @param {unknown} [body]
 * @param {Record<string, string>} [headers]
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export function call(token, path, body, headers, signal) {
  return request(token, path, { body, headers, signal });
}

/**
 * A DELETE, with the reason that the audit trail records.
 * @param {string} token
 * @param {string} path
 * @param {string} reason
 */
export function remove(token, path, reason) {
  return request(token, withQuery(path, { reason }), { method: "DELETE" });
}

/**
 * The path of a route from its segments, which may be any text, such as a player's name.
 * @param {(string | number)[]} segments
 */
export function pathOf(...segments) {
  // A browser drops these from a path, even if they are escaped, and so would call another route.
  const dropped = segments.find((it) => it === "" || it === "." || it === "..");
  if (dropped !== undefined) throw new Error(`a browser cannot ask for the name "${dropped}"`);
  return ["v1", ...segments].map(encodeURIComponent).join("/");
}

/**
 * The fields as a query string, without the empty ones.
 * @param {Fields} fields
 */
export function queryOf(fields) {
  const given = Object.entries(fields).filter(([, value]) => value !== "" && value !== undefined);
  return String(new URLSearchParams(given.map(([name, value]) => [name, String(value)])));
}

/**
 * @param {string} path
 * @param {Fields} [fields]
 */
export function withQuery(path, fields = {}) {
  const query = queryOf(fields);
  return query ? `${path}?${query}` : path;
}

/**
 * While the service is busy, this waits for as long as `Retry-After` says, and asks again.
 * @param {string} token Empty for a route that needs none
 * @param {string} path
 * @param {RequestOptions} [options]
 * @returns {Promise<any>}
 */
export async function request(token, path, options = {}) {
  const { body, method = body === undefined ? "GET" : "POST", signal, keepalive } = options;
  const headers = { ...options.headers, ...(token && { Authorization: `Bearer ${token}` }) };
  const init = { method, headers, body: JSON.stringify(body), signal, keepalive };
  for (let waited = 0; ;) {
    const { answer, json } = await fetchJson(path, init, options.seconds ?? TIME_LIMIT);
    if (answer.ok && json !== undefined) return json;
    const detail = json?.detail ?? `The service answered ${answer.status}, and no JSON.`;
    const problem = new Problem(answer.status, json?.code ?? "bad_answer", detail);
    const seconds = Math.max(Number(answer.headers.get("Retry-After")) || 0, 1);
    waited += seconds;
    if (!problem.isBusy || waited > PATIENCE) throw problem;
    await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
  }
}

/**
 * @param {string} path
 * @param {RequestInit} init
 * @param {number} seconds How long to wait for the answer to begin. Its body may take four times as long
 */
async function fetchJson(path, init, seconds) {
  const late = new AbortController();
  const signal = AbortSignal.any([late.signal, ...(init.signal ? [init.signal] : [])]);
  let timer = setTimeout(() => late.abort(), seconds * 1000);
  try {
    const answer = await fetch(path, { ...init, signal });
    clearTimeout(timer);
    timer = setTimeout(() => late.abort(), 4 * seconds * 1000);
    return { answer, json: parsed(await answer.text()) };
  } catch {
    const words = late.signal.aborted
      ? `has not answered in ${seconds} seconds`
      : "does not answer";
    throw new Problem(0, "no_answer", `The service ${words}.`);
  } finally {
    clearTimeout(timer);
  }
}

/** @param {string} text */
function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
