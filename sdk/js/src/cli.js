#!/usr/bin/env node
import { parseArgs } from "node:util";
import { build } from "./build/build.js";

const USAGE = `Usage: reprise-game build RULES [--out game.wasm] [--drawing FOLDER]

Builds the default export of RULES, a JavaScript or TypeScript file, into a module for Reprise.

  --out FILE        Where to write the module. The client for Node and browsers goes beside it,
                    as game.js and game.d.ts
  --drawing FOLDER  Drawing code for the replay page, with an index.js`;

/** @param {string} problem @returns {never} */
function exitWithUsage(problem) {
  console.error(`error: ${problem}\n\n${USAGE}`);
  process.exit(2);
}

function readArguments() {
  try {
    return parseArgs({
      allowPositionals: true,
      options: {
        out: { type: "string", default: "game.wasm" },
        drawing: { type: "string" },
        help: { type: "boolean", short: "h" },
      },
    });
  } catch (error) {
    exitWithUsage(/** @type {Error} */ (error).message);
  }
}

const { values, positionals } = readArguments();
if (values.help) {
  console.log(USAGE);
  process.exit(0);
}
if (positionals[0] !== "build") exitWithUsage("the only command is build");
if (positionals.length !== 2) exitWithUsage("build takes one file of rules");

try {
  const built = await build({ rules: positionals[1], out: values.out, drawing: values.drawing });
  for (const warning of built.warnings) console.error(`warning: ${warning}`);
  const { module, client } = built.files;
  console.log(`Built ${built.name} version ${built.version}: ${module}, and its client ${client}`);
} catch (error) {
  console.error(`error: ${/** @type {Error} */ (error).message}`);
  process.exitCode = 1;
}
