// Checks a webhook's delivery, as the Standard Webhooks specification says.

import { bytes } from "./encoding.js";
import { InvalidWebhook } from "./errors.js";

/** @import * as schema from "./schema.js" */

/**
 * `id` is the `webhook-id`. A delivery can come twice, so skip an id that you have seen.
 * @typedef {{ id: string, timestamp: string } & (
 *   | { type: "run.ended", data: schema.FeedEntryRun }
 *   | { type: "log.rejected", data: schema.FeedEntryRejection }
 *   | { type: "flag.raised", data: schema.FeedEntryFlag }
 *   | {
 *       type: Exclude<schema.EventType, "run.ended" | "log.rejected" | "flag.raised">,
 *       data: schema.FeedEntryAction,
 *     }
 * )} WebhookEvent
 */

/**
 * Gives the event of a genuine and recent delivery.
 * @param {import("./encoding.js").Bytes} body As it came, and not parsed
 * @param {Headers | Record<string, string | string[] | undefined>} headers
 * @param {string} secret
 * @param {{ toleranceSeconds?: number }} [options]
 * @returns {Promise<WebhookEvent>}
 * @throws {InvalidWebhook} For any other delivery
 */
export async function verifyWebhook(body, headers, secret, { toleranceSeconds = 300 } = {}) {
  const key = await importSecret(secret);
  const content = bytes("the request's raw body, which the signature covers,", body);
  const id = header(headers, "webhook-id");
  const timestamp = header(headers, "webhook-timestamp");
  const signatures = header(headers, "webhook-signature");
  if (!id || !signatures || !/^\d{1,15}$/.test(timestamp)) {
    const message = "webhook-id, webhook-timestamp or webhook-signature is missing or malformed";
    throw new InvalidWebhook("bad_header", message);
  }

  const signed = await new Blob([`${id}.${timestamp}.`, content]).arrayBuffer();
  let isGenuine = false;
  for (const signature of signatures.split(" ")) {
    const digest = /^v1,([A-Za-z0-9+/]{43}=)$/.exec(signature)?.[1];
    // Web Crypto compares in constant time.
    if (digest) isGenuine ||= await crypto.subtle.verify("HMAC", key, fromBase64(digest), signed);
  }
  if (!isGenuine) {
    throw new InvalidWebhook("bad_signature", "no signature matches this body and secret");
  }
  if (!(Math.abs(Date.now() / 1000 - Number(timestamp)) <= toleranceSeconds)) {
    const message = `the delivery's time is more than ${toleranceSeconds} s from this clock's`;
    throw new InvalidWebhook("bad_timestamp", message);
  }
  return { ...JSON.parse(new TextDecoder().decode(content)), id };
}

/** @param {string} secret */
function importSecret(secret) {
  const encoded = /^whsec_([A-Za-z0-9+/]{32,}={0,2})$/.exec(String(secret).trim())?.[1];
  if (!encoded) {
    throw new TypeError("a webhook's secret is `whsec_` and base64, as the service gave it");
  }
  const algorithm = { name: "HMAC", hash: "SHA-256" };
  return crypto.subtle.importKey("raw", fromBase64(encoded), algorithm, false, ["verify"]);
}

/**
 * @param {Headers | Record<string, string | string[] | undefined>} headers
 * @param {string} name In lower case
 */
function header(headers, name) {
  // A framework's `Headers` need not be an instance of the global class.
  if (typeof headers.get === "function") return headers.get(name) ?? "";
  const value = Object.entries(headers).find(([given]) => given.toLowerCase() === name)?.[1];
  return [value ?? ""].flat().join(" ");
}

/** @param {string} text */
function fromBase64(text) {
  return Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
}
