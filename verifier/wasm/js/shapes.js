// The JSON that crosses into JavaScript. What a game defines for itself is `any`.

/**
 * A file's content: `.rpl`, `.jsonl` or a game's own notation.
 * @typedef {Uint8Array | ArrayBuffer | string} Input
 */

/**
 * A player's index, or the referee.
 * @typedef {number | "referee"} Actor
 */

/**
 * The `by` and `command` of an event.
 * @typedef {{by: Actor, command: any}} Move
 */

/**
 * @typedef {"verified" | "stated" | "tampered" | "illegal_setup" | "illegal_command" | "diverged"
 *   | "false_claim" | "incomplete" | "unauthorized" | "unsupported" | "malformed"
 *   | "engine_fault"} Verdict
 */

/**
 * A line of `reprise verify --json`, without its `source`.
 * @typedef {object} Report
 * @property {number} index Which log of the file, from 0.
 * @property {string | null} run
 * @property {string | null} ruleset
 * @property {number | null} rules_version
 * @property {string[]} players
 * @property {any} setup
 * @property {Verdict} verdict
 * @property {"replayed"} assurance Only a service can prove more.
 * @property {string[]} unproved It has `outcome` for a `stated` record, which anyone can write.
 * @property {number | null} events
 * @property {string | null} head
 * @property {any} outcome What the rules reach, and never the claim.
 * @property {number[] | null} scores
 * @property {number | null} at The event at fault, from 1.
 * @property {string | null} code
 * @property {string | null} message
 * @property {string[]} fields
 * @property {string | null} challenge
 * @property {Record<string, string>} labels
 */

/**
 * The answer of `reprise state --json`.
 * @typedef {object} State
 * @property {number} at
 * @property {number | null} effect
 * @property {any} happened
 * @property {string | null} hash
 * @property {any} state
 * @property {Move[]} legal
 * @property {number | null} diverged_at
 */

/**
 * A line of `reprise rules --json`.
 * @typedef {object} Ruleset
 * @property {string} ruleset
 * @property {number} rules_version
 * @property {string} content
 * @property {{min: number, max: number}} players
 * @property {string} summary
 */

/**
 * The first line of a text log, such as a ticket's `header`.
 * @typedef {object} Header
 * @property {string} ruleset
 * @property {string[]} players
 * @property {any} [setup]
 * @property {string} [seed] 64 hex digits. By default, random ones.
 * @property {number} [rules_version] By default, the latest.
 * @property {string} [content]
 * @property {number} [reprise]
 * @property {"ticketed" | "refereed"} [custody]
 * @property {string} [challenge]
 * @property {string} [nonce]
 * @property {Record<string, string>} [labels]
 */

/**
 * @typedef {object} Status
 * @property {number} events
 * @property {Actor[]} actors Who may act now.
 * @property {boolean} ended
 * @property {any} outcome
 * @property {number[] | null} scores
 */

export {};
