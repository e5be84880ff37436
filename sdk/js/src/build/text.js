// Reads a source file as an editor or a shell saved it.

import { readFile } from "node:fs/promises";

/**
 * A file's text, from UTF-8 or from UTF-16 with a byte order mark, and without that mark. Any other
 * encoding is refused, because its letters would silently turn into U+FFFD.
 * @param {string} file
 */
export async function readText(file) {
  const bytes = await readFile(file);
  const encoding = { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)] ?? "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`${file} is not UTF-8 text. Save it as UTF-8`);
  }
}
