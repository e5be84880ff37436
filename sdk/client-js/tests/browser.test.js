// The package, bundled for a page of another origin than the service's, in a headless Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";

import { build } from "esbuild";
import { chromium } from "playwright-core";

import { admin, collect, connect, newName, openTicket, trueLog, SETUP } from "./helpers.js";
import { answer, problem } from "./proxy.js";

test("a player's page", async (t) => {
  const { outputFiles } = await build({
    stdin: { contents: 'export * from "reprise-client"', resolveDir: process.cwd() },
    bundle: true,
    platform: "browser",
    globalName: "reprise",
    write: false,
  });
  const executablePath =
    process.env.CHROMIUM ?? execFileSync("which", ["chromium"]).toString().trim();
  const browser = await chromium.launch({ executablePath });
  t.after(() => browser.close());
  const page = await browser.newPage();
  const site = (await connect(t)).proxy;
  const html = '<link rel="icon" href="data:,">';
  site.faults = [answer(200, html, { "Content-Type": "text/html" })];
  await page.goto(site.url);
  await page.addScriptTag({ content: outputFiles[0].text });

  const { proxy } = await connect(t);
  function inPage(token, method, ...parameters) {
    const call = ([url, token, method, parameters]) => {
      const client = new window.reprise.Client(url, token);
      return client[method](...parameters).catch(({ name, code }) => ({ name, code }));
    };
    return page.evaluate(call, [proxy.url, token, method, parameters]);
  }

  const player = `紅/${newName()}`;
  const ruleset = "autobattler";
  const { pass } = await admin.issuePass({ player, ruleset });
  proxy.faults = ["drop", "cut", problem(503, "no_leader")];
  const terms = { players: [player], ruleset, custody: "refereed", setup: SETUP };
  const opened = await inPage(pass, "openRun", terms);
  assert.equal(proxy.requests.length, 4);
  const runs = await collect(admin.runs({ player }));
  assert.deepEqual(
    runs.map(({ run }) => run),
    [opened.run],
  );
  assert.equal((await inPage(pass, "getPlayer", player)).player, player);

  const { run, header, tokens } = await openTicket(admin, player);
  const { receipt } = await inPage(tokens[0], "submit", await trueLog(header));
  assert.equal((await inPage(tokens[0], "checkReceipt", receipt, { player, ruleset })).run, run);

  proxy.faults = [answer(307, "", { Location: `${site.url}v1/me` })];
  assert.deepEqual(await inPage(pass, "getMe"), { name: "Unavailable", code: "redirect" });
  assert.equal(site.requests.length, 1);
});
