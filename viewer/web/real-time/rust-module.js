// Plays a Rust module's core WebAssembly, through the canonical ABI of the component model. The
// arguments are those of `game.wit`, flattened. A call returns the address of its result.
//
// A game of the Rust SDK derives its random numbers from the seed, and reports nothing unless it is
// observed. So the only function of the host that it calls here is `fail`.

/** @import { Run } from "./parked-runs.js" */

const RULES = "reprise:game/rules@1.0.0#";
const CUSTODIES = ["ticketed", "refereed"];
/** The cases of a variant are numbered in order. */
const NONE = 0;
const SOME = 1;
const PLAYER = 0;
const OK = 0;
const NOT_OBSERVED = 0;
/** Where the `message` lies in a `result<status, refusal>`: after the case and the `code`. */
const MESSAGE_OFFSET = 12;

export class RustModule {
  /** @type {any} */
  #exports;
  #header;
  /** The module has no call that frees a run, so the numbers of closed runs are used again. */
  #freeNumbers = /** @type {number[]} */ ([]);
  #numberCount = 0;

  /**
   * @param {string} wasm In base64
   * @param {any} header The first line of the text log
   */
  constructor(wasm, header) {
    this.#header = header;
    const module = new WebAssembly.Module(Uint8Array.from(atob(wasm), (it) => it.charCodeAt(0)));
    /** @type {Record<string, Record<string, Function>>} */
    const imports = {};
    for (const { module: from, name } of WebAssembly.Module.imports(module)) {
      imports[from] ??= {};
      imports[from][name] = (/** @type {number} */ address, /** @type {number} */ length) => {
        throw new Error(name === "fail" ? this.#text(address, length) : `the rules call ${name}`);
      };
    }
    this.#exports = new WebAssembly.Instance(module, imports).exports;
  }

  /** @returns {Run} */
  open() {
    const number = this.#freeNumbers.pop() ?? this.#numberCount++;
    const { setup, players, seed, custody } = this.#header;
    const seedBytes = Uint8Array.from(seed.match(/../g), (pair) => parseInt(String(pair), 16));
    this.#play("start", [
      number,
      ...this.#storeText(JSON.stringify(setup)),
      players.length,
      ...this.#store(seedBytes),
      ...(custody ? [SOME, CUSTODIES.indexOf(custody)] : [NONE, 0]),
      NOT_OBSERVED,
    ]);
    let played = 0;
    const play = (/** @type {string} */ command) => {
      const seat = played++ % players.length;
      this.#play("apply", [number, PLAYER, seat, ...this.#storeText(command), NOT_OBSERVED]);
    };
    return {
      play,
      watch: (command, seat) => {
        const views = this.#query(number, "tick_views", { command: JSON.parse(command), seat });
        play(command);
        return views;
      },
      view: (seat) => this.#query(number, "view", seat),
      close: () => void this.#freeNumbers.push(number),
    };
  }

  /**
   * @param {"start" | "apply"} name
   * @param {number[]} values
   */
  #play(name, values) {
    this.#call(name, values, (result) => {
      if (this.#memory.getUint8(result) === OK) return;
      throw new Error(this.#textAt(result + MESSAGE_OFFSET));
    });
  }

  /**
   * @param {number} run
   * @param {string} feature
   * @param {unknown} argument
   */
  #query(run, feature, argument) {
    const texts = [feature, JSON.stringify(argument)].flatMap((text) => this.#storeText(text));
    return this.#call("query", [SOME, run, ...texts], (result) => JSON.parse(this.#textAt(result)));
  }

  /**
   * @template T
   * @param {string} name
   * @param {number[]} values
   * @param {(result: number) => T} read It is called before the module frees the result
   */
  #call(name, values, read) {
    const result = this.#exports[RULES + name](...values) >>> 0;
    try {
      return read(result);
    } finally {
      this.#exports[`cabi_post_${RULES}${name}`](result);
    }
  }

  /** The buffer is replaced whenever the memory grows, so no view of it is kept. */
  get #memory() {
    return new DataView(this.#exports.memory.buffer);
  }

  /**
   * Copies bytes into the module, which then owns them, and gives their address and length.
   * @param {Uint8Array} bytes
   */
  #store(bytes) {
    const address = this.#exports.cabi_realloc(0, 0, 1, bytes.length) >>> 0;
    new Uint8Array(this.#memory.buffer).set(bytes, address);
    return [address, bytes.length];
  }

  /** @param {string} text */
  #storeText(text) {
    return this.#store(new TextEncoder().encode(text));
  }

  /** @param {number} place Where a string's address and length are stored */
  #textAt(place) {
    return this.#text(this.#memory.getUint32(place, true), this.#memory.getUint32(place + 4, true));
  }

  /**
   * @param {number} address
   * @param {number} length
   */
  #text(address, length) {
    return new TextDecoder().decode(new Uint8Array(this.#memory.buffer, address >>> 0, length));
  }
}
