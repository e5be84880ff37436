// What the tests of the board games share.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { folder, open, picture, reach, serve, settle, TOUCH_PHONE } from "./harness.js";
import { button, give, press } from "./playing.js";

/** A phone whose browser takes some of the screen for its own bars. */
export const SHORT_PHONE = { ...TOUCH_PHONE, viewport: { width: 390, height: 664 } };

/** Writes a text log without hashes or a seal. Each event is a seat and its command. */
export function written(
  name,
  ruleset,
  setup,
  events,
  { players = ["ann", "bob"], version = 1 } = {},
) {
  const header = {
    reprise: 1,
    ruleset,
    rules_version: version,
    seed: "07".repeat(32),
    players,
    setup,
  };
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

/** A command's name, such as `move` or `resign`. */
export function nameOf(command) {
  return typeof command === "string" ? command : Object.keys(command)[0];
}

/** Opens a refereed run of ann and bob. `send` gives a command without a page. */
export async function openRun({ url, call }, ruleset, setup) {
  const terms = { ruleset, setup, custody: "refereed", players: ["ann", "bob"] };
  const { run, tokens } = await call("/v1/runs", terms);
  async function send(seat, command) {
    const { head } = await call(`/v1/runs/${run}/state?as=${seat}`);
    await call(`/v1/runs/${run}/events`, { head, command }, tokens[seat]);
  }
  return { run, send, linkOf: (seat) => `${url}/#token=${tokens[seat]}&play` };
}

/** The command of a run's newest event, as the service has stored it. */
export async function storedCommand({ call }, run, at) {
  const { events } = await call(`/v1/runs/${run}/replay?as=0&from=${at}`);
  return events.find((it) => it.at === at).action.command;
}

/** Presses a button of the page's bar, and answers its question. Returns the question. */
export async function confirm(page, label) {
  await press(page, button(page, label));
  const question = await page.textContent(".question");
  await give(page, button(page, label));
  return question;
}

/**
 * Where some parts of the picture are, as text to compare. It fails unless each of them is on the
 * screen, above the page's words and controls, while the page is scrolled to its top.
 */
export async function placesInView(page, selector) {
  const { frameTop, lowest } = await page.evaluate(() => ({
    frameTop: document.querySelector("iframe").getBoundingClientRect().top + scrollY,
    lowest: document.querySelector(".dock, .replay-controls").getBoundingClientRect().top,
  }));
  const boxes = await picture(page).$$eval(selector, (all) =>
    all.map((it) => it.getBoundingClientRect().toJSON()),
  );
  assert.ok(boxes.length > 0, selector);
  for (const { bottom } of boxes) {
    assert.ok(frameTop + bottom <= lowest, `${selector}: ${frameTop + bottom} is below ${lowest}`);
  }
  return boxes.map(({ x, y, width, height }) => [x, frameTop + y, width, height]).join(" ");
}

/** Presses Tab until an element of the picture has the focus. */
export async function tabTo(page, selector) {
  for (let presses = 0; presses < 60; presses++) {
    if (await picture(page).$eval(selector, (it) => it.matches(":focus"))) return;
    await page.keyboard.press("Tab");
  }
  assert.fail(`Tab does not reach ${selector}`);
}

/** Saves what the player sees without scrolling, if `SCREENSHOTS` names a folder. */
export async function screenful(page, name) {
  const { SCREENSHOTS } = process.env;
  if (SCREENSHOTS) await page.screenshot({ path: join(SCREENSHOTS, `${name}.png`) });
}
