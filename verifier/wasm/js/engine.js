// One instance of a module, replaced whenever it traps. `src/abi.rs` is the other side.

import { RepriseError, Trap } from "./error.js";

/** `src/session.rs` has the same number. */
export const PROTOCOL = 1;
/** How many recordings an instance holds. Another is played again from its moves when it is used. */
const OPEN_RECORDINGS = 1024;
const NEWLINE = 10;

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => number} reprise_buffer
 * @property {() => number} reprise_length
 * @property {() => void} reprise_call
 *
 * @typedef {object} Instance
 * @property {Exports} exports
 * @property {Set<number>} open Its recordings, from the least recently used.
 * @property {object} [file] Stands for the file that it has split.
 *
 * @typedef {{value: any, bytes: Uint8Array<ArrayBuffer>}} Answer
 */

const encoder = new TextEncoder();
const decoder = new TextDecoder();

export class Engine {
  #module;
  /** @type {Instance | undefined} */
  #current;

  /** @param {WebAssembly.Module} module */
  constructor(module) {
    this.#module = module;
  }

  get #instance() {
    return (this.#current ??= {
      exports: /** @type {Exports} */ (new WebAssembly.Instance(this.#module).exports),
      open: new Set(),
    });
  }

  /**
   * Sends one JSON request to the module, and returns its answer.
   * @param {object} request
   * @param {Uint8Array[]} [parts] Bytes to send after the request, such as a log.
   * @returns {Answer}
   */
  call(request, parts = []) {
    const input = [encoder.encode(`${JSON.stringify(request)}\n`), ...parts];
    const { exports } = this.#instance;
    try {
      write(exports, input);
    } catch {
      this.#current = undefined;
      throw new RepriseError("limit", "the input does not fit in the module's memory");
    }
    try {
      exports.reprise_call();
    } catch (cause) {
      this.#current = undefined;
      throw new Trap(lastWords(exports) ?? { message: `the rules trapped: ${cause}`, at: null });
    }
    const { line, bytes } = read(exports);
    if (line.error) throw new RepriseError(line.error.code, line.error.message);
    return { value: line.value, bytes };
  }

  /**
   * Cuts a file into logs. `call` asks about them, in whichever instance is alive by then.
   *
   * @param {Uint8Array} bytes
   * @returns {{count: number, call: (request: object) => Answer}}
   */
  split(bytes) {
    const file = {};
    const split = () => {
      const count = this.call({ split: {} }, [bytes]).value;
      this.#instance.file = file;
      return count;
    };
    const call = (/** @type {object} */ request) => {
      if (this.#instance.file !== file) split();
      return this.call(request);
    };
    return { count: split(), call };
  }

  /**
   * Makes sure that the instance holds a recording.
   *
   * @param {{id: number, header: object, moves: object[]}} recording
   * @returns {any} Its `run` and `header`, if it had to be opened.
   */
  open(recording) {
    const { open } = this.#instance;
    const opened = open.delete(recording.id) ? undefined : this.call({ open: recording }).value;
    open.add(recording.id);
    if (open.size > OPEN_RECORDINGS) {
      const [id] = open;
      open.delete(id);
      this.call({ close: { id } });
    }
    return opened;
  }
}

/**
 * @param {Exports} exports
 * @param {number} length
 */
function buffer(exports, length) {
  // Addresses past 2 GiB arrive as negative numbers.
  const address = exports.reprise_buffer(length) >>> 0;
  return new Uint8Array(exports.memory.buffer, address, length);
}

/**
 * @param {Exports} exports
 * @param {Uint8Array[]} parts
 */
function write(exports, parts) {
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  const target = buffer(exports, length);
  let at = 0;
  for (const part of parts) {
    target.set(part, at);
    at += part.length;
  }
}

/** @param {Exports} exports */
function read(exports) {
  const all = buffer(exports, exports.reprise_length());
  const end = all.indexOf(NEWLINE);
  return { line: JSON.parse(decoder.decode(all.subarray(0, end))), bytes: all.slice(end + 1) };
}

/**
 * What a panic left in the buffer. An instance that ran out of stack or memory leaves nothing.
 *
 * @param {Exports} exports
 */
function lastWords(exports) {
  try {
    return read(exports).line;
  } catch {
    return undefined;
  }
}
