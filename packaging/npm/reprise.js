#!/usr/bin/env node
// Starts the binary of this system's package. That package is no dependency of this one, because npm
// would then ask a registry for its name, which is not ours.

import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { constants } from "node:os";
import { isatty } from "node:tty";

const require = createRequire(import.meta.url);
const { version } = require("./package.json");
const name = `reprise-cli-${process.platform}-${process.arch}`;
const isWindows = process.platform === "win32";

/** @param {string} problem @returns {never} */
function fail(problem) {
  console.error(`error: ${problem}`);
  // Exit code 1 would say that a log is false.
  process.exit(4);
}

function findBinary() {
  const advice = `install the file ${name}-${version}.tgz beside reprise-cli`;
  try {
    const found = require(`${name}/package.json`).version;
    if (found !== version) fail(`${name} has version ${found}; ${advice}`);
    return require.resolve(`${name}/${isWindows ? "reprise.exe" : "reprise"}`);
  } catch {
    fail(`the binary for this system is missing; ${advice}`);
  }
}

const child = spawn(findBinary(), process.argv.slice(2), { stdio: "inherit" });

/** @type {NodeJS.Signals[]} */
const STOPS = ["SIGINT", "SIGTERM", "SIGHUP", isWindows ? "SIGBREAK" : "SIGQUIT"];
for (const signal of STOPS) {
  // A terminal's Ctrl-C, and every event of a Windows console, reach the binary by themselves.
  const isShared = isWindows || (signal === "SIGINT" && isatty(0));
  process.on(signal, () => isShared || child.kill(signal));
}

child.on("error", (error) => fail(`cannot start the binary of ${name}: ${error.message}`));
child.on("exit", (code, signal) => {
  process.exit(signal ? 128 + constants.signals[signal] : code);
});
