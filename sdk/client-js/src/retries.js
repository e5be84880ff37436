// Decides whether a request that has failed is sent again, and when.

import { RequestRefused, Unavailable } from "./errors.js";

// The service gives these before it begins a request's work. `no_leader` and `journal_stopped` are
// not among them, since they can follow a write that lasts.
const NOT_CARRIED_OUT = ["busy", "stopping", "rate_limited", "too_slow"];
const TRANSIENT_STATUSES = [408, 429, 502, 503, 504];
// Node gives these causes. A browser gives none, so there any request may have been sent.
const NOTHING_SENT = ["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN", "UND_ERR_CONNECT_TIMEOUT"];

const FIRST_BACKOFF_SECONDS = 0.2;
const LONGEST_BACKOFF_SECONDS = 5;

/**
 * How one try has failed.
 * @typedef {object} Failure
 * @property {RequestRefused | Unavailable} error
 * @property {boolean} isTransient
 * @property {boolean} mayHaveHappened
 */

/**
 * A try that has got no whole answer.
 * @param {any} cause What `fetch` threw
 * @param {boolean} hasTimedOut
 * @returns {Failure}
 */
export function failureOfConnection(cause, hasTimedOut) {
  const nothingSent = NOTHING_SENT.includes(cause?.cause?.code);
  const detail = cause?.cause?.code ?? cause?.cause?.message ?? cause?.message;
  let error;
  if (nothingSent) {
    error = new Unavailable("unreachable", `the service cannot be reached: ${detail}`, { cause });
  } else if (hasTimedOut) {
    error = new Unavailable("timeout", "the service has not answered in time");
  } else {
    error = new Unavailable("connection_lost", `no whole answer has come: ${detail}`, { cause });
  }
  return { error, isTransient: true, mayHaveHappened: !nothingSent };
}

/**
 * A try whose answer is an error, or is not the service's.
 * @param {Response} response
 * @param {Uint8Array} body
 * @returns {Failure}
 */
export function failureOfResponse({ status, type, headers }, body) {
  const problem = jsonObject(body);
  const isProblem =
    headers.get("Content-Type")?.startsWith("application/problem+json") && problem?.code;
  let error;
  if (isProblem && status < 500 && !NOT_CARRIED_OUT.includes(problem.code)) {
    error = new RequestRefused(problem);
    error.status = status;
    return { error, isTransient: false, mayHaveHappened: false };
  }

  if (isProblem) {
    error = new Unavailable(problem.code, problem.detail);
  } else if (type === "opaqueredirect" || (status >= 300 && status < 400)) {
    const message = "the client follows no redirect; give it the service's own URL";
    error = new Unavailable("redirect", message);
  } else {
    const message = `the answer, with status ${status}, is not the service's; check its URL and proxy`;
    error = new Unavailable("bad_response", message);
  }
  // A browser hides the status of a redirect.
  error.status = status || null;
  error.retryAfter = seconds(headers.get("Retry-After") ?? "");
  return {
    error,
    isTransient: TRANSIENT_STATUSES.includes(status),
    mayHaveHappened: !NOT_CARRIED_OUT.includes(error.code),
  };
}

/**
 * The body, if it is a JSON object, as all of the service's JSON answers are.
 * @param {Uint8Array} body
 * @returns {any}
 */
export function jsonObject(body) {
  try {
    const value = JSON.parse(new TextDecoder().decode(body));
    return typeof value === "object" && !Array.isArray(value) ? value : null;
  } catch {
    return null;
  }
}

/** @param {string} retryAfter */
function seconds(retryAfter) {
  if (/^\d+$/.test(retryAfter)) return Number(retryAfter);
  const date = Date.parse(retryAfter);
  return Number.isNaN(date) ? null : Math.max(0, (date - Date.now()) / 1000);
}

/** The tries of one request. */
export class Retries {
  #idempotent;
  #lastStart;
  #backoff = FIRST_BACKOFF_SECONDS;
  #mayHaveHappened = false;

  /** @param {boolean} idempotent @param {number} retrySeconds */
  constructor(idempotent, retrySeconds) {
    this.#idempotent = idempotent;
    this.#lastStart = performance.now() / 1000 + retrySeconds;
  }

  /**
   * The seconds to wait before the next try. It throws the error if there is to be none.
   * @param {Failure} failure
   */
  pauseAfter({ error, isTransient, mayHaveHappened }) {
    this.#mayHaveHappened ||= mayHaveHappened;
    const asked = error instanceof Unavailable ? error.retryAfter : null;
    // The random part keeps clients that failed together from coming back together.
    const pause = (asked ?? 0) + (this.#backoff * (1 + Math.random())) / 2;
    this.#backoff = Math.min(2 * this.#backoff, LONGEST_BACKOFF_SECONDS);

    const isSafe = this.#idempotent || !this.#mayHaveHappened;
    if (isTransient && isSafe && performance.now() / 1000 + pause <= this.#lastStart) return pause;
    error.mayHaveHappened = this.#mayHaveHappened;
    throw error;
  }
}
