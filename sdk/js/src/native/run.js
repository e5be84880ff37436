// A run that a client plays and records.

import { encodeView } from "../runtime/encode.js";
import { canonical } from "../runtime/json.js";
import { RepriseError, checked, fromRules } from "./error.js";
import { checkSeat } from "./header.js";
import { Log } from "./log.js";
import { Replica } from "./replica.js";
import { fractions } from "./stream.js";
import { submit } from "./submit.js";

/** @import { Actor, Header, Move, Run as PublicRun } from "../client.js" */
/** @import { Rules } from "../runtime/rules.js" */

/**
 * The verifier asks the rules no questions, and never sees a refused command. So the replica that
 * makes the hashes answers no questions either, and is rebuilt from the log after a refusal.
 * @implements {PublicRun}
 */
export class Run {
  #log;
  #evaluate;
  #features;
  #standing;
  /** @type {Replica | null} */
  #recorder;
  /** @type {Replica | null} Answers `legal`, `view` and `bot`. */
  #adviser = null;

  /** @param {Header} header @param {() => Rules} evaluate @param {string[]} features */
  constructor(header, evaluate, features) {
    this.#log = new Log(header);
    this.#evaluate = evaluate;
    this.#features = features;
    this.#recorder = this.#rebuild();
    this.#standing = this.#recorder.standing;
  }

  get id() {
    return this.#log.id;
  }

  get header() {
    return JSON.parse(JSON.stringify(this.#log.header));
  }

  status() {
    const { actors, outcome, scores } = this.#standing;
    return {
      events: this.#log.events.length,
      actors: [...actors],
      ended: outcome !== null,
      outcome: JSON.parse(outcome ?? "null"),
      scores: scores && [...scores],
    };
  }

  /** @param {Actor} [by] @returns {Move[]} */
  legal(by) {
    if (!this.#features.includes("legal")) return [];
    return this.#standing.actors
      .filter((actor) => by === undefined || actor === by)
      .flatMap((by) =>
        this.#ask("legal", by).map((/** @type {unknown} */ command) => ({ by, command })),
      );
  }

  /** @param {number} player */
  view(player) {
    checkSeat(this.#log.header, player);
    if (!this.#features.includes("view")) throw new RepriseError("no_view", "the game has no view");
    return this.#ask("view", player);
  }

  /** @param {number} [player] @returns {Move | null} */
  bot(player) {
    if (player !== undefined) checkSeat(this.#log.header, player);
    const by = this.#standing.actors.find((by) => by !== "referee" && by === (player ?? by));
    if (by === undefined) return null;
    if (this.#features.includes("bot")) {
      const commands = this.#ask("bot", by);
      return commands.length === 0 ? null : { by, command: commands[0] };
    }
    const moves = this.legal(by);
    const fraction = fractions(this.#log.seed, `client bot ${by}`, this.#log.events.length);
    return moves[Math.floor(fraction() * moves.length)] ?? null;
  }

  /** @param {Move} move */
  play(move) {
    const { by, command } = this.#admit(move);
    /** @type {any[]} */
    const effects = [];
    const recorder = this.#recorder ?? this.#rebuild();
    this.#recorder = null;
    try {
      recorder.apply(by, command, (effect) => effects.push(JSON.parse(encodeView(effect))));
    } catch (error) {
      throw fromRules(error);
    }
    this.#log.append({ by, command, state: this.#log.hashState(recorder.standing.state) });
    this.#standing = recorder.standing;
    this.#recorder = recorder;
    return effects;
  }

  toJsonl() {
    return this.#log.toJsonl(this.#standing.outcome);
  }

  toRpl() {
    return this.#log.toRpl(this.#standing.outcome);
  }

  /** @param {string | URL} service @param {string} token */
  async submit(service, token) {
    if (this.#standing.outcome === null)
      throw new RepriseError("run_open", "the run has not ended");
    return submit(service, token, this.toRpl());
  }

  /** Makes the checks that the verifier makes before the rules see a command. @param {Move} move */
  #admit(move) {
    const by = move?.by;
    if (by === undefined) throw new RepriseError("bad_argument", "a move is {by, command}");
    if (by !== "referee") checkSeat(this.#log.header, by);
    if (this.#standing.outcome !== null) throw new RepriseError("run_ended", "the run has ended");
    if (!this.#standing.actors.includes(by)) {
      throw new RepriseError(
        "out_of_turn",
        `${by === "referee" ? "the referee" : `player ${by}`} may not act now`,
      );
    }
    if (by === "referee" && this.#log.header.custody) {
      throw new RepriseError("referee_event", "only the service may be the referee of its runs");
    }
    const command = checked("bad_command", () => canonical(move.command, "command"));
    this.#log.checkRoom(by, command);
    // Seat -0 is seat 0 in the log, so it must be for the rules too.
    return { by: by === 0 ? 0 : by, command };
  }

  #rebuild() {
    try {
      return new Replica(this.#evaluate(), this.#log).catchUp();
    } catch (error) {
      throw fromRules(error);
    }
  }

  /** @param {string} feature @param {Actor} by */
  #ask(feature, by) {
    let adviser = this.#adviser;
    this.#adviser = null;
    try {
      adviser?.catchUp();
    } catch {
      // An earlier question has changed something outside the state.
      adviser = null;
    }
    adviser ??= this.#rebuild();
    try {
      const { answer, isIntact } = adviser.query(feature, by);
      if (isIntact) this.#adviser = adviser;
      return answer;
    } catch (error) {
      throw fromRules(error);
    }
  }
}
