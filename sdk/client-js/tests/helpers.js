// The service that REPRISE names, with players, tickets and logs for the tests.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";

import { Client } from "reprise-client";

import { startProxy } from "./proxy.js";

export const KEY = "the-key-of-a-test-backend";
export const SETUP = { faction: "order", leader: "high_cleric" };

const folder = mkdtempSync(join(tmpdir(), "reprise-client-"));
const command = "serve --listen 127.0.0.1:0 --json --log-level error --journal j --head-file head";
const service = spawn(process.env.REPRISE, command.split(" "), {
  cwd: folder,
  env: { ...process.env, REPRISE_TOKEN: KEY },
  stdio: ["ignore", "pipe", "inherit"],
});
after(async () => {
  service.kill();
  await once(service, "exit");
  rmSync(folder, { recursive: true });
});
export const { url } = JSON.parse(await once(createInterface(service.stdout), "line"));

/** A client that goes past any proxy. */
export const admin = new Client(url, KEY);

/** A proxy for one test, and a client that goes through it. */
export async function connect(test) {
  const proxy = await startProxy(url);
  test.after(proxy.close);
  return { proxy, client: new Client(proxy.url, KEY) };
}

export const newName = () => randomBytes(8).toString("hex");

export function openTicket(client, player, paced = false) {
  const game = { ruleset: "autobattler", custody: "ticketed", setup: SETUP };
  return client.openRun({ ...game, players: [player], paced });
}

export function openXiangqi(client) {
  const players = [newName(), newName()];
  return client.openRun({ players, ruleset: "xiangqi", custody: "refereed" });
}

export function falseLog(header, claim = null) {
  const lines = [header, { by: 0, command: "abandon" }, { claim }];
  return lines.map((line) => `${JSON.stringify(line)}\n`).join("");
}

export async function trueLog(header) {
  // The report on a false claim has the true outcome.
  const { report } = await failure(admin.verify(falseLog(header)));
  return falseLog(header, report.outcome);
}

export async function finishRun(player) {
  const { header } = await openTicket(admin, player);
  return admin.submit(await trueLog(header));
}

export async function raiseFlag() {
  const name = `x${newName()}`;
  await finishRun(name);
  await finishRun(name.toUpperCase());
  for (let tries = 0; tries < 50; tries++) {
    for await (const flag of admin.flags({ player: name.toUpperCase() })) return flag.id;
  }
  assert.fail("two names that differ only in case have raised no flag");
}

/** The error with which a promise must be rejected. */
export function failure(promise) {
  return promise.then(
    (value) => assert.fail(`expected an error, and got ${JSON.stringify(value)}`),
    (error) => error,
  );
}

export async function collect(items) {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}
