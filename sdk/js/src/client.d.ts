import type { Header, Submitted } from "./common.js";
export * from "./common.js";

/** A player, by seat from 0, or the referee. */
export type Actor = number | "referee";

export interface Move<Command = any> {
  by: Actor;
  command: Command;
}

export interface Status<Outcome = any> {
  events: number;
  /** Who may act. */
  actors: Actor[];
  ended: boolean;
  outcome: Outcome | null;
  scores: number[] | null;
}

/** A run that is being played and recorded. Every value that it returns is a copy. */
export interface Run<Command = any, Outcome = any> {
  readonly id: string;
  readonly header: Header;
  status(): Status<Outcome>;
  /** The legal moves of one actor, or of all who may act. */
  legal(by?: Actor): Move<Command>[];
  /** What a player may see. This is no protection, since the client has the seed. */
  view(player: number): any;
  /** The move that the bot would play for a player, by default the first who may act. */
  bot(player?: number): Move<Command> | null;
  /** Plays a move and returns its effects, or throws a `RepriseError` and changes nothing. */
  play(move: Move<Command>): { kind: string; [detail: string]: any }[];
  /** The log so far, as text. */
  toJsonl(): string;
  /** The log so far, in binary. */
  toRpl(): Uint8Array;
  /**
   * Sends the log of an ended run to a service, with the ticket's token. While the service is busy,
   * it retries for up to a minute.
   */
  submit(service: string | URL, token: string): Promise<Submitted>;
}

/** Starts a run from a ticket's header, or from `players` and perhaps a `setup` and a `seed`. */
export function record<Command = any, Outcome = any>(
  header: Partial<Header> & Pick<Header, "players">,
): Run<Command, Outcome>;

/** Continues a run from the text that `toJsonl` gave. */
export function resume<Command = any, Outcome = any>(log: string): Run<Command, Outcome>;
