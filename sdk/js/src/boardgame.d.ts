import type { Ctx, Game as Boardgame } from "boardgame.io";
import type { Game } from "./index.js";

/** An entry of `ai.enumerate`, which is also what a player sends. */
export type Command = { move: string; args?: unknown[] } | { event: string; args?: unknown[] };

export interface Outcome {
  /** boardgame.io's `ctx.gameover`. */
  gameover: unknown;
  scores?: readonly number[];
}

export interface Options {
  /** The default is the game's `name`. */
  name?: string;
  version: number;
  /** The fewest and the most. The default is the game's `minPlayers` and `maxPlayers`. */
  players?: readonly [number, number];
  /**
   * The events that players may send. The default is `endTurn` and `endStage` unless the game's
   * `events` turns them off, and those other than `endGame` that it sets to `true`.
   */
  events?: readonly string[];
  /**
   * A whole number for each player, or `null` for a game without scores. The default gives 1 to
   * each player in the gameover's `winner` or `winners`, and 0 to everyone for a `draw`.
   */
  scores?: ((gameover: any, ctx: Ctx) => readonly number[]) | null;
}

/** Turns a game object of boardgame.io 0.50 into rules that `reprise-game build` takes. */
export function fromBoardgame(
  game: Boardgame<any, any, any>,
  options: Options,
): Game<any, Command, any, Outcome>;
