import type { Header, Submitted } from "./common.js";
export * from "./common.js";

export interface Effect {
  kind: string;
  [detail: string]: any;
}

export interface Status<Outcome = any> {
  /** How many ticks have been played. */
  tick: number;
  /** How many whole stretches the log has. */
  events: number;
  /** The head after them, in hex. */
  head: string;
  ended: boolean;
  outcome: Outcome | null;
  scores: number[] | null;
}

/** A run that is being played and recorded. Every value that it returns is a copy. */
export interface Run<Input = any, Outcome = any> {
  readonly id: string;
  readonly header: Header;
  readonly tickRate: number;
  status(): Status<Outcome>;
  /**
   * Plays one tick with each seat's input and returns its effects, or throws and changes nothing.
   * What is left out rests. An axis is rounded, and kept within its range.
   */
  tick(inputs: readonly (Partial<Input> | undefined)[]): Effect[];
  /** The game's view for a seat, by default 0, or else its state. */
  view(seat?: number): any;
  /** The input that the bot would give for the next tick. */
  bot(seat?: number): Input;
  /** The log up to its last whole stretch, as text. */
  toJsonl(): string;
  /** The log up to its last whole stretch, in binary. */
  toRpl(): Uint8Array;
  /** Sends the log of an ended run to a service. A session does this by itself. */
  submit(service: string | URL, token: string): Promise<Submitted>;
}

export interface LoopOptions<Input = any> {
  /** Each seat's input. It is asked before every tick. */
  inputs(): readonly (Partial<Input> | undefined)[];
  /**
   * It is called once a frame, with the effects since the frame before. `fraction`, from 0 to 1, is
   * how far the clock has gone towards the next tick.
   */
  draw(frame: { effects: Effect[]; fraction: number }): void;
}

export interface Loop {
  /** It is also true once the run has ended, or after an exception. */
  readonly isPaused: boolean;
  pause(): void;
  resume(): void;
}

export interface SessionOptions {
  /** The service's address, with any path prefix. */
  service: string | URL;
  /** The answer of `POST /v1/runs`. */
  ticket: { header: Header; tokens: string[]; paced: boolean };
  /** The default is the ticket's own. A game's server gives the backend's key. */
  token?: string;
}

/** A ticket that is being played. It saves the log, posts its heads and submits it. */
export interface Session<Input = any, Outcome = any> {
  readonly run: Run<Input, Outcome>;
  /** The service's address, without a slash at its end. */
  readonly service: string;
  readonly token: string;
  /** The verdict, even a bad one. It fails only for good, and never because of an outage. */
  readonly verdict: Promise<Submitted>;
  /** Whether the log would outlive a reload. It is false in Node, or if the browser's storage fails. */
  readonly isSaved: boolean;
  /** Stops, and leaves the log for `resumeSession`. */
  close(): Promise<void>;
  /** Stops, and deletes the log. The ticket is forfeited when it expires. */
  abandon(): Promise<void>;
}

/** Starts a run from a ticket's header, or from `players` and perhaps a `setup` and a `seed`. */
export function record<Input = any, Outcome = any>(
  header: Partial<Header> & Pick<Header, "players">,
): Run<Input, Outcome>;

/** Continues a run from the text that `toJsonl` gave. */
export function resume<Input = any, Outcome = any>(log: string): Run<Input, Outcome>;

/** Plays a run in a browser at its tick rate, until it ends. It pauses while the tab is hidden. */
export function loop<Input>(run: Run<Input>, options: LoopOptions<Input>): Loop;

/** Starts to play a ticket, or goes on with it if this browser has begun it. */
export function startSession<Input = any, Outcome = any>(
  options: SessionOptions,
): Promise<Session<Input, Outcome>>;

/** Goes on with this game's oldest unsent run that no other tab has, if there is one. */
export function resumeSession<Input = any, Outcome = any>(options?: {
  /** Only a run of this player, for a browser that several people share. */
  player?: string;
}): Promise<Session<Input, Outcome> | null>;
