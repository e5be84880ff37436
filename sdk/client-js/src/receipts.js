// Checks a receipt with the service's public keys.

import { compactVerify, decodeProtectedHeader, errors, importJWK } from "jose";

import { InvalidReceipt } from "./errors.js";
import { jsonObject } from "./retries.js";
import { atLeast } from "./verdicts.js";

/** @import * as schema from "./schema.js" */

const ALGORITHM = "EdDSA";
const RECEIPT_VERSION = 1;

/**
 * What a receipt certifies.
 * @typedef {object} Claims
 * @property {number} receipt
 * @property {string} run
 * @property {string[]} players
 * @property {string} ruleset
 * @property {number} rules_version
 * @property {string} content
 * @property {string | null} challenge
 * @property {number} events
 * @property {string} head
 * @property {unknown} outcome
 * @property {schema.ExactInteger[] | null} scores
 * @property {schema.Verdict} verdict
 * @property {schema.Assurance} assurance
 * @property {schema.Pace} [pace]
 * @property {schema.Unproved[]} [unproved]
 * @property {number} iat
 * @property {string} accepted_at
 * @property {{ commit: number, head: string }} journal
 */

/**
 * What a receipt must be for.
 * @typedef {object} Expected
 * @property {string} player
 * @property {string} ruleset
 * @property {string} [run]
 * @property {string} [challenge]
 * @property {schema.Assurance} [require] The least assurance, `ticketed` by default
 */

/**
 * The service's JWKS.
 * @typedef {{ keys: { kid: string, kty: string, crv: string, x: string }[] }} PublicKeys
 */

/**
 * Gives the claims of a genuine receipt for a verified run of this player and game. Only
 * `Client.checkReceipt` knows of an annulment.
 * @param {string} receipt
 * @param {PublicKeys} keys
 * @param {Expected} expected
 * @returns {Promise<Claims>}
 * @throws {InvalidReceipt} For any other receipt
 */
export async function verifyReceipt(receipt, keys, expected) {
  const { player, ruleset, run, challenge, require = "ticketed", ...unknown } = expected;
  // A misspelt name would otherwise turn its check off.
  const [misspelt] = Object.keys(unknown);
  if (misspelt) throw new TypeError(`a receipt is not checked for \`${misspelt}\``);
  if (typeof player !== "string" || typeof ruleset !== "string") {
    throw new TypeError("give the `player` and the `ruleset` that the receipt must be for");
  }
  const accepted = atLeast(require);
  const claims = await signedClaims(receipt, keys);
  if (claims?.receipt !== RECEIPT_VERSION) {
    throw new InvalidReceipt("unknown_receipt_version", "this client reads receipts of version 1");
  }
  const matches = {
    verdict: claims.verdict === "verified",
    players: claims.players.includes(player),
    ruleset: claims.ruleset === ruleset,
    run: claims.run === (run ?? claims.run),
    challenge: claims.challenge === (challenge ?? claims.challenge),
  };
  for (const [name, isExpected] of Object.entries(matches)) {
    if (!isExpected) {
      const message = `the receipt has ${name} ${JSON.stringify(claims[name])}`;
      throw new InvalidReceipt("receipt_mismatch", message);
    }
  }
  if (!accepted.includes(claims.assurance)) {
    const message = `the run is ${claims.assurance}, and ${require} is required`;
    throw new InvalidReceipt("low_assurance", message);
  }
  return claims;
}

/** @param {string} receipt @param {PublicKeys} keys */
async function signedClaims(receipt, keys) {
  if (!Array.isArray(keys?.keys)) {
    throw new TypeError("`keys` is the parsed JSON of the service's /.well-known/jwks.json");
  }
  let header;
  try {
    receipt = receipt.trim();
    header = decodeProtectedHeader(receipt);
  } catch (cause) {
    throw new InvalidReceipt("bad_receipt", "the receipt is not a JWT", { cause });
  }
  if (header.alg !== ALGORITHM) {
    throw new InvalidReceipt("unknown_algorithm", `a receipt is signed with ${ALGORITHM}`);
  }
  const jwk = keys.keys.find((key) => key.kid === header.kid);
  if (!jwk) throw new InvalidReceipt("unknown_key", "the receipt's key is unknown, or is revoked");
  // This fails in a browser without Ed25519, which is no fault of the receipt.
  const key = await importJWK(jwk, ALGORITHM);
  try {
    const { payload } = await compactVerify(receipt, key, { algorithms: [ALGORITHM] });
    return jsonObject(payload);
  } catch (cause) {
    throw cause instanceof errors.JWSSignatureVerificationFailed
      ? new InvalidReceipt("bad_signature", "the receipt's signature is wrong", { cause })
      : new InvalidReceipt("bad_receipt", "the receipt is not a JWT", { cause });
  }
}
