// The service's routes as methods.

import { bytes, headerValue, randomHex } from "./encoding.js";
import { InvalidReceipt } from "./errors.js";
import { verifyReceipt } from "./receipts.js";
import { Transport } from "./transport.js";
import { atLeast, checkReport } from "./verdicts.js";

/** @import * as schema from "./schema.js" */
/** @import { Bytes } from "./encoding.js" */
/** @import { Claims, Expected, PublicKeys } from "./receipts.js" */
/** @import { CallOptions, Options } from "./transport.js" */

/**
 * @template {keyof schema.operations} Operation
 * @typedef {NonNullable<schema.operations[Operation]["parameters"]["query"]>} Query
 */

/**
 * Calls one service with one token: a key, a pass or a player's token. Every method can throw
 * `RequestRefused` and `Unavailable`.
 */
export class Client {
  #url;
  #token;
  #options;
  #transport;

  /** @param {string | URL} url @param {string} [token] @param {Options} [options] */
  constructor(url, token, options = {}) {
    this.#url = url;
    this.#token = token;
    this.#options = options;
    this.#transport = new Transport(url, token, options);
  }

  /**
   * A client that sends another token.
   * @param {string} token
   */
  withToken(token) {
    return new Client(this.#url, headerValue("a token", token), this.#options);
  }

  /**
   * A client with other options, such as a `signal` for one call.
   * @param {Options} options
   */
  withOptions(options) {
    return new Client(this.#url, this.#token, { ...this.#options, ...options });
  }

  // Tickets and submissions

  /**
   * Opens a ticket, a refereed run or an attempt at a challenge. Calls with the same
   * `idempotencyKey` open one run. By default each call has a random key.
   * @param {schema.Open} terms
   * @param {{ idempotencyKey?: string }} [options]
   * @returns {Promise<schema.Opened>}
   */
  async openRun(terms, { idempotencyKey = randomHex(16) } = {}) {
    const headers = { "Idempotency-Key": headerValue("an idempotency key", idempotencyKey) };
    return this.call("POST", ["v1", "runs"], { body: terms, headers, idempotent: true });
  }

  /**
   * Has a log verified and stored, and gives its result and receipt. It throws `LogRejected` or
   * `LogNotJudged` unless the log is verified. A log without a ticket, whose player chose the seed,
   * is rejected unless `require` is "replayed".
   * @param {Bytes} log
   * @param {{ require?: schema.Assurance }} [options]
   * @returns {Promise<schema.Submitted>}
   */
  async submit(log, { require = "ticketed" } = {}) {
    const accepted = atLeast(require);
    const body = bytes("a log", log);
    const report = await this.call("POST", ["v1", "submissions"], { body, idempotent: true });
    checkReport(report, accepted);
    return report;
  }

  /**
   * Has a log judged by the rules alone. It checks no ticket, and stores nothing. It throws
   * `LogRejected` or `LogNotJudged` unless the log is verified.
   * @param {Bytes} log
   * @returns {Promise<schema.Report>}
   */
  async verify(log) {
    const body = bytes("a log", log);
    const report = await this.call("POST", ["v1", "verify"], { body, idempotent: true });
    checkReport(report);
    return report;
  }

  /**
   * Stores the head that a paced ticket has reached.
   * @param {string} run
   * @param {schema.Progress} progress
   * @returns {Promise<schema.StoredProgress>}
   */
  async postProgress(run, progress) {
    return this.call("POST", ["v1", "runs", run, "progress"], { body: progress, idempotent: true });
  }

  // Refereed runs

  /**
   * Plays a `command` after a `head`.
   * @param {string} run
   * @param {schema.Append} event
   * @returns {Promise<schema.Turn>}
   */
  async play(run, event) {
    return this.call("POST", ["v1", "runs", run, "events"], { body: event, idempotent: true });
  }

  /**
   * A seat's view and legal commands, now or after the event `at`.
   * @param {string} run
   * @param {{ at?: number, seat?: number }} [options]
   * @returns {Promise<schema.Turn>}
   */
  async getState(run, { at, seat } = {}) {
    return this.#get(["v1", "runs", run, "state"], { at, as: seat });
  }

  /**
   * The events after the first `after`. It waits up to `wait` seconds for one.
   * @param {string} run
   * @param {{ after: number, wait?: number, seat?: number }} options
   * @returns {Promise<schema.Update>}
   */
  async waitForEvents(run, { after, wait = 25, seat }) {
    const options = {
      query: { after, wait, as: seat },
      idempotent: true,
      waitSeconds: Math.max(wait, 0) || 0,
    };
    return this.#transport.send("GET", ["v1", "runs", run, "events"], options);
  }

  // Results

  /**
   * A run's status and result.
   * @param {string} run
   * @returns {Promise<schema.Described>}
   */
  async getRun(run) {
    return this.#get(["v1", "runs", run]);
  }

  /**
   * A run's log, as text or in the binary form.
   * @param {string} run
   * @param {Query<"get_runs_id_log">} [query]
   * @returns {Promise<Uint8Array>}
   */
  async getLog(run, query = {}) {
    const options = { query, idempotent: true, isJson: false };
    return this.#transport.send("GET", ["v1", "runs", run, "log"], options);
  }

  /**
   * Every run that matches. `limit` is the size of each page that is fetched.
   * @param {Query<"get_runs">} [filters]
   * @returns {AsyncGenerator<schema.Summary, void>}
   */
  runs(filters = {}) {
    return this.#items(["v1", "runs"], filters, "runs");
  }

  /**
   * Every refused log that matches.
   * @param {Query<"get_rejections">} [filters]
   * @returns {AsyncGenerator<schema.Evidence, void>}
   */
  rejections(filters = {}) {
    return this.#items(["v1", "rejections"], filters, "rejections");
  }

  /**
   * A player's ratings and any ban.
   * @param {string} player
   * @returns {Promise<schema.Player>}
   */
  async getPlayer(player) {
    return this.#get(["v1", "players", player]);
  }

  /**
   * One page of a game's ratings.
   * @param {string} ruleset
   * @param {Query<"get_ladders_ruleset">} [query]
   * @returns {Promise<schema.LadderPage>}
   */
  async getLadder(ruleset, query = {}) {
    return this.#get(["v1", "ladders", ruleset], query);
  }

  // Receipts

  /**
   * The receipt of a run that has ended.
   * @param {string} run
   * @returns {Promise<schema.Signed>}
   */
  async getReceipt(run) {
    return this.#get(["v1", "runs", run, "receipt"]);
  }

  /**
   * The JWKS for `verifyReceipt`. It lacks the keys that have been revoked.
   * @returns {Promise<PublicKeys>}
   */
  async getPublicKeys() {
    return this.#get([".well-known", "jwks.json"]);
  }

  /**
   * `verifyReceipt` with the service's present keys. It also refuses an annulled run.
   * @param {string} receipt
   * @param {Expected} expected
   * @returns {Promise<Claims>}
   */
  async checkReceipt(receipt, expected) {
    const claims = await verifyReceipt(receipt, await this.getPublicKeys(), expected);
    const { annulled } = await this.getRun(claims.run).catch((error) => {
      if (error.code !== "no_such_run") throw error;
      throw new InvalidReceipt("not_in_journal", "the service lacks the receipt's run");
    });
    if (annulled) throw new InvalidReceipt("annulled", "the receipt's run has been annulled");
    return claims;
  }

  // Challenges

  /**
   * Makes a challenge or a series. Calls with the same `id` and terms make one.
   * @param {schema.NewChallenge} terms
   * @returns {Promise<schema.ChallengeInfo>}
   */
  async createChallenge(terms) {
    const body = { ...terms, id: terms.id ?? randomHex(8) };
    return this.call("POST", ["v1", "challenges"], { body, idempotent: true });
  }

  /**
   * A challenge, or the newest occurrence of a series.
   * @param {string} challenge
   * @returns {Promise<schema.ChallengeInfo>}
   */
  async getChallenge(challenge) {
    return this.#get(["v1", "challenges", challenge]);
  }

  /**
   * Every challenge that matches, the last made first.
   * @param {Query<"get_challenges">} [filters]
   * @returns {AsyncGenerator<schema.ChallengeInfo, void>}
   */
  challenges(filters = {}) {
    return this.#items(["v1", "challenges"], filters, "challenges");
  }

  /**
   * One page of a challenge's leaderboard.
   * @param {string} challenge
   * @param {Query<"get_challenges_id_leaderboard">} [query]
   * @returns {Promise<schema.Leaderboard>}
   */
  async getLeaderboard(challenge, query = {}) {
    return this.#get(["v1", "challenges", challenge, "leaderboard"], query);
  }

  /**
   * Stops a series. Its newest occurrence goes on until it closes.
   * @param {string} series
   * @param {schema.Reason} [options]
   * @returns {Promise<schema.ChallengeInfo>}
   */
  async stopSeries(series, options = {}) {
    return this.call("DELETE", ["v1", "challenges", series, "repeat"], {
      query: options,
      idempotent: true,
    });
  }

  // Passes and tokens

  /**
   * Whose this client's token is.
   * @returns {Promise<schema.Me>}
   */
  async getMe() {
    return this.#get(["v1", "me"]);
  }

  /**
   * Issues a pass, with which a player opens their own runs.
   * @param {schema.Grant} grant
   * @returns {Promise<schema.Issued>}
   */
  async issuePass(grant) {
    return this.call("POST", ["v1", "passes"], { body: grant });
  }

  /**
   * Ends a pass.
   * @param {string} passId
   * @param {schema.Reason} [options]
   * @returns {Promise<schema.RevokedPass>}
   */
  async revokePass(passId, options = {}) {
    return this.call("DELETE", ["v1", "passes", passId], { query: options, idempotent: true });
  }

  /**
   * Gives a seat a new token, which ends its earlier one.
   * @param {string} run
   * @param {number} seat
   * @param {schema.Reason} [options]
   * @returns {Promise<schema.NewToken>}
   */
  async reissueToken(run, seat, options = {}) {
    return this.call("POST", ["v1", "runs", run, "tokens", seat], { body: options });
  }

  /**
   * Ends a seat's token.
   * @param {string} run
   * @param {number} seat
   * @param {schema.Reason} [options]
   * @returns {Promise<schema.RevokedToken>}
   */
  async revokeToken(run, seat, options = {}) {
    return this.call("DELETE", ["v1", "runs", run, "tokens", seat], {
      query: options,
      idempotent: true,
    });
  }

  // Moderation

  /**
   * Every flag that matches. By default those are the open ones.
   * @param {Query<"get_flags">} [filters]
   * @returns {AsyncGenerator<schema.Flag, void>}
   */
  flags(filters = {}) {
    return this.#items(["v1", "flags"], filters, "flags");
  }

  /**
   * A flag, with its runs.
   * @param {string} flag
   * @returns {Promise<schema.FlagWithRuns>}
   */
  async getFlag(flag) {
    return this.#get(["v1", "flags", flag]);
  }

  /**
   * Closes a flag, as one that shows nothing wrong.
   * @param {string} flag
   * @param {schema.Reason} [options]
   * @returns {Promise<schema.Flag>}
   */
  async dismissFlag(flag, options = {}) {
    return this.call("POST", ["v1", "flags", flag, "dismiss"], { body: options, idempotent: true });
  }

  /**
   * Takes away all that a run has earned or cost.
   * @param {string} run
   * @param {schema.Annul} annulment
   * @returns {Promise<schema.Changes>}
   */
  async annul(run, annulment) {
    return this.call("POST", ["v1", "runs", run, "annul"], { body: annulment, idempotent: true });
  }

  /**
   * Makes an annulled run count again.
   * @param {string} run
   * @param {schema.Reason} [options]
   * @returns {Promise<schema.Changes>}
   */
  async undoAnnul(run, options = {}) {
    return this.call("DELETE", ["v1", "runs", run, "annul"], { query: options, idempotent: true });
  }

  /**
   * Bans a player. Each call replaces the ban, and is an event for webhooks.
   * @param {string} player
   * @param {schema.NewBan} ban
   * @returns {Promise<schema.Banned>}
   */
  async ban(player, ban) {
    return this.call("POST", ["v1", "players", player, "ban"], {
      body: ban,
      idempotent: ban.preview,
    });
  }

  /**
   * Lifts a player's ban.
   * @param {string} player
   * @param {schema.Reason} [options]
   * @returns {Promise<schema.Lifted>}
   */
  async liftBan(player, options = {}) {
    return this.call("DELETE", ["v1", "players", player, "ban"], {
      query: options,
      idempotent: true,
    });
  }

  /**
   * All that the service holds about a player. Each call goes into the audit trail.
   * @param {string} player
   * @param {schema.Reason} [options]
   * @returns {Promise<schema.Export>}
   */
  async exportPlayer(player, options = {}) {
    return this.call("GET", ["v1", "players", player, "export"], { query: options });
  }

  /**
   * Erases a player's name and logs, for good.
   * @param {string} player
   * @param {schema.Reason} [options]
   * @returns {Promise<schema.Erased>}
   */
  async erasePlayer(player, options = {}) {
    return this.call("DELETE", ["v1", "players", player], { query: options });
  }

  /**
   * Ends a game's `season`, and starts the next.
   * @param {string} ruleset
   * @param {schema.EndSeason} ending
   * @returns {Promise<schema.SeasonList>}
   */
  async endSeason(ruleset, ending) {
    return this.call("POST", ["v1", "ladders", ruleset, "seasons"], {
      body: ending,
      idempotent: true,
    });
  }

  /**
   * Every entry of the audit trail that matches.
   * @param {Query<"get_audit">} [filters]
   * @returns {AsyncGenerator<schema.Action, void>}
   */
  audit(filters = {}) {
    return this.#items(["v1", "audit"], filters, "actions");
  }

  // Webhooks

  /**
   * Adds a webhook. Only this answer has its `secret`.
   * @param {schema.NewWebhook} webhook
   * @returns {Promise<schema.CreatedWebhook>}
   */
  async createWebhook(webhook) {
    return this.call("POST", ["v1", "webhooks"], { body: webhook });
  }

  /**
   * All webhooks, with how far each has got.
   * @returns {Promise<schema.Webhooks>}
   */
  async getWebhooks() {
    return this.#get(["v1", "webhooks"]);
  }

  /**
   * Has a webhook go on at once.
   * @param {string} webhook
   * @param {schema.Reason} [options]
   * @returns {Promise<schema.Webhook>}
   */
  async resumeWebhook(webhook, options = {}) {
    return this.call("POST", ["v1", "webhooks", webhook, "resume"], { body: options });
  }

  /**
   * Deletes a webhook.
   * @param {string} webhook
   * @param {schema.Reason} [options]
   * @returns {Promise<schema.Webhook>}
   */
  async deleteWebhook(webhook, options = {}) {
    return this.call("DELETE", ["v1", "webhooks", webhook], { query: options });
  }

  // Any route

  /**
   * Calls a route that answers with JSON.
   * @param {"GET" | "POST" | "DELETE"} method
   * @param {(string | number)[]} path Its segments, such as `["v1", "keys"]`
   * @param {CallOptions} [options]
   * @returns {Promise<any>}
   */
  async call(method, path, options = {}) {
    return this.#transport.send(method, path, options);
  }

  /** @param {string[]} path @param {object} [query] */
  #get(path, query) {
    return this.call("GET", path, { query, idempotent: true });
  }

  /** @param {string[]} path @param {object} query @param {string} field */
  async *#items(path, query, field) {
    for (;;) {
      const page = await this.#get(path, query);
      yield* page[field];
      // A filtered page can be empty and still have a `next`.
      if (!page.next) return;
      query = { ...query, cursor: page.next };
    }
  }
}
