// Builds the game if it has changed, and starts the service and the game's backend.

import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { statSync } from "node:fs";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { build } from "reprise-game";
import { createBackend } from "./backend.js";

const { values: options } = parseArgs({
  options: {
    port: { type: "string", default: "8000" },
    "service-port": { type: "string", default: "7377" },
    setup: { type: "string", default: "{}" },
    journal: { type: "string" },
  },
});
const setup = JSON.parse(options.setup);
const here = (/** @type {string} */ path) => fileURLToPath(new URL(path, import.meta.url));
const changedAt = (/** @type {string} */ path) =>
  statSync(here(path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (Math.max(changedAt("rules.ts"), changedAt("drawing/index.js")) > changedAt("dist/game.js")) {
  await build({ rules: here("rules.ts"), drawing: here("drawing"), out: here("dist/game.wasm") });
}

// A journal never takes a second build of one version, so each build gets its own.
const { content } = await import("./dist/game.js");
const journal = options.journal ?? here(`data/${content.slice(0, 12)}`);
const key = process.env.REPRISE_TOKEN ?? randomBytes(32).toString("hex");
const flags = ["--journal", journal, "--game", here("dist/game.wasm"), "--log-level", "warn"];
const reprise = spawn(
  process.env.REPRISE ?? "reprise",
  ["serve", "--json", "--listen", `127.0.0.1:${options["service-port"]}`, ...flags],
  { env: { ...process.env, REPRISE_TOKEN: key }, stdio: ["ignore", "pipe", "inherit"] },
);
reprise.on("error", ({ message }) => {
  console.error(`error: ${message}. Put reprise on the PATH, or its path in REPRISE`);
  process.exit(1);
});
reprise.on("exit", (code) => process.exit(code ?? 1));
process.on("exit", () => reprise.kill());
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => reprise.kill());

createInterface(reprise.stdout).once("line", (line) => {
  const service = JSON.parse(line).url;
  const backend = createBackend({ service, key, setup });
  backend.listen(Number(options.port), "127.0.0.1", () => {
    const { port } = /** @type {import("node:net").AddressInfo} */ (backend.address());
    console.log(`Play at http://127.0.0.1:${port}/ (the service is at ${service})`);
  });
});
