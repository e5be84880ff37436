// Shows a game's drawing code by itself, with a live scene of the test's choice. A service draws
// its own seeds, so only here can a test visit chosen states and try every control in them.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { ReplayStates } from "../../web/states.js";
import { open, replayOf, reprise, ROOT } from "./harness.js";

/** Opens a page that has the modules and style sheets of `games/<game>/web`. */
export async function openDrawing(t, game, settings) {
  const web = `games/${game}/web`;
  const own = readdirSync(join(ROOT, web), { recursive: true }).sort();
  const sheets = ["viewer/web/base.css", "viewer/web/frame/frame.css"]
    .concat(own.filter((name) => name.endsWith(".css")).map((name) => `${web}/${name}`))
    .map((path) => readFileSync(join(ROOT, path), "utf8"));
  const html = `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">
    <style>${sheets.join("\n")} html { overflow: auto; --hidden-below: 0px }</style>
    <script type="importmap">{"imports": {"reprise/": "/viewer/web/"}}</script>
    <script type="module">
      import { render } from "reprise/dom.js";
      import * as game from "/${web}/index.js";
      Object.assign(window, { game, show: (it) => render(document.querySelector(".stage"), it) });
    </script>
    <div class="stage"></div>`;
  const server = createServer(({ url }, answer) => {
    answer.setHeader("Content-Type", url === "/" ? "text/html" : "text/javascript");
    answer.end(url === "/" ? html : readFileSync(join(ROOT, url)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  return open(t, `http://127.0.0.1:${server.address().port}/`, { ...settings, ready: "html" });
}

/** The scenes in which a player of this log stands after each of these events. */
export function liveScenes(log, moments, player = 0) {
  const replay = replayOf(log);
  const states = new ReplayStates(replay);
  return moments.map((at) => {
    const flags = ["--at", String(at), "--as", String(player), "--json"];
    const { state, legal } = JSON.parse(reprise(["state", log, ...flags]));
    return {
      content: replay.catalogue,
      players: replay.players,
      player,
      state,
      event: { ...states.event(at), state },
      before: states.event(at - 1),
      effect: 0,
      isLive: true,
      isRated: true,
      legal: legal.map(({ command }) => command),
    };
  });
}

/**
 * Asserts that one or two presses, or a button of the page's bar, give each legal command and no
 * other; that each of those controls can be pointed at and focused; and that no selection moves one.
 */
export async function assertPlayable(page, scene) {
  const { given, faults } = await page.evaluate(pressEverything, scene);
  const where = `after event ${scene.event.at}`;
  assert.deepEqual(faults, [], where);
  assert.deepEqual(given.sort(), scene.legal.map((it) => JSON.stringify(it)).sort(), where);
}

/** The outlines of some elements, as text to compare. */
export function layoutOf(page, selector) {
  return page.$$eval(selector, (all) => {
    scrollTo(0, 0);
    return JSON.stringify(all.map((it) => it.getBoundingClientRect()));
  });
}

/** The kinds of the legal commands in these scenes, sorted. */
export function kindsIn(scenes) {
  const kindOf = (command) => (typeof command === "string" ? command : Object.keys(command)[0]);
  return [...new Set(scenes.flatMap(({ legal }) => legal.map(kindOf)))].sort();
}

/** Runs in the page. */
function pressEverything(scene) {
  const given = new Set();
  const faults = new Set();
  let pressed;
  const play = (command) => (pressed.command = command);
  const select = (selected) => (pressed.selected = selected);
  const draw = (selected) =>
    window.show(window.game.draw(scene.state, { ...scene, selected, select, play }));
  const controls = () => [...document.querySelectorAll(".stage *")].filter((it) => it.onclick);
  const nameOf = (control) => control.ariaLabel ?? control.textContent;

  /** Where each control is. The offset of a sticky panel depends on the scrolling. */
  function places() {
    for (const it of document.querySelectorAll("*"))
      if (it.scrollLeft || it.scrollTop) it.scrollTo(0, 0);
    return new Map(
      [...document.querySelectorAll("button")].map((it) => {
        const { x, y } = it.getBoundingClientRect();
        return [it, `${x} ${y}`];
      }),
    );
  }

  function checkReach(control) {
    control.scrollIntoView({ block: "center", inline: "center" });
    const { x, y, width, height } = control.getBoundingClientRect();
    const top = document.elementFromPoint(x + width / 2, y + height / 2);
    if (!control.contains(top)) faults.add(`covered: ${nameOf(control)}`);
    if (Math.min(width, height) < 24) faults.add(`too small: ${nameOf(control)}`);
    if (control.tabIndex < 0) faults.add(`no tab stop: ${nameOf(control)}`);
  }

  /** Presses each control on show, and returns the selections that this makes. */
  function pressAll(isFirst) {
    return controls().flatMap((control) => {
      pressed = {};
      control.onclick();
      if (isFirst || pressed.command) checkReach(control);
      if (pressed.command) given.add(JSON.stringify(pressed.command));
      return pressed.selected && !pressed.command ? [pressed.selected] : [];
    });
  }

  draw(null);
  const before = places();
  const height = document.body.offsetHeight;
  for (const selected of pressAll(true)) {
    draw(selected);
    for (const [control, place] of places()) {
      if (before.has(control) && before.get(control) !== place)
        faults.add(`moved: ${nameOf(control)}`);
    }
    if (document.body.offsetHeight !== height) faults.add("the picture's height changed");
    if (document.documentElement.scrollWidth > innerWidth) faults.add("the picture is too wide");
    if (!document.querySelector(".prompt")?.textContent) faults.add("no prompt");
    pressAll(false);
  }
  for (const { command } of window.game.buttons(scene.state, scene)) {
    if (scene.legal.includes(command)) given.add(JSON.stringify(command));
  }
  return { given: [...given], faults: [...faults] };
}
