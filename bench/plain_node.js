// Plays text logs with a game's rules in plain Node: no SDK, no module and no hashes.
//
// `node plain_node.js RULES LOGS.jsonl` plays the logs once for each line of standard input, and
// prints the seconds that took and the number of runs that reached their claim. The rules must draw
// no random numbers.

import { readFileSync } from "node:fs";
import { performance } from "node:perf_hooks";
import process from "node:process";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { isDeepStrictEqual } from "node:util";

const [rulesFile, logsFile] = process.argv.slice(2);
const { default: rules } = await import(pathToFileURL(rulesFile).href);
const lines = readFileSync(logsFile, "utf8").trim().split("\n");
const records = lines.map((line) => JSON.parse(line));

/** @param {string} code @returns {never} */
function refuse(code) {
  throw new Error(`the rules refuse a log: ${code}`);
}

/** @returns {number} the runs that end with the outcome that they claim */
function play() {
  let state;
  let trueClaims = 0;
  for (const record of records) {
    if ("setup" in record) {
      state = rules.start(record.setup, { players: record.players.length, refuse, emit() {} });
    } else if ("command" in record) {
      if (rules.outcome(state) || !rules.actors(state).includes(record.by)) refuse("out_of_turn");
      rules.apply(state, record.command, { by: record.by, refuse, emit() {} });
    } else if (isDeepStrictEqual(rules.outcome(state), record.claim)) {
      trueClaims += 1;
    }
  }
  return trueClaims;
}

createInterface({ input: process.stdin }).on("line", () => {
  const start = performance.now();
  const work = play();
  const seconds = (performance.now() - start) / 1000;
  process.stdout.write(`${JSON.stringify({ seconds, work })}\n`);
});
