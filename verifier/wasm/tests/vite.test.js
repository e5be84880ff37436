// The installed package under Vite 7, whose development server moves a package's scripts.

import assert from "node:assert/strict";
import { readdirSync, statSync, writeFileSync } from "node:fs";
import { extname, join } from "node:path";
import { test } from "node:test";
import { build, createServer, preview } from "vite";
import { open } from "../../../viewer/tests/browser/harness.js";
import { project } from "./installed.js";

const address = { host: "127.0.0.1", port: 0 };
const options = { root: project, logLevel: "warn", server: address, preview: address };
writeFileSync(
  join(project, "index.html"),
  `<link rel="icon" href="data:,"><div id="page"></div><script type="module">
    import { load } from "reprise-wasm";
    const reprise = await load();
    const run = reprise.record({ ruleset: "duel", players: ["ann", "bo"] });
    while (!run.status().ended) run.play(run.bot());
    document.querySelector("#page").innerHTML = \`<p>\${reprise.verify(run.toRpl())[0].verdict}</p>\`;
  </script>`,
);

async function assertPlays(t, server) {
  t.after(() => server.close());
  const tab = await open(t, server.resolvedUrls.local[0]);
  assert.equal(await tab.textContent("#page p"), "verified");
}

test("a page plays under the development server", async (t) => {
  process.env.NODE_ENV = "development";
  await assertPlays(t, await (await createServer(options)).listen());
});

test("a built page plays, and has the module as a file of its own", async (t) => {
  process.env.NODE_ENV = "production";
  await build(options);
  const assets = join(project, "dist/assets");
  const large = readdirSync(assets).filter((name) => statSync(join(assets, name)).size > 1e6);
  assert.deepEqual(large.map(extname), [".wasm"]);
  await assertPlays(t, await preview(options));
});
