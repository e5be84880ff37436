// How a call into the rules ends: with a value, a refusal or a fault.

/**
 * What a call may use. The module and the client each supply one.
 * @typedef {object} Host
 * @property {() => number} fraction The next random number of the call's stream.
 * @property {(effect: object, state: object | undefined) => void} [effect] Absent if nobody listens.
 */

/** The rules turned down a setup or a command. It blames the player. */
export class Refusal {
  /** @param {string} code @param {string} message */
  constructor(code, message) {
    this.code = code;
    this.message = message;
  }
}

/** A bug of the game. It blames nobody. */
export class Fault {
  /** @param {string} message */
  constructor(message) {
    this.message = message;
  }
}

/** What V8, QuickJS, SpiderMonkey and JavaScriptCore say when they reach a limit of their own. */
const EXHAUSTED =
  /call stack|stack overflow|recursion|out of memory|string length|too (long|many)|allocat|BigInt.* (size|big)/i;

/** Each engine words its errors differently, so rules that catch one see this text. */
const ENGINE_MESSAGE = "the JavaScript engine refused an operation";

/** Keeps track of the current call into the rules. */
export class Control {
  /** @type {Host | null} It is `null` while the rules' files are being evaluated. */
  host = null;
  /** @type {Refusal | Fault | null} Once this is set, the call ends with it whatever follows. */
  #end = null;
  /** @type {Error | null} An attempt in this call to use something that rules do not have. */
  #lacking = null;
  /** @type {WeakSet<Error>} */
  #thrownByRules = new WeakSet();
  /** @type {WeakMap<Error, string>} */
  #engineMessages = new WeakMap();
  /** @type {{value: unknown, place: Error} | null} The last thrown value that had no stack. */
  #bare = null;
  #locate;

  /** @param {(stack: string) => string[]} locate Finds a stack's frames in the original source. */
  constructor(locate) {
    this.#locate = locate;
  }

  /**
   * Calls into the rules. It throws only a `Fault`, or a `Refusal` if `mayRefuse`.
   * @template T
   * @param {Host | null} host
   * @param {boolean} mayRefuse
   * @param {() => T} work
   * @returns {T}
   */
  call(host, mayRefuse, work) {
    this.host = host;
    this.#end = null;
    this.#lacking = null;
    try {
      const result = work();
      if (this.#end === null) return result;
    } catch (error) {
      this.#end ??= this.#faultOf(error);
    }
    if (this.#end instanceof Refusal && !mayRefuse) {
      throw new Fault(`only start and apply may refuse, but ${this.#end.code} came from elsewhere`);
    }
    throw this.#end;
  }

  /** @param {string} message @returns {never} */
  fail(message) {
    throw (this.#end ??= this.#faultOf(new Error(message)));
  }

  /** @type {(code: unknown, message?: unknown) => never} */
  refuse = (code, message = code) => {
    if (typeof code !== "string" || !/^[a-z][a-z0-9_]{0,63}$/.test(code)) {
      this.fail(`refuse needs a snake-case code, such as "not_enough_gold", not "${String(code)}"`);
    }
    // Rules that catch their own attempt at the network, say, must not blame the player for it.
    if (this.#lacking) this.#end ??= this.#faultOf(this.#lacking);
    throw (this.#end ??= new Refusal(code, String(message)));
  };

  /**
   * Throws an error that the rules may catch, as libraries do to find out where they are running.
   * @param {Error} error
   * @returns {never}
   */
  lack(error) {
    this.#lacking ??= error;
    throw this.thrown(error);
  }

  /**
   * The build puts this around the operand of every `throw`.
   * @param {unknown} value
   */
  thrown(value) {
    if (value instanceof Error) this.#thrownByRules.add(value);
    else this.#bare = { value, place: new Error() };
    return value;
  }

  /**
   * The build puts this before every `catch` and `finally` block. Engines run out of stack and
   * memory at different points, so rules may not recover from that.
   * @param {unknown} error
   */
  caught(error) {
    if (this.#end !== null) throw this.#end;
    // QuickJS throws null when it has no memory left for an error.
    if (error === null && this.#bare?.value !== null) this.fail("out of memory");
    if (!(error instanceof Error) || this.#thrownByRules.has(error)) return;
    if (this.#engineMessages.has(error)) return;
    const isLimit = error instanceof RangeError && EXHAUSTED.test(error.message);
    if (isLimit || error.name === "InternalError") throw (this.#end = this.#faultOf(error));
    this.#engineMessages.set(error, error.message);
    error.message = ENGINE_MESSAGE;
  }

  /** @param {unknown} error */
  #faultOf(error) {
    const isError = error instanceof Error;
    const place = isError ? error : this.#bare?.place;
    const title = isError
      ? `${error.name}: ${this.#engineMessages.get(error) ?? error.message}`
      : `the rules threw ${quote(error)}`;
    const frames = this.#locate(String(place?.stack ?? ""));
    return new Fault([title, ...frames].join("\n    at "));
  }
}

/**
 * A value as short text, for an error message.
 * @param {unknown} value
 */
export function quote(value) {
  try {
    const isJson = typeof value === "object" || typeof value === "string";
    const text = isJson ? JSON.stringify(value) : String(value);
    return text.length > 80 ? `${text.slice(0, 80)}…` : text;
  } catch {
    return "an object";
  }
}
