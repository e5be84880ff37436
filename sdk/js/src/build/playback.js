import { bundleSdk } from "./bundle.js";

/**
 * The text of `playback.js`, a classic script that sets `globalThis.openRun`.
 * @param {string} source The rules, as `wrapRules` gives them.
 */
export async function playbackOf(source) {
  const script = `(() => {${await bundleSdk("native/playback.js")}
const bundle = ${source};
globalThis.openRun = (header) => sdk.openRun(bundle, header);
})();
`;
  // A page may put it in a script element. esbuild leaves these only in literals and comments.
  return script.replace(/<\/(script)/gi, "<\\/$1").replaceAll("<!--", "<!\\x2d-");
}
