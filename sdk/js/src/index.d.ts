/** Who gives a command: a player, by seat from 0, or the referee. */
export type Actor = number | "referee";

/** Something that has happened inside an event, for traces and replays. It is never hashed. */
export interface Effect {
  kind: string;
  [detail: string]: unknown;
}

export interface Context {
  /**
   * Turns down the setup or the command, and blames the player. It leaves the rules at once: no
   * `catch` sees it, and any change to the state is undone. `code` is a snake-case word.
   */
  refuse(code: string, message?: string): never;
  emit(effect: Effect): void;
}

export interface StartContext extends Context {
  /** The number of players. */
  players: number;
}

export interface ApplyContext extends Context {
  by: Actor;
}

/**
 * The default export of a game's rules. Setups, commands and outcomes are JSON. A cheat can send
 * any JSON, whatever the types say, so `start` and `apply` must check what they are given.
 */
export interface Game<State = any, Command = any, Setup = any, Outcome = any> {
  /** 1 to 64 small letters, digits, `-` or `_`. */
  name: string;
  /** From 1. Raise it whenever you release another build. */
  version: number;
  /** The fewest and the most, from 1 to 16. */
  players: readonly [number, number];
  /** One line for `reprise rules`. */
  summary?: string;

  /** Makes the first state. A setup that is left out is `{}`. */
  start(setup: Setup, context: StartContext): State;
  /** Who may act. It is not asked once the run has ended. */
  actors(state: State): readonly Actor[];
  /** Plays a command, by changing the state in place. */
  apply(state: State, command: Command, context: ApplyContext): void;
  /** The result, or `null` while the run goes on. */
  outcome(state: State): Outcome | null | undefined;

  /** The commands that `by` may give. */
  legal?(state: State, by: Actor): readonly Command[];
  /** What a player may see. Without it, the game cannot be refereed. */
  view?(state: State, player: number): unknown;
  /** A whole number for each player. Higher is better. */
  scores?(outcome: Outcome): readonly number[];
  /** What to hash and show, when the state is an engine's object. */
  inspect?(state: State): unknown;
  /** Ends the run against a player, so that `outcome` is no longer `null`. */
  forfeit?(state: State, player: number, context: Pick<Context, "emit">): void;
  /** The bot's command, or `undefined` for none. The default is a random legal command. */
  bot?(state: State, player: number): Command | undefined;
  /** Fills in what a bot's setup lacks. */
  botSetup?(setup: Partial<Setup>): Setup;
  /** Text for a terminal, as a player sees it or, for `null`, of the whole state. */
  draw?(state: State, player: number | null): string | null;
  /** A word for `reprise stats`, such as `"won"`. */
  ending?(outcome: Outcome): string | null;
}

/** A real-time game's inputs by name. Each is a button, or an axis with its least and most value. */
export type Inputs = Record<string, "button" | readonly [number, number]>;

export interface TickContext extends Pick<Context, "emit"> {
  /** The number of this tick, from 1. */
  tick: number;
}

/**
 * The default export of a real-time game's rules. `Input` is one seat's input for one tick, such as
 * `{ left: boolean; x: number }`.
 */
export interface RealTimeGame<State = any, Input = any, Setup = any, Outcome = any> extends Omit<
  Game<State, never, Setup, Outcome>,
  "actors" | "apply" | "legal" | "bot"
> {
  /** Ticks in a second, from 1 to 240. The default is 60. */
  tickRate?: number;
  inputs: 0 extends 1 & Input
    ? Inputs
    : { [Name in keyof Input]: Input[Name] extends boolean ? "button" : readonly [number, number] };
  /** Plays one tick, by changing the state in place. `inputs` are by seat, and within their ranges. */
  tick(state: State, inputs: Input[], context: TickContext): void;
  /** The bot's input for the next tick. What it leaves out rests. The default is random inputs. */
  bot?(state: State, player: number): Partial<Input> | undefined;
}

export interface BuildOptions {
  /** The file whose default export is the game. */
  rules: string;
  /** Where to write the module. The client and its types go beside it, as `.js` and `.d.ts`. */
  out: string;
  /** A folder of drawing code for the replay page, with an `index.js`. */
  drawing?: string;
}

export interface Built {
  name: string;
  version: number;
  /** The module's content hash, in hex. */
  content: string;
  /** The paths of the module, the client and the client's types. */
  files: { module: string; client: string; types: string };
  warnings: string[];
}

/** Does what `reprise-game build` does. It throws an error that names the file and the line. */
export function build(options: BuildOptions): Promise<Built>;
