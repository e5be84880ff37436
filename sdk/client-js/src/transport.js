// Sends one request, and tries again for as long as that is safe.

import { baseUrl, headerValue, jsonBody, target } from "./encoding.js";
import { Retries, failureOfConnection, failureOfResponse, jsonObject } from "./retries.js";

/** A longer delay overflows `setTimeout`, which then fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/**
 * @typedef {object} Options
 * @property {number} [timeoutSeconds] The limit on one try, 30 by default
 * @property {number} [retrySeconds] No try begins later than this after the first, 60 by default
 * @property {AbortSignal} [signal] Ends every call, which then throws the signal's reason
 * @property {typeof fetch} [fetch] For settings such as a private CA
 */

/**
 * @typedef {object} CallOptions
 * @property {object} [query]
 * @property {object | Uint8Array} [body] Bytes, or else a value to send as JSON
 * @property {Record<string, string>} [headers]
 * @property {boolean} [idempotent] Without it, a request is repeated only if it was not carried out
 */

export class Transport {
  #url;
  #token;
  #timeoutSeconds;
  #retrySeconds;
  #signal;
  #fetch;

  /** @param {string | URL} url @param {string | undefined} token @param {Options} options */
  constructor(url, token, { timeoutSeconds = 30, retrySeconds = 60, signal, fetch }) {
    const areNumbers = typeof timeoutSeconds === "number" && typeof retrySeconds === "number";
    if (!(areNumbers && timeoutSeconds > 0 && retrySeconds >= 0)) {
      throw new TypeError("`timeoutSeconds` is a number above 0, and `retrySeconds` is 0 or more");
    }
    this.#url = baseUrl(url);
    this.#token = token === undefined ? token : headerValue("a token", token);
    this.#timeoutSeconds = timeoutSeconds;
    this.#retrySeconds = retrySeconds;
    this.#signal = signal;
    this.#fetch = fetch;
  }

  /**
   * `waitSeconds` is how long the service may hold the answer back on purpose.
   * @param {string} method
   * @param {(string | number)[]} path
   * @param {CallOptions & { isJson?: boolean, waitSeconds?: number }} options
   * @returns {Promise<any>}
   */
  async send(method, path, options) {
    const { query = {}, body, idempotent = false, isJson = true, waitSeconds = 0 } = options;
    const url = this.#url + target(path, query);
    const headers = new Headers(options.headers);
    if (this.#token) headers.set("Authorization", `Bearer ${this.#token}`);
    /** @type {RequestInit} */
    const request = { method, headers, redirect: "manual" };
    if (body instanceof Uint8Array) {
      headers.set("Content-Type", "application/octet-stream");
      request.body = /** @type {Uint8Array<ArrayBuffer>} */ (body);
    } else if (body !== undefined) {
      headers.set("Content-Type", "application/json");
      request.body = jsonBody(body);
    }
    if (method === "GET" && request.body) throw new TypeError("a GET request has no body");

    const retries = new Retries(idempotent, this.#retrySeconds);
    for (;;) {
      const result = await this.#try(url, request, this.#timeoutSeconds + waitSeconds, isJson);
      if ("answer" in result) return result.answer;
      const pause = this.#timer(retries.pauseAfter(result));
      await new Promise((resolve) => {
        if (pause.signal.aborted) resolve(undefined);
        pause.signal.addEventListener("abort", resolve);
      });
      pause.clear();
    }
  }

  /**
   * @param {string} url
   * @param {RequestInit} request
   * @param {number} seconds
   * @param {boolean} isJson
   * @returns {Promise<{ answer: unknown } | import("./retries.js").Failure>}
   */
  async #try(url, request, seconds, isJson) {
    this.#signal?.throwIfAborted();
    const { signal, clear } = this.#timer(seconds);
    try {
      const response = await (this.#fetch ?? fetch)(url, { ...request, signal });
      const body = new Uint8Array(await response.arrayBuffer());
      const answer = isJson ? jsonObject(body) : body;
      return response.ok && answer ? { answer } : failureOfResponse(response, body);
    } catch (cause) {
      this.#signal?.throwIfAborted();
      return failureOfConnection(cause, signal.aborted);
    } finally {
      clear();
    }
  }

  /**
   * A signal that aborts after some seconds, or with the caller's own.
   * @param {number} seconds
   */
  #timer(seconds) {
    const controller = new AbortController();
    const abort = () => controller.abort();
    const timeout = setTimeout(abort, Math.min(seconds * 1000, LONGEST_TIMER_MS));
    if (this.#signal?.aborted) abort();
    this.#signal?.addEventListener("abort", abort);
    const clear = () => {
      clearTimeout(timeout);
      this.#signal?.removeEventListener("abort", abort);
    };
    return { signal: controller.signal, clear };
  }
}
