import { Fault, Refusal } from "../runtime/control.js";

/** Every failure of the client. `code` is the game's own refusal code, or one of Reprise's. */
export class RepriseError extends Error {
  /** @param {string} code @param {string} message @param {ErrorOptions} [options] */
  constructor(code, message, options) {
    super(message, options);
    this.name = "RepriseError";
    this.code = code;
  }
}

/**
 * What the rules threw, as the client's caller should see it.
 * @param {unknown} error
 */
export function fromRules(error) {
  if (error instanceof Refusal) return new RepriseError(error.code, error.message);
  if (error instanceof Fault) return new RepriseError("engine_fault", error.message);
  return error;
}

/**
 * Calls into the rules, and gives any refusal or fault its code.
 * @template T
 * @param {() => T} work
 */
export function callRules(work) {
  try {
    return work();
  } catch (error) {
    throw fromRules(error);
  }
}

/**
 * Runs a check of a caller's value, and gives any failure a code.
 * @template T
 * @param {string} code
 * @param {() => T} check
 */
export function checked(code, check) {
  try {
    return check();
  } catch (error) {
    throw new RepriseError(code, /** @type {Error} */ (error).message);
  }
}
