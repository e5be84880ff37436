// A log with its hash chain, in both forms, as `docs/format.md` defines it.

import { blake3 } from "@noble/hashes/blake3";
import { bytesToHex, concatBytes, hexToBytes, utf8ToBytes } from "@noble/hashes/utils";
import { canonical, utf8Length } from "../runtime/json.js";
import { RepriseError } from "./error.js";
import { CUSTODIES } from "./header.js";

/** @import { Actor, Header } from "../client.js" */
/** @typedef {{by: Actor, command: string, state: string}} Event The command is canonical JSON. */

const MAGIC_AND_FORMAT = Uint8Array.of(0x89, 0x52, 0x50, 0x4c, 0x0d, 0x0a, 0x1a, 0x0a, 1);
const TAG = { header: 1, event: 2, seal: 3 };
const MOST_EVENTS = 10_000;
/** The limit of a log, less room for the largest seal. The text form is always the longer one. */
const MOST_BYTES = 8 * 1024 * 1024 - 65 * 1024;

/** @param {number} number */
function varint(number) {
  const bytes = [];
  for (; number >= 0x80; number >>>= 7) bytes.push((number & 0x7f) | 0x80);
  return Uint8Array.of(...bytes, number);
}

/** @param {Uint8Array} bytes */
const sized = (bytes) => concatBytes(varint(bytes.length), bytes);
/** @param {string} text */
const string = (text) => sized(utf8ToBytes(text));
/** @param {Uint8Array[]} items */
const list = (items) => concatBytes(varint(items.length), ...items);
/** @param {number} tag @param {Uint8Array} body */
const record = (tag, body) => concatBytes(varint(tag), sized(body));

/** @param {string | undefined} value @param {(value: string) => Uint8Array} encode */
function option(value, encode) {
  return value === undefined ? varint(0) : concatBytes(varint(1), encode(value));
}

/** @param {Header} header */
function headerBody(header) {
  const inUtf8 = (/** @type {string} */ key) => bytesToHex(utf8ToBytes(key));
  const labels = Object.entries(header.labels ?? {});
  labels.sort(([a], [b]) => (inUtf8(a) < inUtf8(b) ? -1 : 1));
  return concatBytes(
    varint(header.reprise),
    string(header.ruleset),
    varint(header.rules_version),
    hexToBytes(header.content),
    hexToBytes(header.seed),
    list(header.players.map(string)),
    string(canonical(header.setup, "setup")),
    option(header.custody, (custody) => varint(CUSTODIES.indexOf(custody))),
    option(header.challenge, string),
    option(header.nonce, string),
    list(labels.map(([key, value]) => concatBytes(string(key), string(value)))),
  );
}

/** @param {Event} event */
function eventBody({ by, command, state }) {
  const actor = by === "referee" ? Uint8Array.of(1) : Uint8Array.of(0, by);
  return concatBytes(actor, string(command), hexToBytes(state));
}

/** @param {Event} event */
function eventLine({ by, command, state }) {
  return `{"by":${JSON.stringify(by)},"command":${command},"state":"${state}"}\n`;
}

export class Log {
  /** @type {Event[]} */
  events = [];
  /** @type {Map<Actor, number>} */
  #eventsBy = new Map();
  #textBytes;
  #stateKey;
  #head;

  /** @param {Header} header */
  constructor(header) {
    this.header = header;
    this.seed = hexToBytes(header.seed);
    this.#stateKey = blake3(this.seed, { context: "reprise 1 state key" });
    this.#head = blake3(headerBody(header), { context: "reprise 1 run id" });
    this.#textBytes = utf8Length(JSON.stringify(header)) + 1;
    this.id = bytesToHex(this.#head);
  }

  get head() {
    return bytesToHex(this.#head);
  }

  /** @param {string} state */
  hashState(state) {
    return bytesToHex(blake3(utf8ToBytes(state), { key: this.#stateKey }));
  }

  /** Throws if the log cannot take this command. @param {Actor} by @param {string} command */
  checkRoom(by, command) {
    const { custody, players } = this.header;
    // A service keeps the last event for a forfeit, and shares out the others.
    const most = custody ? MOST_EVENTS - 1 : MOST_EVENTS;
    const share = custody && by !== "referee" ? Math.floor(most / players.length) : most;
    if (this.events.length >= most || (this.#eventsBy.get(by) ?? 0) >= share) {
      throw new RepriseError("event_limit", `the log has no room for more than ${share} commands`);
    }
    if (this.#textBytes + utf8Length(eventLine({ by, command, state: this.id })) > MOST_BYTES) {
      throw new RepriseError("limit", "the log would be over 8 MiB");
    }
  }

  /** @param {Event} event */
  append(event) {
    const link = concatBytes(utf8ToBytes("reprise/link"), eventBody(event));
    this.#head = blake3(link, { key: this.#head });
    this.#textBytes += utf8Length(eventLine(event));
    this.#eventsBy.set(event.by, (this.#eventsBy.get(event.by) ?? 0) + 1);
    this.events.push(event);
  }

  /** @param {string | null} claim Canonical JSON, or `null` for a log without a seal. */
  toJsonl(claim) {
    return this.lines(claim, 0).join("");
  }

  /**
   * The text form's lines, each with its line break.
   * @param {string | null} claim
   * @param {number} first How many lines to leave out.
   */
  lines(claim, first) {
    const count = this.events.length;
    const header = first === 0 ? [`${JSON.stringify(this.header)}\n`] : [];
    const events = this.events.slice(Math.max(first - 1, 0)).map(eventLine);
    const seal = `{"claim":${claim},"events":${count},"head":"${this.head}"}\n`;
    return [...header, ...events, ...(claim !== null && first <= count + 1 ? [seal] : [])];
  }

  /** @param {string | null} claim Canonical JSON, or `null` for a log without a seal. */
  toRpl(claim) {
    const records = this.events.map((event) => record(TAG.event, eventBody(event)));
    if (claim !== null) {
      records.push(
        record(TAG.seal, concatBytes(varint(records.length), this.#head, string(claim))),
      );
    }
    return concatBytes(MAGIC_AND_FORMAT, record(TAG.header, headerBody(this.header)), ...records);
  }
}
