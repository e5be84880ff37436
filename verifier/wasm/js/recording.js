import { RepriseError } from "./error.js";

/** @import { Engine } from "./engine.js" */
/** @import { Actor, Header, Move, Status } from "./shapes.js" */

let recordings = 0;

/**
 * A run that is being played. Its header and moves are kept here, outside the module, so it outlives
 * any panic, and there is nothing to free.
 */
export class Recording {
  #engine;
  #kept;

  /**
   * @param {Engine} engine
   * @param {Header} header
   */
  constructor(engine, header) {
    if (typeof header?.ruleset !== "string") {
      throw new RepriseError("bad_argument", "a header is an object with `ruleset` and `players`");
    }
    const id = ++recordings;
    /** @type {Move[]} */
    const moves = [];
    const seed = header.seed ?? (header.custody ? undefined : randomSeed());
    const opened = engine.open({ id, header: { ...header, seed }, moves });
    this.#engine = engine;
    this.#kept = { id, header: structuredClone(opened.header), moves };
    /**
     * The run id.
     * @type {string}
     * @readonly
     */
    this.id = opened.run;
    /**
     * The header, with its seed, version and content filled in.
     * @type {Header}
     * @readonly
     */
    this.header = opened.header;
  }

  /** @param {object} ask */
  #ask(ask) {
    this.#engine.open(this.#kept);
    return this.#engine.call({ ask: { id: this.#kept.id, ask } });
  }

  /**
   * Plays a move and records it. A refusal or a panic throws, and changes nothing.
   * @param {Move} move
   */
  play(move) {
    if (move?.by === undefined || move.command === undefined) {
      throw new RepriseError("bad_argument", "a move is an object with `by` and `command`");
    }
    const copy = JSON.parse(JSON.stringify({ by: move.by, command: move.command }));
    this.#ask({ play: copy });
    this.#kept.moves.push(copy);
  }

  /** @returns {Status} */
  status() {
    return this.#ask({ status: {} }).value;
  }

  /**
   * The moves that may follow: everyone's, or one actor's.
   * @param {Actor} [by]
   * @returns {Move[]}
   */
  legal(by) {
    return this.#ask({ legal: { by } }).value;
  }

  /**
   * What a player may see.
   * @param {number} player
   * @returns {any}
   */
  view(player) {
    return this.#ask({ view: { player } }).value;
  }

  /**
   * What the game's bot would play for this player, or for the first who may act.
   * @param {number} [player]
   * @returns {Move | null}
   */
  bot(player) {
    return this.#ask({ bot: { player } }).value;
  }

  /** The log so far in the binary form, sealed if the run has ended. */
  toRpl() {
    return this.#ask({ binary: {} }).bytes;
  }

  /** The same in the text form. */
  toJsonl() {
    return new TextDecoder().decode(this.#ask({ text: {} }).bytes);
  }
}

function randomSeed() {
  const bytes = crypto.getRandomValues(new Uint8Array(32));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
