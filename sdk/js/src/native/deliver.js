// Sends a session's requests through an outage of any length.

import { RepriseError } from "./error.js";

/**
 * @typedef {object} Delivery
 * @property {string} path
 * @property {() => BodyInit} body It is asked for at each attempt.
 * @property {number} timeoutSeconds A connection can die silently.
 * @property {number} longestWaitSeconds Waits between attempts double from one second up to this.
 */

/**
 * Repeats a request until Reprise answers it or turns it down for good.
 * @param {{service: string, token: string}} target
 * @param {Delivery} delivery
 * @param {AbortSignal} closed
 * @returns {Promise<Record<string, any>>}
 */
export async function deliver({ service, token }, delivery, closed) {
  const { path, body, timeoutSeconds, longestWaitSeconds } = delivery;
  const headers = { Authorization: `Bearer ${token}` };
  for (let wait = 1; ; wait = Math.min(2 * wait, longestWaitSeconds)) {
    closed.throwIfAborted();
    const signal = AbortSignal.timeout(timeoutSeconds * 1000);
    const request = { method: "POST", headers, body: body(), signal };
    const response = await fetch(service + path, request).catch(() => null);
    // An answer that is not JSON comes from a proxy, or from a network's sign-in page.
    const answer = await response?.json().catch(() => null);
    if (response?.ok && answer) return answer;
    // A gateway's own errors can be JSON too, and say nothing of the ticket.
    const isOurs = response?.headers.get("Content-Type") === "application/problem+json";
    if (isOurs && answer?.code && response.status < 500 && ![408, 429].includes(response.status)) {
      const message = `${service}${path} gave ${response.status}: ${answer.detail}`;
      throw new RepriseError(answer.code, message);
    }
    const seconds = Math.max(Number(response?.headers.get("Retry-After")) || 0, wait);
    await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
  }
}
