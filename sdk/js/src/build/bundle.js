// Bundles a game's rules, and the SDK's own code, with esbuild.

import { basename, dirname, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import * as esbuild from "esbuild";
import { readText } from "./text.js";

/** @type {esbuild.BuildOptions} */
const COMMON = {
  bundle: true,
  format: "iife",
  platform: "browser",
  logLevel: "silent",
};

/** esbuild takes every file for UTF-8. Packages are left to it, since nobody can mend those. @type {esbuild.Plugin} */
const DECODE = {
  name: "decode",
  setup(build) {
    build.onLoad({ filter: /\.([cm]?[jt]sx?|json|txt)$/, namespace: "file" }, async ({ path }) => {
      if (path.split(sep).includes("node_modules")) return undefined;
      return readText(path).then(
        (contents) => ({ contents, loader: /** @type {const} */ ("default") }),
        (error) => ({ errors: [{ text: error.message }] }),
      );
    });
  },
};

/** @param {esbuild.Message} message */
function explain({ text, location, notes }) {
  const place = location ? `${location.file}:${location.line}: ` : "";
  const isOfNode = notes.some((note) => note.text.includes("built into node"));
  return place + text + (isOfNode ? ". Rules have no files, network or other parts of Node" : "");
}

/**
 * A script that leaves the rules' exports in `$exports`. Paths in it are relative to the rules.
 * @param {string} rules
 */
export async function bundleRules(rules) {
  const { outputFiles, metafile, warnings } = await esbuild
    .build({
      ...COMMON,
      write: false,
      absWorkingDir: dirname(resolve(rules)),
      entryPoints: [`./${basename(rules)}`],
      outfile: "bundle.js",
      globalName: "$exports",
      target: "es2022",
      // `transform.js` relies on these being rewritten in simpler syntax.
      supported: {
        "async-await": false,
        "async-generator": false,
        "dynamic-import": false,
        "exponent-operator": false,
        "for-await": false,
        "optional-chain": false,
        hashbang: false,
      },
      define: { "process.env.NODE_ENV": '"production"' },
      sourcemap: "external",
      sourcesContent: false,
      metafile: true,
      plugins: [DECODE],
    })
    .catch((failure) => {
      throw failure.errors ? new Error(failure.errors.map(explain).join("\n")) : failure;
    });
  const textOf = (/** @type {string} */ ending) =>
    outputFiles.find((file) => file.path.endsWith(ending))?.text ?? "";
  return {
    code: textOf("bundle.js"),
    map: textOf("bundle.js.map"),
    inputs: Object.keys(metafile.inputs).map((input) => resolve(dirname(rules), input)),
    warnings: warnings.map(explain),
  };
}

/**
 * A script that leaves the exports of one of the SDK's files in `sdk`.
 * @param {string} entry Its path below `src`.
 */
export async function bundleSdk(entry) {
  const { outputFiles } = await esbuild.build({
    ...COMMON,
    absWorkingDir: fileURLToPath(new URL("..", import.meta.url)),
    entryPoints: [`./${entry}`],
    globalName: "sdk",
    target: "es2022",
    // This also drops the comments that give each file's path.
    minifyWhitespace: true,
    write: false,
  });
  return outputFiles[0].text;
}
