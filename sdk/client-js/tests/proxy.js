// A proxy on loopback that serves the service under a path prefix, and fails as it is told.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, request as send } from "node:http";
import { buffer } from "node:stream/consumers";

const PREFIX = "/games/reprise";

/** An answer of the proxy's own. The service never gets the request. */
export const answer = (status, body = "<html>", headers = {}) => ({ status, body, headers });

export function problem(status, code, retryAfter = "0") {
  const headers = { "Content-Type": "application/problem+json", "Retry-After": retryAfter };
  return answer(status, JSON.stringify({ status, code, detail: "from the proxy" }), headers);
}

export async function startProxy(serviceUrl) {
  const proxy = {
    // Each request takes the first of these, until none is left. It is an `answer`, or else the
    // service carries the request out, and its answer goes astray: "drop", "cut", "hang" or "stall".
    faults: [],
    requests: [],
    afterService() {},
  };

  async function askService({ url, method, headers }, body) {
    assert.ok(url.startsWith(`${PREFIX}/`));
    const options = { path: url.slice(PREFIX.length), method, headers, agent: false };
    const [response] = await once(send(serviceUrl, options).end(body), "response");
    const real = answer(response.statusCode, await buffer(response), response.headers);
    // The client's connection stays open, so that faults also hit one that is used again.
    delete real.headers.connection;
    await proxy.afterService();
    return real;
  }

  const server = createServer(async (request, response) => {
    const body = await buffer(request);
    let fault;
    if (request.method !== "OPTIONS") {
      proxy.requests.push({ headers: request.headers, body, time: performance.now() });
      fault = proxy.faults.shift();
    }
    const reply = fault?.status ? fault : await askService(request, body);
    if (fault === "hang") return;
    if (fault === "drop") return response.destroy();
    response.writeHead(reply.status, { "access-control-allow-origin": "*", ...reply.headers });
    if (fault === "cut") response.write(reply.body.subarray(0, -5), () => response.destroy());
    else if (fault === "stall") response.write(reply.body.subarray(0, -5));
    else response.end(reply.body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return Object.assign(proxy, {
    url: `http://127.0.0.1:${server.address().port}${PREFIX}/`,
    close: () => server.close().closeAllConnections(),
  });
}
