// The binary, a headless Chromium, and the checks that every page must pass.
// `REPRISE` names the binary, `CHROMIUM` the browser, and `SCREENSHOTS` a folder for screenshots.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
const BINARY = resolve(process.env.REPRISE ?? join(ROOT, "target/debug/reprise"));
export const VAULT = resolve(process.env.VAULT ?? join(ROOT, "target/debug/vault"));
const CHROMIUM = process.env.CHROMIUM ?? execFileSync("which", ["chromium"]).toString().trim();

/** The commands' working folder, which is removed at the end. */
export const folder = mkdtempSync(join(tmpdir(), "reprise-page-"));
const browser = await chromium.launch({ executablePath: CHROMIUM });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

export const PHONE = { viewport: { width: 390, height: 844 } };
/** A phone that is tapped, and not clicked. */
export const TOUCH_PHONE = { ...PHONE, hasTouch: true, isMobile: true };
export const DARK = { colorScheme: "dark" };

export function fixture(name) {
  return join(ROOT, "fixtures", name);
}

/** Runs the binary, and returns what it prints. A failing verdict does not fail the test. */
export function reprise(args, binary = BINARY) {
  const ran = spawnSync(binary, args, { cwd: folder, encoding: "utf8", maxBuffer: 1 << 28 });
  assert.ok(ran.stdout || ran.status === 0, `${args.join(" ")}: ${ran.error ?? ran.stderr}`);
  return ran.stdout;
}

/** The answer of `reprise state`, with `state` and `hash`. */
export function stateAt(log, at, binary) {
  return JSON.parse(reprise(["state", log, "--at", String(at), "--json"], binary));
}

let pages = 0;

/** Writes a log's page, and gives its path. */
export function view(log, binary) {
  const file = join(folder, `${++pages}.html`);
  reprise(["view", log, "--out", file], binary);
  return file;
}

/** A log's events and effects, to find the moments that are worth a look. */
export function replayOf(log) {
  const file = join(folder, `${++pages}.json`);
  reprise(["view", log, "--out", file]);
  return JSON.parse(readFileSync(file, "utf8"));
}

/**
 * Opens a file or a URL. The test fails on any error in the console, any dialog, and any request
 * that leaves the file or the service. `expected` matches the errors that a test provokes, and
 * `origins` lists any others that the page may call. `prepare` gets the page before it loads. It is
 * open once `ready` selects something.
 */
export async function open(t, where, settings = {}) {
  const { expected, origins = [], ready = "#page > *", prepare, ...options } = settings;
  const url = where.startsWith("http") ? new URL(where) : pathToFileURL(where);
  const context = await browser.newContext({ viewport: { width: 1366, height: 860 }, ...options });
  const page = await context.newPage();
  const faults = [];
  page.setDefaultTimeout(20_000);
  page.on("console", (it) => ["error", "warning"].includes(it.type()) && faults.push(it.text()));
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("dialog", (dialog) => (faults.push(`dialog: ${dialog.message()}`), dialog.dismiss()));
  page.on("request", (request) => {
    const to = new URL(request.url());
    const isOwn = url.host ? to.origin === url.origin : to.pathname === url.pathname;
    // The frame loads its worker from memory.
    if (!isOwn && to.protocol !== "blob:" && !origins.includes(to.origin))
      faults.push(`request: ${to}`);
  });
  t.after(async () => {
    await context.close();
    assert.deepEqual(
      faults.filter((fault) => !expected?.test(fault)),
      [],
    );
  });
  await prepare?.(page);
  await page.goto(url.href);
  await page.waitForSelector(ready);
  await settle(page);
  return page;
}

/** Waits until the game's frame, if the page has one, has drawn all that it was asked to. */
export async function settle(page) {
  for (const frame of page.frames().toReversed()) {
    const busy = ":is(.picture-frame, body > .stage)[aria-busy=true]";
    await frame.waitForSelector(busy, { state: "detached" }).catch((error) => {
      // A press can take the whole frame away, as when the lobby gives way to the run.
      if (!frame.isDetached()) throw error;
    });
  }
}

/** The frame with the game's picture. Its actions wait for the picture that follows them. */
export function picture(page) {
  const [frame] = page.mainFrame().childFrames();
  return new Proxy(frame, {
    get: (_, name) =>
      ["click", "press", "hover"].includes(name)
        ? (...values) => frame[name](...values).then(() => settle(page))
        : frame[name].bind(frame),
  });
}

