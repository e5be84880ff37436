// The package's entry under a bundler's development server. Vite 7 and older copy a package's scripts
// to a cache and leave its other files behind, so here the module comes from a script.

import { load as loadFrom } from "./index.js";

export * from "./index.js";

/** @type {typeof loadFrom} */
export async function load(source) {
  if (source !== undefined) return loadFrom(source);
  const { default: base64 } = await import("./embedded/module.js");
  return loadFrom(Uint8Array.from(atob(base64), (character) => character.charCodeAt(0)));
}
