// Logs of `fleet` for the tests of its picture.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fixture, folder, reprise } from "./harness.js";

export const WON = fixture("fleet-bot-1.rpl");
export const REPELLED = fixture("fleet-bot-2.rpl");

/** A text log that follows the won run for some events, and then goes its own way. */
export function branch(name, events, commands) {
  const lines = reprise(["export", WON, "--format", "jsonl"])
    .split("\n")
    .slice(0, events + 1);
  const more = commands.map((command) => JSON.stringify({ by: 0, command }));
  const file = join(folder, `${name}.jsonl`);
  writeFileSync(file, [...lines, ...more, ""].join("\n"));
  return file;
}
