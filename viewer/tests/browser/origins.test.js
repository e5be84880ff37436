// A game's own page, on another origin than the service: the browser guide, and CORS.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer, request as forward } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { folder, open, reprise, ROOT, serve } from "./harness.js";

/** How the manual of release 0.1 submits a ticket. Pages that copied it must work. */
const RELEASED_FETCH = `await fetch(\`\${service}/v1/submissions\`, {
  method: "POST",
  headers: { Authorization: \`Bearer \${ticket.tokens[0]}\` },
  body: run.toRpl(),
});`;

function codeBlocks(page, language) {
  const parts = readFileSync(join(ROOT, "docs", page), "utf8").split("```" + language + "\n");
  return parts.slice(1).map((part) => part.split("```")[0]);
}

/** Starts an HTTP server, and gives it with its origin. */
async function listen(t, handler) {
  const server = createServer(handler);
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return { server, origin: `http://127.0.0.1:${server.address().port}` };
}

/** Serves files by their paths, on an origin of their own. */
async function site(t, files = { "/": "<p>A game" }) {
  const { origin } = await listen(t, ({ url }, response) => {
    response.setHeader("Content-Type", url.endsWith(".js") ? "text/javascript" : "text/html");
    response.end(files[url]);
  });
  return origin;
}

/**
 * One player's way to the service, under a path prefix. The test can cut it, lose an answer on it,
 * and have it refuse a command as the service does past a player's share. Playwright's own
 * interception would answer the preflights itself.
 */
async function network(t, service) {
  const state = { isCut: false, losesAnswer: false, retryAfter: null, commands: [], polls: 0 };
  const { server, origin } = await listen(t, (request, response) => {
    const { method, headers, url } = request;
    if (state.isCut) return response.destroy();
    if (method === "GET") state.polls++;
    if (method === "POST") state.commands.push(performance.now());
    if (method === "POST" && state.retryAfter) {
      response.writeHead(429, {
        "Access-Control-Allow-Origin": "*",
        "Access-Control-Expose-Headers": "Retry-After",
        "Retry-After": state.retryAfter,
      });
      state.retryAfter = null;
      return response.end('{"code":"rate_limited"}');
    }
    const target = service + url.slice("/reprise".length);
    const forwarded = forward(target, { method, headers }, (answer) => {
      response.writeHead(answer.statusCode, answer.headers);
      if (method !== "POST" || !state.losesAnswer) return answer.pipe(response);
      state.losesAnswer = false;
      response.write("{", () => response.destroy());
    });
    response.on("close", () => forwarded.destroy());
    request.pipe(forwarded.on("error", () => response.destroy()));
  });
  const cut = () => ((state.isCut = true), server.closeAllConnections());
  return Object.assign(state, { origin, cut });
}

/** Opens the guide's page for one seat. Only the service's address differs from the guide. */
async function guidePage(t, service, { run, tokens }, seat) {
  const link = await network(t, service);
  const [html] = codeBlocks("guides/browser.md", "html");
  const [calls, play] = codeBlocks("guides/browser.md", "js");
  const origin = await site(t, {
    "/": html,
    "/service.js": calls.replace("http://127.0.0.1:7377", `${link.origin}/reprise`),
    "/play.js": play,
  });
  const settings = { origins: [link.origin], ready: "#status", expected: /Failed to load/ };
  const page = await open(t, `${origin}/#run=${run}&token=${tokens[seat]}`, settings);
  return {
    link,
    says: (words) => page.locator("#status", { hasText: words }).waitFor(),
    play: (name) => page.getByRole("button", { name, exact: true }).click(),
    events: () => page.locator("#events li").allTextContents(),
    reload: () => page.reload(),
  };
}

test("the guide's page plays a game through a lost connection and a 429", async (t) => {
  const { url, call } = await serve(t);
  const terms = { ruleset: "xiangqi", custody: "refereed", players: ["ann", "bo"] };
  const opened = await call("/v1/runs", terms);
  const ann = await guidePage(t, url, opened, 0);
  const bo = await guidePage(t, url, opened, 1);
  await bo.says("Waiting for the opponent");
  await ann.play("h2e2");
  await bo.says("Your move");
  assert.ok(bo.link.polls <= 3, "a waiting page holds one request open");

  bo.link.cut();
  await bo.says("Reconnecting");
  bo.link.isCut = false;
  await bo.says("Your move");

  // Ann is offline for two events: Bo's move, and her own from another device.
  await ann.says("Waiting for the opponent");
  ann.link.cut();
  await ann.says("Reconnecting");
  bo.link.losesAnswer = true;
  await bo.play("h9g7");
  const events = `/v1/runs/${opened.run}/events`;
  const { turn } = await call(`${events}?after=1`, undefined, opened.tokens[0]);
  await call(events, { head: turn.head, command: { move: "h0g2" } }, opened.tokens[0]);
  ann.link.isCut = false;
  await ann.says("Waiting for the opponent");
  await bo.play("i9h9");

  await ann.says("Your move");
  ann.link.retryAfter = "3";
  await ann.play('"resign"');
  for (const player of [ann, bo]) await player.says("The game is over: 0-1");
  const [refused, repeated] = ann.link.commands.slice(-2);
  assert.ok(repeated - refused > 2900);
  assert.equal(bo.link.commands.length, 3, "the command whose answer was lost is sent again");

  const expected = ["you", "the opponent", "you", "the opponent", "you"].map(
    (who, index) => `Event ${index + 1} by ${who}`,
  );
  assert.deepEqual(await ann.events(), expected);
  await ann.reload();
  await ann.says("The game is over");
  assert.deepEqual(await ann.events(), expected);
});

