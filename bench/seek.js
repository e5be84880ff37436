// Times seeks in the replay page of a real-time run, and prints the milliseconds as JSON.
// Usage: node seek.js CHROMIUM PAGE

import console from "node:console";
import process from "node:process";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/* global document, location, performance, requestAnimationFrame */

const SEEKS = 40;
/** The milliseconds from one picture to the next seek, as when a person clicks about quickly. */
const PAUSE = 250;
/** Its multiples are spread evenly over the timeline, and jump both forward and back. */
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

/**
 * Runs in the page. It follows a link to a tick, and waits until the frame has drawn it.
 * @param {number} tick
 */
async function timeSeek(tick) {
  const start = performance.now();
  location.hash = `at=t${tick}`;
  const isShown = () =>
    document.querySelector(`[data-moment=t${tick}]`) && !document.querySelector("[aria-busy=true]");
  while (!isShown()) await new Promise(requestAnimationFrame);
  const notice = document.querySelector("[data-notice]");
  if (notice) throw new Error(notice.textContent);
  return performance.now() - start;
}

const [executablePath, file] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath });
try {
  const page = await browser.newPage();
  await page.goto(pathToFileURL(file).href);
  await page.waitForSelector(".stage[aria-busy=false]");
  const lastTick = Number(await page.getAttribute(".scrubber input", "max"));
  const first = await page.evaluate(timeSeek, lastTick);
  const later = [];
  for (let seek = 1; seek <= SEEKS; seek++) {
    await page.waitForTimeout(PAUSE);
    later.push(await page.evaluate(timeSeek, Math.floor(((seek * GOLDEN_RATIO) % 1) * lastTick)));
  }
  console.log(JSON.stringify({ first, later }));
} finally {
  await browser.close();
}
