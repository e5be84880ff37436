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

/** The service's answer to a submission. Its `/openapi.json` describes every field. */
export type Submitted = Record<string, any>;

/** Every failure. `code` is the game's own refusal code, or one of Reprise's. */
export class RepriseError extends Error {
  code: string;
}

export const name: string;
export const version: number;
/** The content hash of the module that was built with this file. */
export const content: string;
