// `submit`, against a stand-in for a service that is busy.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { test } from "node:test";
import { submit } from "../src/native/submit.js";

const LOG = Uint8Array.of(1, 2, 3);

/** Gives these answers in turn, and records each request. */
async function answering(t, ...answers) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push({ path: request.url, body: await buffer(request), at: performance.now() });
    const { status, retryAfter, ...body } = answers.shift();
    response.writeHead(status, retryAfter && { "Retry-After": retryAfter });
    response.end(JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

test("a log is sent again after Retry-After, under a path prefix", async (t) => {
  const { url, requests } = await answering(
    t,
    { status: 429, retryAfter: "2", code: "rate_limited" },
    { status: 503 },
    { status: 200, verdict: "verified" },
  );
  assert.deepEqual(await submit(new URL("/reprise/", url), "token", LOG), { verdict: "verified" });
  assert.deepEqual(
    requests.map(({ path, body }) => [path, [...body]]),
    Array(3).fill(["/reprise/v1/submissions", [...LOG]]),
  );
  assert.ok(requests[1].at - requests[0].at > 1900);
});

test("a refusal, and a wait of over a minute, are the caller's to handle", async (t) => {
  const { url } = await answering(
    t,
    { status: 403, code: "forbidden" },
    { status: 429, retryAfter: "61", code: "rate_limited" },
  );
  await assert.rejects(submit(url, "token", LOG), { code: "forbidden" });
  await assert.rejects(submit(url, "token", LOG), { code: "rate_limited" });
});
