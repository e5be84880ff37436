import { readdir } from "node:fs/promises";
import { join, sep } from "node:path";
import { parse } from "acorn";
import { readText } from "./text.js";

/**
 * The scripts and style sheets of a folder of drawing code, by path.
 * @param {string} folder
 * @returns {Promise<Record<string, string>>}
 */
export async function readDrawing(folder) {
  const paths = await readdir(folder, { recursive: true }).catch((error) => {
    throw new Error(`the drawing folder ${folder} cannot be read: ${error.code}`);
  });
  if (!paths.includes("index.js")) throw new Error(`the drawing folder ${folder} has no index.js`);
  /** @type {Record<string, string>} */
  const files = {};
  for (const path of paths.sort()) {
    if (!/\.(js|css)$/.test(path) || path.split(sep).some(isIgnored)) continue;
    const text = await readText(join(folder, path));
    if (path.endsWith(".js")) checkSyntax(text, join(folder, path));
    // The viewer finds imports and exports by how their lines begin and end.
    files[path.replaceAll(sep, "/")] = text.replaceAll("\r\n", "\n");
  }
  return files;
}

/** Hidden files include macOS's `._index.js` and Emacs's `.#index.js`. @param {string} name */
function isIgnored(name) {
  return name.startsWith(".") || name === "node_modules";
}

/**
 * A service never removes a stored module, so a script that no browser can parse must not get into one.
 * @param {string} text
 * @param {string} file
 */
function checkSyntax(text, file) {
  try {
    parse(text, { ecmaVersion: "latest", sourceType: "module" });
  } catch (error) {
    throw new Error(`${file} has a syntax error: ${/** @type {Error} */ (error).message}`);
  }
}
