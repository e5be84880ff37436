// A refereed run, as the service last described it. Nothing here changes until every answer that
// belongs together has come, so whatever fails can be asked for again.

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
 * @property {DecodedEvent} event The last one
 * @property {DecodedEvent | undefined} before
 * @property {ReplayStates} states The events that came last, with the frames of any battle
 * @property {any} summary The answer of `GET /v1/runs/{id}`
 */

/**
 * Finds a run wherever it stands.
 * @param {{ run: string, token: string }} seat
 * @returns {Promise<Live>}
 */
export async function join({ run, token }) {
  const [turn, rules] = await Promise.all([
    call(token, `v1/runs/${run}/state?as=0`),
    // A run may be on rules that new runs no longer take.
    call(token, "v1/rules/autobattler").catch(() => undefined),
  ]);
  // Only a replay from the start has the run's own content, and that has every battle too.
  let replay = await replayFrom(run, token, Math.max(turn.at - 1, 0));
  if (!replay.catalogue && replay.content !== rules?.content) {
    replay = await replayFrom(run, token, 0);
  }
  return toLive({ run, token, content: replay.catalogue ?? rules.catalogue }, turn, replay);
}

/**
 * Gives a command. The service answers the same command at the same head alike, however often.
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
  // Another tab may have played on since. Its events are left for the next stale head to find.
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
