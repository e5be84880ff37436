// Fetches a refereed run from the service, and sends commands to it. Each function returns a new
// `Live` only once all its requests have succeeded, so a failed call can simply be repeated.

import { call } from "reprise/service/api.js";
import { ReplayStates } from "reprise/states.js";

/** @import { Replay, DecodedEvent } from "reprise/states.js" */
/**
 * @typedef {object} Live
 * @property {string} run
 * @property {string} token
 * @property {any} content
 * @property {string} head
 * @property {any[]} legal The commands that the service would take
 * @property {DecodedEvent} event The latest event
 * @property {DecodedEvent | undefined} before
 * @property {ReplayStates} states The most recently fetched events, with the frames of any battle
 * @property {any} summary The answer of `GET /v1/runs/{id}`
 */

/**
 * Fetches the current state of a run.
 * @param {{ run: string, token: string }} seat
 * @returns {Promise<Live>}
 */
export async function join({ run, token }) {
  const [turn, rules] = await Promise.all([
    call(token, `v1/runs/${run}/state?as=0`),
    // This can fail, because an open run may use rules that the service no longer offers for new
    // runs.
    call(token, "v1/rules/autobattler").catch(() => undefined),
  ]);
  // Only a replay from event 0 includes the run's content, but it is large, because it has every
  // battle. So it is fetched only if the run's content differs from that of the current rules.
  let replay = await replayFrom(run, token, Math.max(turn.at - 1, 0));
  if (!replay.catalogue && replay.content !== rules?.content) {
    replay = await replayFrom(run, token, 0);
  }
  return toLive({ run, token, content: replay.catalogue ?? rules.catalogue }, turn, replay);
}

/**
 * Sends a command. This is idempotent: the same command at the same head gets the same answer.
 * @param {Live} live
 * @param {any} command
 */
export async function sendCommand(live, command) {
  const { run, token, head } = live;
  const turn = await call(token, `v1/runs/${run}/events`, { head, command });
  return toLive(live, turn, await replayFrom(run, token, live.event.at + 1), live.event);
}

/**
 * @param {string} run
 * @param {string} token
 * @param {number} from
 * @returns {Promise<Replay>}
 */
function replayFrom(run, token, from) {
  return call(token, `v1/runs/${run}/replay?as=0&from=${from}`);
}

/**
 * @param {Pick<Live, "run" | "token" | "content">} seat
 * @param {any} turn
 * @param {Replay} replay
 * @param {DecodedEvent} [earlier] The event before the replay's first
 * @returns {Promise<Live>}
 */
async function toLive({ run, token, content }, turn, replay, earlier) {
  // Another tab may have played further. Those events are left out here, and the next command finds
  // them when it is refused with `stale_head`.
  const states = new ReplayStates({
    ...replay,
    catalogue: content,
    events: replay.events.filter(({ at }) => at <= turn.at),
  });
  const event = /** @type {DecodedEvent} */ (states.event(turn.at));
  const legal = turn.legal.map((/** @type {any} */ it) => it.command);
  const before = states.event(turn.at - 1) ?? earlier;
  const summary = await call(token, `v1/runs/${run}`);
  return { run, token, content, head: turn.head, legal, event, before, states, summary };
}

/**
 * An ended run's receipt, and its player's place on the ladder.
 * @param {Live} live
 * @returns {Promise<{ receipt: string | undefined, ladder: any }>}
 */
export async function fetchResult({ run, token, summary }) {
  const [signed, { ladders }] = await Promise.all([
    summary.status === "voided" ? undefined : call(token, `v1/runs/${run}/receipt`),
    call(token, `v1/players/${encodeURIComponent(summary.players[0])}`),
  ]);
  const isOwn = (/** @type {any} */ it) =>
    it.ruleset === summary.ruleset && it.custody === "refereed";
  return { receipt: signed?.receipt, ladder: ladders.find(isOwn) };
}
