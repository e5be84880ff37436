// The global variables that rules see. They are the same in every engine, and nothing is patched:
// the build makes the rules look here instead of in the real global object.

import { clone } from "./clone.js";
import { utcDate } from "./date.js";
import { mathFor } from "./math.js";
import { parseInteger } from "./text.js";

/** @import { Control } from "./control.js" */

/** Standard globals that the rules use as they are. */
export const SHARED = `AggregateError Array ArrayBuffer BigInt BigInt64Array BigUint64Array Boolean
  DataView Error EvalError Float32Array Float64Array Infinity Int16Array Int32Array Int8Array JSON Map
  NaN Number Object Proxy RangeError ReferenceError Reflect RegExp Set String Symbol SyntaxError
  TypeError URIError Uint16Array Uint32Array Uint8Array Uint8ClampedArray WeakMap WeakSet decodeURI
  decodeURIComponent encodeURI encodeURIComponent escape isFinite isNaN parseFloat undefined
  unescape`.split(/\s+/);

/** Globals that the rules get in another form. */
export const REPLACED = `Date FinalizationRegistry Function Math Promise WeakRef console global
  globalThis parseInt performance self structuredClone`.split(/\s+/);

const CONSOLE =
  `assert clear count countReset debug dir error group groupCollapsed groupEnd info log
  table time timeEnd timeLog trace warn`.split(/\s+/);

/**
 * @param {Control} control
 * @param {import("./math.js").Libm} libm
 */
export function globalsFor(control, libm) {
  /** @type {Record<string, any>} */
  const globals = {};
  for (const name of SHARED) globals[name] = Reflect.get(globalThis, name);
  const math = mathFor(libm, () => {
    if (control.host) return control.host.fraction();
    return control.fail("Math.random has no seed until a run starts, so call it in start or apply");
  });
  Object.assign(globals, {
    Date: utcDate(),
    Function: functionFor(control, globals),
    Math: math,
    Promise: promiseFor(control),
    ...withoutCollection(),
    console: Object.fromEntries(CONSOLE.map((name) => [name, printer(name)])),
    global: globals,
    globalThis: globals,
    parseInt: parseInteger,
    performance: { now: () => 0, timeOrigin: 0 },
    self: globals,
    structuredClone: (/** @type {unknown} */ value) => clone(value, new Map()),
  });
  const { pow } = math;
  return {
    globals,
    /** Reads a global variable that is neither shared nor replaced. @param {string} name */
    read(name) {
      if (name in globals) return globals[name];
      const reason = "Rules have only the language itself: no timers, entropy, files or network";
      return control.lack(new ReferenceError(`${name} is not defined. ${reason}`));
    },
    /** The operator `**`. @param {any} base @param {any} exponent */
    power: (base, exponent) => (typeof base === "bigint" ? base ** exponent : pow(base, exponent)),
  };
}

/** QuickJS has no console, so this prints only in the client. @param {string} name */
function printer(name) {
  const real = /** @type {any} */ (globalThis).console;
  return (/** @type {unknown[]} */ ...values) => void real?.[name]?.(...values);
}

/**
 * Code that is made from text would escape the build, and with it the pinned `Math`.
 * @param {Control} control
 * @param {object} globals
 */
function functionFor(control, globals) {
  /** @param {unknown[]} source */
  function fromText(...source) {
    // This is how many libraries find the global object.
    if (/^return this;?$/.test(source.join())) return () => globals;
    // Libraries such as zod try this in the middle of an event, and do without if it throws.
    throw control.thrown(new EvalError("rules cannot make code from text"));
  }
  fromText.prototype = Function.prototype;
  return fromText;
}

/**
 * A callback of a promise would run after its event had been hashed. Libraries may still make
 * promises, and wait for them as they load, but are never called back.
 * @param {Control} control
 */
function promiseFor(control) {
  const ignore = () => {};
  return class Promise {
    /** @param {(resolve: () => void, reject: () => void) => void} executor */
    constructor(executor) {
      executor(ignore, ignore);
    }
    static resolve = () => new Promise(ignore);
    static reject = Promise.resolve;
    static all = Promise.resolve;
    static allSettled = Promise.resolve;
    static any = Promise.resolve;
    static race = Promise.resolve;
    then() {
      if (control.host) control.fail("rules cannot wait for a promise, since an event is one call");
      return this;
    }
    catch() {
      return this.then();
    }
    finally() {
      return this.then();
    }
  };
}

/** Garbage collection must not show, so a weak reference keeps its target. */
function withoutCollection() {
  return {
    WeakRef: class {
      /** @param {object} target */
      constructor(target) {
        this.target = target;
      }
      deref() {
        return this.target;
      }
    },
    FinalizationRegistry: class {
      register() {}
      unregister() {}
    },
  };
}
