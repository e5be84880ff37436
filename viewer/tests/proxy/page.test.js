// The page behind nginx, with TLS and under a path prefix. `.ci/proxy` starts both, and sets the variables.

import assert from "node:assert/strict";
import { test } from "node:test";
import { go, open } from "../browser/harness.js";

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
const visit = (t, url) => open(t, url, { ignoreHTTPSErrors: true });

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
  await page.getByRole("button", { name: "Start the run" }).click();
  await page.waitForSelector('main[aria-busy=false][data-at="0"]');
  await page
    .getByRole("button", { name: /^Pick / })
    .first()
    .click();
  await page.waitForSelector('main[aria-busy=false][data-at="1"]');
  const run = await page.getAttribute("main", "data-run");
  assert.equal((await call(`/v1/runs/${run}/state`)).at, 1);
});
