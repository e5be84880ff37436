// Pages that use the service behind nginx, with TLS and under a path prefix. `.ci/proxy` starts both, and
// sets the variables.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { go, open, ROOT } from "../browser/harness.js";
import { give, listed, start, waitFor } from "../browser/playing.js";

const { PUBLIC_URL, BACKEND_KEY } = process.env;

async function call(path, body) {
  const answer = await fetch(PUBLIC_URL + path, {
    method: body ? "POST" : "GET",
    headers: { Authorization: `Bearer ${BACKEND_KEY}` },
    body: JSON.stringify(body),
  });
  assert.ok(answer.ok, `${path}: ${answer.status}`);
  return answer.json();
}

// Chromium takes a private CA only from its user's own store. nginx answers a request outside the prefix
// with 404, which fails the test.
const visit = (t, url, settings) => open(t, url, { ignoreHTTPSErrors: true, ...settings });

test("the page lists a run and replays it, from an address without its last slash", async (t) => {
  const players = ["dee", "eve"];
  const { run } = await call("/v1/runs", { ruleset: "xiangqi", custody: "refereed", players });
  const post = (head, by, command) => call(`/v1/runs/${run}/events`, { head, by, command });
  await post((await post(run, 0, { move: "h2e2" })).head, 1, "resign");

  const page = await visit(t, `${PUBLIC_URL}#token=${BACKEND_KEY}&player=dee`);
  await page.click("tbody tr[data-number]");
  await page.waitForSelector(".replay [data-assurance=refereed]");
  await go(page, "1");
  assert.ok(page.url().startsWith(`${PUBLIC_URL}/#`) && page.url().includes(run), page.url());
});

test("a pass's link opens the game, and a run can be played", async (t) => {
  const { link, pass } = await call("/v1/passes", { player: "flo", ruleset: "autobattler" });
  assert.equal(link, `${PUBLIC_URL}/#token=${pass}`);
  const page = await visit(t, link);
  await waitFor(page, "lobby");
  const run = await start(page);
  await give(page, await listed(page));
  assert.equal((await call(`/v1/runs/${run}/state`)).at, 1);
});

/** Serves the three files of the browser guide, with nginx's URL for the service's, and returns their origin. */
async function serveGuide(t) {
  const guide = readFileSync(join(ROOT, "docs/guides/browser.md"), "utf8");
  const blocks = [...guide.matchAll(/^```(?:html|js)\n(.*?)^```/gms)];
  const [index, service, play] = blocks.map(([, code]) => code);
  const scripts = {
    "/service.js": service.replace(/SERVICE = ".*"/, `SERVICE = "${PUBLIC_URL}"`),
    "/play.js": play,
  };
  const server = createServer(({ url }, response) => {
    response.setHeader("Content-Type", url in scripts ? "text/javascript" : "text/html");
    response.end(scripts[url] ?? index);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

test("the browser guide plays a game from another origin", async (t) => {
  const origin = await serveGuide(t);
  const players = ["gus", "hal"];
  const { run, tokens } = await call("/v1/runs", {
    ruleset: "xiangqi",
    custody: "refereed",
    players,
  });
  const settings = { origins: [new URL(PUBLIC_URL).origin], ready: "#position:not(:empty)" };
  const red = await visit(t, `${origin}/#run=${run}&token=${tokens[0]}`, settings);
  const black = await visit(t, `${origin}/#run=${run}&token=${tokens[1]}`, settings);

  await red.getByRole("button", { name: "h2e2" }).click();
  await black.getByText("Event 1 by the opponent").waitFor();
  await black.getByRole("button", { name: "resign" }).click();
  await red.getByText("The game is over: 1-0").waitFor();
});
