// The types of requests and answers are in "reprise-client/schema".

export { Client } from "./client.js";
export * from "./errors.js";
export { verifyReceipt } from "./receipts.js";
export { verifyWebhook } from "./webhooks.js";

/** @typedef {import("./transport.js").Options} ClientOptions */
/** @typedef {import("./receipts.js").Claims} Claims */
/** @typedef {import("./receipts.js").Expected} ExpectedReceipt */
/** @typedef {import("./receipts.js").PublicKeys} PublicKeys */
/** @typedef {import("./webhooks.js").WebhookEvent} WebhookEvent */
