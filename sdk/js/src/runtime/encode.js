// Writes a state as JSON without losing what `JSON.stringify` would drop.

import { shortenNumbers } from "./digits.js";

const { getPrototypeOf, keys, values } = Object;
const { isArray } = Array;
const PLAIN = Object.prototype;

/** To show a state, the host reads it with a parser that allows 128 levels. */
const DEEPEST = 100;

/** @type {WeakMap<object, {name: string, hasPrivateFields: boolean}>} By prototype. */
const classes = new WeakMap();

/**
 * The build calls this from every class. It fixes the class's name, which a web application's
 * minifier would otherwise change in the client alone.
 * @param {Function} constructor
 * @param {string} name
 * @param {boolean} hasPrivateFields
 */
export function declareClass(constructor, name, hasPrivateFields) {
  hasPrivateFields ||=
    classes.get(getPrototypeOf(constructor.prototype))?.hasPrivateFields ?? false;
  classes.set(constructor.prototype, { name, hasPrivateFields });
  if (typeof constructor.name === "string") {
    Object.defineProperty(constructor, "name", { value: name });
  }
}

/** @param {object} prototype */
export function hasPrivateFields(prototype) {
  return classes.get(prototype)?.hasPrivateFields ?? false;
}

/**
 * The text to hash. Most states are plain JSON, and for those the engine's own encoder does the work.
 * @param {unknown} state
 */
export function encodeState(state) {
  if (isPlain([state], 0)) return shortenNumbers(JSON.stringify(state));
  // The newline tells a tag from a plain state's key that looks like one.
  return `${shortenNumbers(encode(state, "state", true))}\n`;
}

/**
 * The text of a view, which is never hashed. It leaves out undefined fields and names of classes.
 * @param {unknown} view
 */
export function encodeView(view) {
  return encode(view ?? null, "view", false);
}

/**
 * Whether `JSON.stringify` keeps all of the items. This runs for every event, inside an interpreter.
 * @param {any[]} items
 * @param {number} depth
 * @returns {boolean}
 */
function isPlain(items, depth) {
  if (depth > DEEPEST / 4) return false;
  for (let index = items.length; index--;) {
    const item = items[index];
    if (typeof item === "number") {
      if (item ? item - item !== 0 : 1 / item !== Infinity) return false;
    } else if (typeof item === "object") {
      if (item === null) continue;
      if (getPrototypeOf(item) === PLAIN) {
        if (!isPlain(values(item), depth + 1)) return false;
      } else if (getPrototypeOf(item) !== Array.prototype || !isPlain(item, depth + 1)) {
        return false;
      }
    } else if (typeof item === "string" ? !item.isWellFormed() : typeof item !== "boolean") {
      return false;
    }
  }
  return true;
}

/**
 * A path such as `state.units[3].name`.
 * @param {string} root
 * @param {(string | number)[]} steps
 */
export function pathOf(root, steps) {
  const step = (/** @type {string | number} */ key) =>
    /^[A-Za-z_$][\w$]*$/.test(`${key}`) ? `.${key}` : `[${JSON.stringify(key)}]`;
  return root + steps.map(step).join("");
}

/**
 * Writes what JSON lacks as an object with a tag, such as `{"$set": [1, 2]}`.
 * @param {unknown} whole
 * @param {string} root
 * @param {boolean} isExact
 */
function encode(whole, root, isExact) {
  /** @type {(string | number)[]} */
  const steps = [];
  /** @type {object[]} */
  const parents = [];

  /** @param {string} problem @returns {never} */
  function fail(problem) {
    const advice = isExact
      ? " Keep plain data there, or return plain data from inspect(state)."
      : "";
    throw new TypeError(`${pathOf(root, steps)} ${problem}.${advice}`);
  }

  /** @param {any} value @param {string | number | null} step @returns {unknown} */
  function convert(value, step) {
    if (typeof value === "number") {
      if (value ? value - value === 0 : 1 / value === Infinity) return value;
      if (value === 0) return isExact ? { $number: "-0" } : 0;
      return { $number: `${value}` };
    }
    if (typeof value === "string") {
      if (value.isWellFormed()) return value;
      return { $utf16: value.split("").map((unit) => unit.charCodeAt(0)) };
    }
    if (value === null || typeof value === "boolean") return value;
    if (value === undefined) return isExact ? { $undefined: true } : null;
    if (typeof value === "bigint") return { $bigint: `${value}` };

    if (step !== null) steps.push(step);
    if (typeof value !== "object") fail(`is a ${typeof value}, which has no JSON form`);
    if (parents.includes(value)) fail("refers back to an object that contains it");
    if (parents.push(value) > DEEPEST) fail(`is nested more than ${DEEPEST} levels deep`);
    const converted = convertObject(value);
    parents.pop();
    if (step !== null) steps.pop();
    return converted;
  }

  /** @param {ArrayLike<unknown>} items */
  function convertItems(items) {
    const converted = [];
    for (let index = 0; index < items.length; index++)
      converted[index] = convert(items[index], index);
    return converted;
  }

  /** @param {any} object */
  function convertFields(object) {
    /** @type {Record<string, unknown>} */
    const converted = Object.create(null);
    for (const key of keys(object)) {
      if (!isExact && object[key] === undefined) continue;
      converted[isExact && key[0] === "$" ? `$${key}` : key] = convert(object[key], key);
    }
    return converted;
  }

  /** @param {any} object @returns {unknown} */
  function convertObject(object) {
    const prototype = getPrototypeOf(object);
    if (isArray(object)) return convertItems(object);
    if (object instanceof Date) return { $date: convert(object.getTime(), null) };
    if (typeof object.toJSON === "function") return convert(object.toJSON(), null);
    if (prototype === PLAIN || prototype === null) return convertFields(object);

    const declared = classes.get(prototype);
    if (declared?.hasPrivateFields) fail(`is a ${declared.name}, whose private fields are hidden`);
    if (object instanceof Map) return { $map: convertItems([...object]), ...convertFields(object) };
    if (object instanceof Set) return { $set: convertItems([...object]), ...convertFields(object) };
    if (object instanceof RegExp)
      return { $regexp: [object.source, object.flags, object.lastIndex] };
    if (object instanceof ArrayBuffer) return { $ArrayBuffer: [...new Uint8Array(object)] };
    if (object instanceof DataView) {
      return {
        $DataView: [...new Uint8Array(object.buffer, object.byteOffset, object.byteLength)],
      };
    }
    const kind = PLAIN.toString.call(object).slice("[object ".length, -1);
    if (ArrayBuffer.isView(object))
      return { [`$${kind}`]: convertItems(/** @type {any} */ (object)) };

    const fields = convertFields(object);
    const isOpaque = kind !== "Object" || (!declared && keys(object).length === 0);
    if (isOpaque) fail(`is an object (${kind}) whose contents cannot be read`);
    return isExact && declared ? { $class: declared.name, ...fields } : fields;
  }

  return JSON.stringify(convert(whole, null));
}
