// A real-time game's inputs: how they are declared, and how a stretch of them is written as a command.

import { Refusal, quote } from "./control.js";

/**
 * @typedef {boolean | number} Value
 * @typedef {Record<string, Value>} Input One seat's input for one tick.
 *
 * @typedef {object} Declared A button or an axis.
 * @property {string} name
 * @property {readonly [number, number] | null} range It is `null` for a button.
 * @property {Value} rest Its value while the player leaves it alone.
 *
 * @typedef {object} Stretch A command, decoded.
 * @property {number} ticks
 * @property {boolean} mayEndEarly
 * @property {Value[][][]} values By seat, then by declared input, then by tick.
 */

const { isArray } = Array;
const { isInteger } = Number;

/** @param {unknown} value @returns {value is Record<string, any>} */
const isRecord = (value) => typeof value === "object" && value !== null && !isArray(value);

/**
 * Reads the game's `inputs`, and throws if they have the wrong shape.
 * @param {unknown} inputs
 * @returns {Declared[]}
 */
export function declare(inputs) {
  if (!isRecord(inputs) || Object.keys(inputs).length === 0) {
    const example = '{left: "button", x: [0, 799]}';
    throw new TypeError(`the game's inputs must be like ${example}, not ${quote(inputs)}`);
  }
  return Object.entries(inputs).map(([name, kind]) => {
    if (!/^[A-Za-z]\w{0,31}$/.test(name) || name in Object.prototype) {
      const rule = "1 to 32 letters, digits or _, begin with a letter, and be no method of Object";
      throw new TypeError(`an input's name must have ${rule}, unlike ${quote(name)}`);
    }
    if (kind === "button") return { name, range: null, rest: false };
    const [least, most] = isArray(kind) && kind.length === 2 ? kind : [];
    if (![least, most].every((end) => isInteger(end) && end === (end | 0)) || least >= most) {
      const rule = '"button", or a range of 32-bit whole numbers such as [0, 799]';
      throw new TypeError(`the input ${name} must be ${rule}, not ${quote(kind)}`);
    }
    return { name, range: [least, most], rest: nearest(0, [least, most]) };
  });
}

/** It is never -0, which a log cannot hold. @param {number} value @param {readonly number[]} range */
function nearest(value, range) {
  return Math.min(Math.max(Math.round(value), range[0]), range[1]) | 0;
}

/**
 * What a device or a bot gave, as the log will have it. What is left out rests, and an axis is
 * rounded and kept within its range.
 * @param {Declared[]} declared
 * @param {unknown} given
 * @returns {Input}
 */
export function complete(declared, given) {
  given ??= {};
  if (!isRecord(given))
    throw new TypeError(`a seat's input must be an object, not ${quote(given)}`);
  /** @type {Input} */
  const input = {};
  for (const { name, range, rest } of declared) {
    const value = given[name] ?? rest;
    if (typeof value !== typeof rest || Number.isNaN(value)) {
      const rule = range ? "a number" : "true or false";
      throw new TypeError(`the input ${name} must be ${rule}, not ${quote(value)}`);
    }
    input[name] = range ? nearest(value, range) : value;
  }
  for (const name of Object.keys(given)) {
    if (!Object.hasOwn(input, name)) throw new TypeError(`the game has no input ${quote(name)}`);
  }
  return input;
}

/**
 * @param {Declared[]} declared
 * @param {() => number} fraction
 * @returns {Input}
 */
export function randomInput(declared, fraction) {
  const pick = (/** @type {Declared} */ { range }) =>
    range ? range[0] + Math.floor(fraction() * (range[1] - range[0] + 1)) : fraction() < 0.5;
  return Object.fromEntries(declared.map((input) => [input.name, pick(input)]));
}

/**
 * The command for some ticks.
 * @param {Declared[]} declared
 * @param {Input[][]} ticks Complete inputs, by tick and then by seat.
 */
export function encodeStretch(declared, ticks) {
  const inputs = ticks[0].map((_, seat) => {
    /** @type {Record<string, Value[]>} */
    const encoded = {};
    for (const { name, range, rest } of declared) {
      let value = range ? ticks[0][seat][name] : rest;
      let since = 0;
      const runs = range ? [value] : [];
      for (let index = 0; index < ticks.length; index++) {
        if (ticks[index][seat][name] === value) continue;
        value = ticks[index][seat][name];
        runs.push(index - since);
        if (range) runs.push(value);
        since = index;
      }
      if (since > 0 || value !== rest) encoded[name] = runs;
    }
    return encoded;
  });
  return { inputs, ticks: ticks.length };
}