/** The moment that a replay shows. */
export function momentOf(page) {
  return page.getAttribute("[data-moment]", "data-moment");
}

/** Follows a link to a moment of the replay that is open. */
export async function go(page, at) {
  await page.evaluate((at) => {
    const fields = new URLSearchParams(location.hash.slice(1));
    fields.set("at", at);
    location.hash = fields.toString();
  }, at);
  await reach(page, at);
}

/** Waits until a replay shows a moment. */
export async function reach(page, at) {
  await page.waitForSelector(`[data-moment="${at}"]`);
  await settle(page);
}

/** Asserts that nothing scrolls sideways, and that the game's frame is as tall as its picture. */
export async function assertFits(page) {
  for (const frame of page.frames()) {
    const excess = await frame.$$eval("html, main", (all) =>
      all.map((it) => it.scrollWidth - it.clientWidth),
    );
    assert.equal(Math.max(...excess), 0);
    if (frame.parentFrame()) {
      await frame.waitForFunction(() => innerHeight === document.body.offsetHeight, null, {
        polling: 50,
      });
    }
  }
}

export async function screenshot(page, name) {
  const { SCREENSHOTS } = process.env;
  if (!SCREENSHOTS) return;
  // A whole page is captured by resizing the window, which a play screen's layout follows.
  const fullPage = (await page.locator(".play iframe").count()) === 0;
  await page.screenshot({ path: join(SCREENSHOTS, `${name}.png`), fullPage });
}

/** Starts a service on a new journal. `call` sends JSON with the backend's key, or another token. */
export function serve(t, ...args) {
  return serveWith(BINARY, t, ...args);
}

/** The same, with another binary. */
export async function serveWith(binary, t, ...args) {
  const key = "the-key-of-a-test-backend-0123456789";
  const journal = join(folder, `journal-${++pages}`);
  const env = { ...process.env, REPRISE_TOKEN: key };
  let service;
  async function start(listen) {
    const flags = ["serve", "--listen", listen, "--json", "--journal", journal, ...args];
    service = spawn(binary, flags, { env, stdio: ["ignore", "pipe", "ignore"] });
    const [line] = await once(createInterface(service.stdout), "line");
    return JSON.parse(line).url;
  }
  const stop = () => service.kill() && once(service, "exit");
  // A page that is still open would go on asking a service that has stopped.
  t.after(async () => {
    const pages = browser.contexts().flatMap((context) => context.pages());
    await Promise.all(pages.filter((it) => it.url().startsWith(url)).map((it) => it.close()));
    await stop();
  });
  const url = await start("127.0.0.1:0");
  /** Stops the service, waits for `meanwhile`, and starts it again at the same address. */
  async function restart(meanwhile) {
    await stop();
    await meanwhile?.();
    await start(new URL(url).host);
  }
  async function call(path, body, token = key) {
    const answer = await fetch(url + path, {
      method: body === undefined ? "GET" : "POST",
      headers: { Authorization: `Bearer ${token}` },
      body: body instanceof Uint8Array ? body : JSON.stringify(body),
    });
    const json = await answer.json();
    assert.ok(answer.ok, `${path}: ${JSON.stringify(json)}`);
    return json;
  }
  return { url, key, journal, call, restart };
}

/** Waits up to 20 seconds for a run to end, and returns its status. `call` comes from `serve`. */
export async function endOf(call, run) {
  for (let tries = 0; tries < 100; tries++) {
    const { status } = await call(`/v1/runs/${run}`);
    if (status !== "open") return status;
    await sleep(200);
  }
  return "open";
}

/** A page in which `code`, an object of exports that may use `h`, draws a game, as if a module had brought it. */
export function redrawn(html, ruleset, code, style = "") {
  return html.replace(/(id="drawings">)(.*?)(<\/script>)/, (_, start, json, end) => {
    const drawings = JSON.parse(json);
    const game = drawings.games.find(({ rulesets }) => rulesets.includes(ruleset));
    const h = "const h = (tag, props, ...children) => ({ tag, props, children });";
    Object.assign(game, { script: `${h}\nstartDrawing(${code});`, style });
    return start + JSON.stringify(drawings).replaceAll("<", "\\u003c") + end;
  });
}