/** A blank page on a second origin, which may call the service. */
async function blankPage(t, service, origin) {
  const settings = { origins: [service], ready: "p", expected: /Failed to load|CORS policy/ };
  return open(t, origin ?? (await site(t)), settings);
}

/** Opens a ticket, and gives it with the binary log of a player who gives up at once. */
async function playedTicket(call) {
  const setup = { faction: "order", leader: "high_cleric" };
  const terms = { ruleset: "autobattler", custody: "ticketed", players: ["ann"], setup };
  const ticket = await call("/v1/runs", terms);
  const lines = [ticket.header, { by: 0, command: "abandon" }];
  const text = (claim) => [...lines, { claim }].map((line) => JSON.stringify(line)).join("\n");
  const { outcome } = await call("/v1/verify", Buffer.from(text(null)));
  writeFileSync(join(folder, "ticket.jsonl"), text(outcome));
  reprise(["export", "ticket.jsonl", "--out", `${ticket.run}.rpl`]);
  return { ticket, log: [...readFileSync(join(folder, `${ticket.run}.rpl`))] };
}

test("the manual's fetch submits a ticket from another origin", async (t) => {
  const { url, call } = await serve(t);
  const page = await blankPage(t, url);
  const [example] = codeBlocks("wasm.md", "js");
  for (const code of [RELEASED_FETCH, example.slice(example.indexOf("await fetch"))]) {
    const { ticket, log } = await playedTicket(call);
    const answer = await page.evaluate(`(async (service, ticket, run) => {
      const response = ${code}
      return response.json();
    })(${JSON.stringify(url)}, ${JSON.stringify(ticket)}, { toRpl: () => Uint8Array.of(${log}) })`);
    assert.deepEqual([answer.verdict, answer.assurance], ["verified", "ticketed"]);
  }
});

test("a page uploads a log that it has gzipped", async (t) => {
  const { url, call } = await serve(t);
  const page = await blankPage(t, url);
  const upload = async ({ url, ticket, log }) => {
    const plain = new Blob([Uint8Array.from(log)]).stream();
    const body = await new Response(plain.pipeThrough(new CompressionStream("gzip"))).blob();
    const headers = { Authorization: `Bearer ${ticket.tokens[0]}`, "Content-Encoding": "gzip" };
    return (await fetch(`${url}/v1/submissions`, { method: "POST", headers, body })).json();
  };
  const answer = await page.evaluate(upload, { url, ...(await playedTicket(call)) });
  assert.equal(answer.verdict, "verified");
});

/** Runs in a page. It gives what a script there can read of an answer, or the error's name. */
async function read([url, request]) {
  try {
    const response = await fetch(url, request);
    const { code } = await response.json();
    return { status: response.status, code, retryAfter: response.headers.get("Retry-After") };
  } catch (error) {
    return error.name;
  }
}

test("a page on another origin can read an error", async (t) => {
  const { url, key } = await serve(t);
  const page = await blankPage(t, url);
  const headers = {
    Authorization: `Bearer ${key}`,
    "Content-Type": "application/json",
    "Idempotency-Key": "first",
  };
  for (const [path, request, status, code] of [
    ["/v1/me", { headers: { Authorization: "Bearer forged" } }, 401, "bad_token"],
    ["/v1/nothing", { headers }, 404, "no_such_route"],
    ["/v1/runs", { method: "POST", headers, body: "{" }, 400, "bad_json"],
  ]) {
    const answer = await page.evaluate(read, [url + path, request]);
    assert.deepEqual(answer, { status, code, retryAfter: null });
  }
});

test("a page on another origin can read Retry-After", async (t) => {
  const { url } = await serve(t, "--address-rate", "1");
  const page = await blankPage(t, url);
  const burst = Array.from({ length: 30 }, () => page.evaluate(read, [`${url}/v1/me`]));
  const refused = (await Promise.all(burst)).find(({ status }) => status === 429);
  assert.equal(refused?.code, "rate_limited");
  assert.match(refused.retryAfter, /^[1-9]\d*$/);
});

test("--allow-origin lets the named origin in, and keeps another out", async (t) => {
  const named = await site(t);
  const { url, key, call } = await serve(t, "--allow-origin", `https://example.com,${named}`);
  const body = JSON.stringify({ ruleset: "duel", custody: "refereed", players: ["ann", "bo"] });
  const request = { method: "POST", headers: { Authorization: `Bearer ${key}` }, body };
  const inside = await blankPage(t, url, named);
  const outside = await blankPage(t, url);
  assert.equal((await inside.evaluate(read, [`${url}/v1/runs`, request])).status, 201);
  assert.equal(await outside.evaluate(read, [`${url}/v1/runs`, request]), "TypeError");
  assert.equal(await outside.evaluate(read, [`${url}/healthz`]), "TypeError");
  assert.equal((await call("/v1/runs")).runs.length, 1);
});
