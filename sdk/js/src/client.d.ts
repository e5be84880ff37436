/** A player, by seat from 0, or the referee. */
export type Actor = number | "referee";

export interface Move<Command = any> {
  by: Actor;
  command: Command;
}

/** The first line of a text log. A ticket has one. */
export interface Header {
  reprise: 1;
  ruleset: string;
  rules_version: number;
  content: string;
  /** 64 hex digits. */
  seed: string;
  /** The players' names. */
  players: string[];
  setup: unknown;
  custody?: "ticketed" | "refereed";
  challenge?: string;
  nonce?: string;
  labels?: Record<string, string>;
}

export interface Status<Outcome = any> {
  events: number;
  /** Who may act. */
  actors: Actor[];
  ended: boolean;
  outcome: Outcome | null;
  scores: number[] | null;
}

/** The service's answer to a submission. Its `/openapi.json` describes every field. */
export type Submitted = Record<string, any>;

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

/** Every failure. `code` is the game's own refusal code, or one of Reprise's. */
export class RepriseError extends Error {
  code: string;
}

export const name: string;
export const version: number;
/** The content hash of the module that was built with this file. */
export const content: string;

/** Starts a run from a ticket's header, or from `players` and perhaps a `setup` and a `seed`. */
export function record<Command = any, Outcome = any>(
  header: Partial<Header> & Pick<Header, "players">,
): Run<Command, Outcome>;

/** Continues a run from the text that `toJsonl` gave. */
export function resume<Command = any, Outcome = any>(log: string): Run<Command, Outcome>;