/**
 * Decodes a command, and refuses any but the one way to write its inputs.
 * @param {Declared[]} declared
 * @param {unknown} command
 * @param {{players: number, firstTick: number, fullLength: number}} place
 * @returns {Stretch}
 */
export function decodeStretch(declared, command, { players, firstTick, fullLength }) {
  /** @param {string} problem @returns {never} */
  function refuse(problem) {
    throw new Refusal("bad_inputs", `the stretch from tick ${firstTick} ${problem}`);
  }
  if (!isRecord(command)) refuse(`must be an object with inputs and ticks, not ${quote(command)}`);
  const { inputs, ticks, to_end: toEnd, ...others } = command;
  for (const key of Object.keys(others)) refuse(`has the unknown key ${quote(key)}`);
  if (!isInteger(ticks) || ticks < 1 || ticks > fullLength) {
    refuse(`must have 1 to ${fullLength} ticks, not ${quote(ticks)}`);
  }
  if (toEnd !== undefined && (toEnd !== true || ticks !== fullLength)) {
    refuse(`may have to_end only as true, and with ${fullLength} ticks`);
  }
  if (!isArray(inputs) || inputs.length !== players || !inputs.every(isRecord)) {
    refuse(`must have an object of inputs for each of the ${players} seats`);
  }
  const values = inputs.map((encoded, seat) => {
    for (const name of Object.keys(encoded)) {
      if (declared.some((input) => input.name === name)) continue;
      refuse(`gives seat ${seat} the unknown input ${quote(name)}`);
    }
    return declared.map((input) =>
      decodeRuns(input, encoded[input.name], ticks, (index, problem) => {
        const place = `tick ${firstTick + index}, input ${input.name} of seat ${seat}`;
        throw new Refusal("bad_inputs", `${place}: ${problem}`);
      }),
    );
  });
  return { ticks, mayEndEarly: toEnd === true, values };
}

/**
 * One input's value at each tick of a stretch.
 * @param {Declared} input
 * @param {unknown} runs
 * @param {number} ticks
 * @param {(index: number, problem: string) => never} refuse
 * @returns {Value[]}
 */
function decodeRuns({ range, rest }, runs, ticks, refuse) {
  const values = new Array(ticks).fill(rest);
  if (runs === undefined) return values;
  if (!isArray(runs)) refuse(0, `it must be an array, not ${quote(runs)}`);
  if (runs.length === 0 || (runs.length === 1 && runs[0] === rest)) {
    refuse(0, "an input that rests throughout must be left out");
  }
  if (range && runs.length % 2 === 0) refuse(0, "an axis must end with a value");

  /** @type {any} */
  let value = range ? undefined : true;
  for (let next = 0, start = 0; start < ticks;) {
    if (range) {
      if (runs[next] === value) refuse(start, `two runs in a row have the value ${value}`);
      value = runs[next++];
      if (!isInteger(value) || value < range[0] || value > range[1]) {
        refuse(start, `${quote(value)} is not a whole number from ${range[0]} to ${range[1]}`);
      }
    } else {
      value = !value;
    }
    let end = ticks;
    if (next < runs.length) {
      const shortest = next === 0 ? 0 : 1;
      const length = runs[next++];
      if (!isInteger(length) || length < shortest || start + length >= ticks) {
        refuse(start, `${quote(length)} is not the length of a run that ends inside the stretch`);
      }
      end = start + length;
    }
    values.fill(value, start, end);
    start = end;
  }
  return values;
}

/**
 * Every seat's input at one tick of a stretch, as new objects, so that the rules may keep them.
 * This runs for every tick, inside an interpreter.
 * @param {Declared[]} declared
 * @param {Stretch} stretch
 * @param {number} index
 * @returns {Input[]}
 */
export function inputsAt(declared, { values }, index) {
  const inputs = [];
  for (let seat = 0; seat < values.length; seat++) {
    const byInput = values[seat];
    /** @type {Input} */
    const input = {};
    for (let at = 0; at < byInput.length; at++) input[declared[at].name] = byInput[at][index];
    inputs[seat] = input;
  }
  return inputs;
}
