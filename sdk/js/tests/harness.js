// The binary that `REPRISE` names, builds in a temporary folder, a service, and Chromium.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { build } from "../src/index.js";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
const BINARY = resolve(process.env.REPRISE ?? join(ROOT, "target/debug/reprise"));

export const folder = mkdtempSync(join(tmpdir(), "reprise gäme "));
after(() => rmSync(folder, { recursive: true }));
const env = { ...process.env, REPRISE_CACHE: join(folder, "cache") };

/** Writes a file below the folder, and gives its path. */
export function write(name, contents) {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, contents);
  return path;
}
write("package.json", '{"type": "module"}');

/** A seed that depends only on a number. */
export const seedOf = (number) => number.toString(16).padStart(64, "0");

export function reprise(...args) {
  const ran = spawnSync(BINARY, args, { cwd: folder, env, encoding: "utf8", maxBuffer: 1 << 28 });
  assert.ifError(ran.error);
  return ran;
}

/** Builds rules. `verify` gives a verdict for each of some logs, which have one form. */
export async function buildGame(rules, options) {
  const out = join(mkdtempSync(join(folder, "built-")), "game.wasm");
  const built = await build({ rules, out, ...options });
  function verify(logs) {
    const file = write("logs", Buffer.concat(logs.map((log) => Buffer.from(log))));
    const { stdout, stderr } = reprise("verify", "--game", out, "--json", file);
    const verdicts = stdout.split("\n").filter(Boolean).map(JSON.parse);
    assert.equal(verdicts.length, logs.length, stderr);
    return verdicts;
  }
  return { ...built, module: out, client: await import(pathToFileURL(built.files.client)), verify };
}

/** Starts a service on a new journal. `call` sends a body with the backend's key. */
export async function serve(t, ...args) {
  const key = "the-key-of-a-test-backend-0123456789";
  const journal = mkdtempSync(join(folder, "journal-"));
  const flags = ["serve", "--listen", "127.0.0.1:0", "--json", "--journal", journal, ...args];
  const options = { env: { ...env, REPRISE_TOKEN: key }, stdio: ["ignore", "pipe", "ignore"] };
  const service = spawn(BINARY, flags, options);
  t.after(() => service.kill() && once(service, "exit"));
  const [line] = await once(createInterface(service.stdout), "line");
  const { url } = JSON.parse(line);
  async function call(path, body) {
    const headers = { Authorization: `Bearer ${key}` };
    const answer = await fetch(url + path, { method: "POST", headers, body: JSON.stringify(body) });
    const json = await answer.json();
    assert.ok(answer.ok, `${path}: ${JSON.stringify(json)}`);
    return json;
  }
  return { url, key, call };
}

export function launchChromium() {
  const executablePath =
    process.env.CHROMIUM ?? execFileSync("which", ["chromium"]).toString().trim();
  return chromium.launch({ executablePath });
}

/**
 * Calls `play(client, argument)` in Chromium, for a player in Turkey whose clock is set to India.
 * The page may compile WebAssembly but not evaluate text.
 */
export async function inChromium(game, play, argument) {
  const scripts = {
    "/game.js": readFileSync(game.files.client),
    "/play.js": `import * as client from "/game.js"; window.play = (it) => (${play})(client, it);`,
  };
  const server = createServer(({ url }, response) => {
    response.setHeader("Content-Type", scripts[url] ? "text/javascript" : "text/html");
    response.setHeader("Content-Security-Policy", "script-src 'self' 'wasm-unsafe-eval'");
    response.end(scripts[url] ?? '<script type="module" src="/play.js"></script>');
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ locale: "tr-TR", timezoneId: "Asia/Kolkata" });
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    return await page.evaluate((it) => window.play(it), argument);
  } finally {
    await browser.close();
    server.close();
  }
}
