// The game's backend. It holds the service's key, hands out tickets, and serves the page.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

/** Nothing else in this folder may be served, since the journal with its secrets is here too. */
const PUBLIC_FILE = /^\/(page\/\w+|drawing\/\w+|dist\/game)\.(html|css|js)$/;
/** @type {Record<string, string>} */
const TYPES = { html: "text/html", css: "text/css", js: "text/javascript" };
const TICKET_SECONDS = 600;

/** @param {{service: string, key: string, setup: object}} options */
export function createBackend({ service, key, setup }) {
  /** @param {string} path @param {object} [body] */
  async function call(path, body) {
    const response = await fetch(service + path, {
      method: body ? "POST" : "GET",
      headers: { Authorization: `Bearer ${key}` },
      body: JSON.stringify(body),
    });
    const answer = await response.json();
    if (!response.ok) throw Object.assign(new Error(answer.detail), { status: response.status });
    return answer;
  }

  /** Making the same challenge again is safe, so no timer is needed for a new day. */
  async function todaysChallenge() {
    const day = new Date().toISOString().slice(0, 10);
    // It stays open long enough for a run that begins just before midnight.
    const closesAt = new Date(Date.parse(day) + (24 * 3600 + TICKET_SECONDS) * 1000);
    const id = `comets-${day}`;
    await call("/v1/challenges", {
      id,
      ruleset: "comets",
      custody: "ticketed",
      setup,
      attempts: 20,
      pace: { pause_seconds: 60, outage_seconds: 15 },
      closes_at: closesAt.toISOString(),
    });
    return id;
  }

  /** @param {import("node:http").IncomingMessage} request @returns {Promise<[string, string]>} */
  async function answer(request) {
    const [path] = (request.url ?? "").split("?");
    if (request.method === "POST" && path === "/tickets") {
      // A real game takes the player from its own sign-in, and never from the request's body.
      if (!(Number(request.headers["content-length"]) <= 1024)) throw new Error("too long a name");
      const { player } = /** @type {{player: string}} */ (await json(request));
      const challenge = await todaysChallenge();
      const attempt = { challenge, players: [player], deadline_seconds: TICKET_SECONDS };
      const ticket = await call("/v1/runs", attempt);
      return ["application/json", JSON.stringify({ service, ticket })];
    }
    if (path === "/leaderboard") {
      const board = await call(`/v1/challenges/${await todaysChallenge()}/leaderboard?limit=10`);
      return ["application/json", JSON.stringify(board.entries)];
    }
    const [file, , type] = PUBLIC_FILE.exec(path === "/" ? "/page/index.html" : path) ?? [];
    const text =
      file && (await readFile(new URL(`.${file}`, import.meta.url), "utf8").catch(() => ""));
    if (!text) throw Object.assign(new Error("no such file"), { status: 404 });
    return [TYPES[type], text];
  }

  return createServer((request, response) => {
    answer(request).then(
      ([type, body]) => response.writeHead(200, { "Content-Type": type }).end(body),
      ({ status = 400, message }) =>
        response.writeHead(status).end(JSON.stringify({ detail: message })),
    );
  });
}
