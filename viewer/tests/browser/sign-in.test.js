// Signing in and out on a browser that several players share, and while the service is away.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { open, serve } from "./harness.js";

const FAILED = { expected: /Failed to load resource/ };

const signInForm = (page) => page.getByLabel("Token").waitFor();
const playingAs = (page, name) => page.locator(".masthead bdi", { hasText: name }).waitFor();

async function linkFor({ url, call }, player, more) {
  const { pass } = await call("/v1/passes", { player, ruleset: "fleet", ...more });
  return `${url}/#token=${pass}`;
}

async function newTab(page, url) {
  const tab = await page.context().newPage();
  await tab.goto(url);
  return tab;
}

test("an expired link does not fall back to the previous player", async (t) => {
  const service = await serve(t);
  const expired = await linkFor(service, "bo", { life_seconds: 1 });
  const page = await open(t, await linkFor(service, "ann"), FAILED);
  await playingAs(page, "ann");
  await sleep(1100);
  const tab = await newTab(page, expired);
  assert.match(await tab.textContent("[role=alert]"), /expired/);
  await tab.reload();
  await signInForm(tab);
  // The previous player's own tab goes on, and does not hand its pass back to the browser.
  await page.reload();
  await playingAs(page, "ann");
  await tab.reload();
  await signInForm(tab);
});

test("Sign out holds in every tab, and forgets only that player's runs", async (t) => {
  const service = await serve(t);
  async function startAs(page) {
    await page.getByRole("button", { name: "Start the run" }).click();
    return page.getAttribute("main[data-run]", "data-run");
  }
  const other = await open(t, await linkFor(service, "bo"));
  const otherRun = await startAs(other);
  const page = await newTab(other, await linkFor(service, "ann"));
  const run = await startAs(page);
  const awake = await newTab(page, page.url());
  const away = await newTab(page, page.url());
  for (const tab of [awake, away]) await playingAs(tab, "ann");
  // A tab that has left the page cannot be told, but still has its copy of the pass.
  await away.goto(`${service.url}/healthz`);

  await page.getByRole("button", { name: "Sign out" }).click();
  await signInForm(awake);
  await away.goto(`${service.url}/#play`);
  await signInForm(away);
  await page.reload();
  await signInForm(page);
  const kept = await page.evaluate(() => JSON.stringify([localStorage, sessionStorage]));
  assert.ok(!kept.includes(run) && !kept.includes('"ann') && kept.includes(otherRun), kept);
  await other.reload();
  await playingAs(other, "bo");
});

test("a 502 on a reload or on a new link is tried again, and asks for no token", async (t) => {
  const service = await serve(t);
  const page = await open(t, await linkFor(service, "ann"), FAILED);
  await playingAs(page, "ann");
  const badGateway = (route) => route.fulfill({ status: 502, body: "<h1>Bad Gateway</h1>" });
  for (const player of ["ann", "bo"]) {
    await page.route("**/v1/**", badGateway);
    if (player === "bo") await page.goto(await linkFor(service, "bo"));
    await page.reload();
    await page.getByText("The page keeps trying").waitFor();
    assert.equal(await page.getByLabel("Token").count(), 0);
    await page.unrouteAll();
    await playingAs(page, player);
  }
});
