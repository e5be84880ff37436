// What the tests of the board games share.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { folder, open, picture, reach, serve, settle } from "./harness.js";

/** Writes a text log without hashes or a seal. Each event is a seat and its command. */
export function written(name, ruleset, setup, events, players = ["ann", "bob"]) {
  const header = { reprise: 1, ruleset, rules_version: 1, seed: "07".repeat(32), players, setup };
  const lines = [header, ...events.map(([by, command]) => ({ by, command }))];
  const file = join(folder, `${name}.jsonl`);
  writeFileSync(file, lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
  return file;
}

/** The page of a service that holds a log, as a seat sees it. */
export async function seenBy(t, log, seat, options) {
  const { url, key, call } = await serve(t);
  const { run } = await call("/v1/submissions", readFileSync(log));
  const page = await open(t, `${url}/#token=${key}&run=${run}&as=${seat}`, options);
  await page.waitForSelector("[data-moment]");
  await settle(page);
  return page;
}

export async function stepTo(page, at) {
  const here = Number(await page.getAttribute("[data-moment]", "data-moment"));
  for (let step = here; step < at; step++) await page.keyboard.press("ArrowRight");
  await reach(page, at);
}

/** The first event of a replay with an effect that has these fields, and that effect. */
export function first({ events }, fields) {
  const fits = (effect) => Object.entries(fields).every(([key, it]) => effect[key] === it);
  for (const { at, effects } of events) {
    const found = effects.find((effectFrame) => fits(effectFrame.effect));
    if (found) return [at, found.effect];
  }
  throw new Error(`no effect has ${JSON.stringify(fields)}`);
}

export function texts(page, selector) {
  return picture(page).locator(selector).allTextContents();
}
