// What the tests of the console share: players to act on, and the steps that an operator takes.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { setTimeout as sleep } from "node:timers/promises";
import { open } from "./harness.js";

export const MARKUP = '<img src=x onerror="alert(1)">/?#&%';
export const SETUP = { faction: "order", leader: "high_cleric" };

export const refused = (...statuses) => ({
  expected: new RegExp(`status of (${statuses.join("|")})`),
});

/** Plays a rated game of xiangqi, which `loser` resigns. Returns the run's id. */
export async function defeat({ call }, winner, loser) {
  const request = { ruleset: "xiangqi", custody: "refereed", players: [winner, loser] };
  const { run } = await call("/v1/runs", request);
  const post = (head, by, command) => call(`/v1/runs/${run}/events`, { head, by, command });
  await post((await post(run, 0, { move: "h2e2" })).head, 1, "resign");
  return run;
}

/** Opens the console with the service's own key, at the address that `fields` give. */
export function openConsole(t, { url, key }, fields, options) {
  const hash = new URLSearchParams({ token: key, ...fields });
  return open(t, `${url}/#${hash}`, { ready: ".results[aria-busy=false]", ...options });
}

export function press(scope, role, name) {
  return scope.getByRole(role, { name, exact: true }).click();
}

export function region(page, name) {
  return page.getByRole("region", { name, exact: true }).last();
}

/** Waits until `read` gives the value, and fails with the difference if it never does. */
export async function eventually(read, wanted) {
  for (let tries = 0; tries < 200; tries++) {
    if (isDeepStrictEqual(await read(), wanted)) return;
    await sleep(50);
  }
  assert.deepEqual(await read(), wanted);
}

/** Waits until the table in `scope` has these rows, in the columns with these headings. */
export function assertTable(scope, headings, wanted) {
  const read = (rows, headings) =>
    rows.map((row) => headings.map((it) => row.querySelector(`[data-label="${it}"]`)?.textContent));
  return eventually(() => scope.locator(".records tbody tr").evaluateAll(read, headings), wanted);
}

/** Presses a button, and fills in the dialog that it opens. `fields` are by their labels. */
export async function begin(page, button, fields, scope = page) {
  await press(scope, "button", button);
  const dialog = page.getByRole("dialog");
  for (const [label, value] of Object.entries(fields)) {
    await dialog.getByLabel(label, { exact: true }).fill(value);
  }
  return dialog;
}

/** Presses a dialog's button, and waits until the screen has said `done` and is loaded again. */
export async function confirm(page, button, done) {
  await press(page.getByRole("dialog"), "button", button);
  await page.locator(".notices").getByText(done).waitFor();
  await page.waitForSelector(".results[aria-busy=false]");
}

/** Presses a button that saves a file, and gives the file's path and JSON. */
export async function download(page, button) {
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, "button", button)]);
  const path = await file.path();
  return { path, json: JSON.parse(readFileSync(path, "utf8")) };
}

/** The status with which the service answers a GET with this token. */
export async function statusOf({ url }, path, token) {
  return (await fetch(url + path, { headers: { Authorization: `Bearer ${token}` } })).status;
}
