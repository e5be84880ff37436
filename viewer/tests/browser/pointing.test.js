// Playing in the picture: what drawing code may ask for, and the guard against second presses.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { ROOT, screenshot, serve, settle, TOUCH_PHONE } from "./harness.js";
import {
  button,
  eventOf,
  give,
  inPicture,
  invite,
  inviteGuest,
  nextTurn,
  openDrawn,
} from "./playing.js";
import { press, rest, runOf, start, startAgainstBot, turnOf, waitFor } from "./playing.js";

/** A duel with two buttons that always buy something, so that every second press could spend. */
function shop(h) {
  const style = { width: "150px", height: "50px" };
  return {
    draw(view, { legal, play, isLive, isRated }) {
      const offers = legal.filter((command) => command.buy);
      const offer = (id, command) => h("button", { id, style, onclick: () => play(command) }, id);
      const place = legal.find((command) => command.place)?.place;
      const backwards = place && Object.fromEntries(Object.entries(place).reverse());
      return [
        h("div", null, offer("first", offers[0]), offer("last", offers.at(-1))),
        h("div", null, offer("place", { place: backwards })),
        h("output", null, JSON.stringify({ isLive, isRated, legal })),
      ];
    },
    buttons: (_, { legal }) => [
      { command: "lock", label: "Lock in", isMain: true },
      { command: legal.find((command) => command.buy) ?? null, label: "Buy" },
      { command: "resign", label: "Resign", question: "<b>Really</b> resign?" },
    ],
  };
}

async function ownCommands({ call }, page) {
  const { events } = await call(`/v1/runs/${await runOf(page)}/events?as=0&after=0&wait=0`);
  return events.filter(({ by }) => by === 0).map(({ command }) => command);
}

async function centreOf(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return [x + width / 2, y + height / 2];
}

/**
 * Gives a function that makes clicks. Each carries its own time, so a slow machine cannot stretch the
 * 200 ms before one that `isSoon`.
 */
async function timedClicks(page) {
  const client = await page.context().newCDPSession(page);
  let timestamp = 0;
  return ([x, y], isSoon) =>
    async () => {
      timestamp = isSoon ? timestamp + 0.2 : Date.now() / 1000;
      for (const type of ["mousePressed", "mouseReleased"]) {
        await client.send("Input.dispatchMouseEvent", {
          type,
          x,
          y,
          button: "left",
          clickCount: 1,
          timestamp,
        });
      }
    };
}

test("a picture gets the legal commands and gives them, and the bar asks its question", async (t) => {
  const service = await serve(t);
  const page = await openDrawn(t, service, "duel", shop);
  await screenshot(page, "lobby-two");
  await startAgainstBot(page);
  await nextTurn(page);
  const legal = (await turnOf(service, page)).legal.map(({ command }) => command);
  const scene = JSON.parse(await inPicture(page, "output").textContent());
  assert.deepEqual(scene, { isLive: true, isRated: false, legal });
  assert.ok(await button(page, "Lock in").isDisabled());
  assert.ok(await page.locator("[data-command]").first().isHidden());

  await give(page, inPicture(page, "#first"));
  await give(page, inPicture(page, "#place"));
  const [bought, placed] = await ownCommands(service, page);
  assert.deepEqual([bought, placed.place.unit], [legal[0], legal[0].buy.unit]);
  await screenshot(page, "pointing");

  await press(page, button(page, "Resign"));
  assert.equal(await page.textContent(".question"), "<b>Really</b> resign?");
  await page.keyboard.press("Escape");
  await give(page, button(page, "Lock in"));
  await waitFor(page, "frames");
  await screenshot(page, "pointing-frames");
  assert.deepEqual(JSON.parse(await inPicture(page, "output").textContent()).legal, []);
  assert.equal(await page.locator("[data-outcome]").count(), 0);
  assert.equal(await nextTurn(page), "over");
  await screenshot(page, "pointing-over");
});

test("drawing code gives no command but a legal one, for a real press, once", async (t) => {
  const greedy = (h) => ({
    draw(_, { legal, play }) {
      const offers = legal.filter((command) => command.buy);
      const forge = () => {
        for (const id of [undefined, 0, 1, 2, 3]) {
          postMessage({ kind: "press", id, value: { time: id * 1e6, key: String(id) } });
          postMessage({ kind: "play", id, value: offers[0] });
        }
      };
      forge();
      const cycle = {};
      cycle.buy = cycle;
      const act = (id, props) => h("button", { id, ...props }, id);
      return [
        act("hover", { onpointerenter: forge }),
        act("illegal", {
          onclick: () => ["lock", cycle, { ...offers[0], more: 1n }].forEach(play),
        }),
        act("late", { onclick: () => setTimeout(forge, 50) }),
        // This also never says that it has handled the press, and goes on asking in later turns.
        act("all", {
          onclick() {
            const post = postMessage;
            globalThis.postMessage = (it, more) => it.kind === "handled" || post(it, more);
            offers.forEach(play);
            setInterval(() => offers.forEach(play), 20);
          },
        }),
      ];
    },
  });
  const service = await serve(t);
  const page = await openDrawn(t, service, "duel", greedy);
  await startAgainstBot(page);
  await nextTurn(page);
  const posts = [];
  page.on("request", (it) => it.method() === "POST" && posts.push(it.postDataJSON().command));
  for (const id of ["#hover", "#illegal", "#late"]) await press(page, inPicture(page, id));
  await sleep(300);
  assert.deepEqual(posts, []);
  const { at, legal } = await turnOf(service, page);
  await inPicture(page, "#all").click();
  await page.waitForSelector(`main[aria-busy=false]:not([data-at="${at}"])`);
  await sleep(700);
  assert.deepEqual(posts, [legal[0].command]);
});

test("a setup is chosen in the picture, and Start waits until it has no problem", async (t) => {
  const heroes = (h) => ({
    draw: () => null,
    firstSetup: (_, last) => last ?? { heroes: [null, null] },
    setupProblem: ({ heroes }) => (heroes[0] ? undefined : "Choose a hero."),
    drawSetup: (setup, { choose, player }) =>
      h(
        "button",
        { onclick: () => choose({ heroes: ["xiaohe", null] }) },
        `${setup.heroes} ${player}`,
      ),
    buttons: () => [{ command: "resign", label: "Resign" }],
  });
  const service = await serve(t);
  const page = await openDrawn(t, service, "xiangqi", heroes);
  await page.getByText("Choose a hero.").waitFor();
  assert.ok(await button(page, "Start the game").isDisabled());
  await press(page, inPicture(page, "button"));
  const { setup } = await service.call(`/v1/runs/${await startAgainstBot(page)}`);
  assert.deepEqual(setup.heroes, ["xiaohe", null]);
  await give(page, button(page, "Resign"));
  await press(page, button(page, "New game"));
  await waitFor(page, "lobby");
  assert.equal(await inPicture(page, "button").textContent(), "xiaohe, 0");
});

test("no second press spends, and quick presses of different things do", async (t) => {
  const service = await serve(t);
  const page = await openDrawn(t, service, "duel", shop);
  await startAgainstBot(page);
  await nextTurn(page);
  /** Asserts how many commands some presses give, and sells what they have bought. */
  async function assertGives(count, presses) {
    const before = (await ownCommands(service, page)).length;
    const at = await eventOf(page);
    await page.keyboard.press("Shift");
    await presses();
    await rest(page, at + count);
    await sleep(300);
    await waitFor(page, "turn");
    assert.equal((await ownCommands(service, page)).length - before, count);
    for (const { unit } of (await turnOf(service, page)).state.sides[0].units) {
      const { run, head } = await turnOf(service, page);
      const command = { sell: { unit } };
      await rest(page, (await service.call(`/v1/runs/${run}/events`, { head, by: 0, command })).at);
    }
  }
  /** Two presses, of which the second comes once the first has changed the picture. */
  const twice = (first, second) => async () => {
    const at = await eventOf(page);
    await first();
    await rest(page, at + 1);
    await second();
  };
  const click = await timedClicks(page);
  const first = await centreOf(inPicture(page, "#first"));
  const last = await centreOf(inPicture(page, "#last"));
  const buy = await centreOf(button(page, "Buy"));

  await assertGives(1, () => page.mouse.dblclick(...first));
  await assertGives(1, twice(click(first), click(first, true)));
  await assertGives(1, twice(click(first), click([first[0] + 40, first[1]], true)));
  await assertGives(1, twice(click(buy), click(buy, true)));
  await assertGives(2, twice(click(first), click(last, true)));
  await assertGives(
    2,
    twice(click(first), () => sleep(550).then(click(first))),
  );
  for (const target of [inPicture(page, "#first"), button(page, "Buy")]) {
    await target.focus();
    const hold = () => page.keyboard.down("Enter");
    await assertGives(
      1,
      twice(hold, () => sleep(550).then(hold)),
    );
    await page.keyboard.up("Enter");
  }
});

test("on a phone, a double tap on Skip does not press the button that takes its place", async (t) => {
  const nextStep = () => ({
    draw: () => null,
    firstSetup: () => ({ faction: "order", leader: "high_cleric" }),
    drawSetup: () => null,
    // The main button always has a command: Fight, or else whatever leads to it.
    buttons(_, { legal }) {
      const command = legal.includes("fight") ? "fight" : legal.find((it) => it.pick ?? it.place);
      return [{ command: command ?? null, label: "Go on", isMain: true }];
    },
  });
  const service = await serve(t);
  const page = await openDrawn(t, service, "autobattler", nextStep, TOUCH_PHONE);
  await start(page);
  while ((await waitFor(page, "turn", "frames")) === "turn")
    await give(page, button(page, "Go on"));
  await screenshot(page, "pointing-frames-phone");
  const at = await eventOf(page);
  const [x, y] = await centreOf(page.locator(".bar .main"));
  const client = await page.context().newCDPSession(page);
  await page.keyboard.press("Shift");
  const time = Date.now() / 1000;
  async function tap(drift, timestamp) {
    const touchPoints = [{ x: x + drift, y }];
    await client.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints, timestamp });
    await client.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [], timestamp });
  }
  await tap(0, time);
  await rest(page, at);
  assert.deepEqual(await centreOf(button(page, "Go on")), [x, y]);
  await tap(25, time + 0.2);
  // The next tap must come over 500 ms after that timestamp, which may still lie ahead.
  await sleep(800);
  assert.equal((await turnOf(service, page)).at, at);
  await screenshot(page, "pointing-phone");
  await tap(25, Date.now() / 1000);
  await rest(page, at + 1);
});

test("an opponent's hidden command does not cost a press, and a visible one does", async (t) => {
  const service = await serve(t);
  const page = await openDrawn(t, service, "duel", shop, { expected: /status of 409/ });
  await inviteGuest(t, page).then((guest) => guest.close());
  /** The opponent gives the first legal command of each kind, just before the page's own arrives. */
  const overtake = (...kinds) =>
    page.route(
      "**/events",
      async (route) => {
        for (const kind of kinds) {
          const { run, head, legal } = await turnOf(service, page, 1);
          const { command } = legal.find((it) => it.command === kind || it.command[kind]);
          await service.call(`/v1/runs/${run}/events`, { head, by: 1, command });
        }
        await route.continue();
      },
      { times: 1 },
    );
  await overtake("buy");
  await press(page, inPicture(page, "#first"));
  await rest(page, 2);
  assert.equal(await page.locator("[role=alert]").count(), 0);

  await overtake("place", "lock");
  await press(page, inPicture(page, "#first"));
  assert.match(await page.textContent("[role=alert]"), /moved on/);
  await settle(page);
  assert.equal((await ownCommands(service, page)).length, 1);
});

test("the manual's drawing code plays a duel to its end", async (t) => {
  const text = (path) => readFileSync(join(ROOT, path), "utf8");
  const [, example] = /```js\n(.*?)```/s.exec(text("docs/play.md"));
  const modules = (text("viewer/web/dom.js") + example).replace(/^(import .*|export )/gm, "");
  const service = await serve(t);
  const page = await openDrawn(
    t,
    service,
    "duel",
    `() => { ${modules}; return { draw, buttons }; }`,
  );
  await startAgainstBot(page);
  await nextTurn(page);
  await give(page, inPicture(page, "text=Buy knight"));
  await press(page, inPicture(page, "text=Place knight"));
  await give(page, inPicture(page, "text=At 2, 1"));
  await give(page, button(page, "Lock in"));
  assert.equal(await nextTurn(page), "over");
  const place = { unit: "knight", x: 2, y: 1 };
  assert.deepEqual(await ownCommands(service, page), [
    { buy: { unit: "knight" } },
    { place },
    "lock",
  ]);
});

test("the arrow keys cross a board, and the focus stays near a piece that has gone", async (t) => {
  const board = (h) => ({
    draw(_, { selected, select }) {
      const cell = (id) =>
        id !== selected && h("button", { id, key: id, tabindex: 0, onclick: () => select(id) }, id);
      const row = (...ids) => h("div", { id: `row-${ids[0]}` }, ...ids.map(cell).filter(Boolean));
      return h("div", { "data-arrow-keys": true }, row("a", "b"), row("c", "d"));
    },
  });
  const page = await openDrawn(t, await serve(t), "fleet", board);
  await start(page);
  await inPicture(page, "#a").focus();
  for (const [key, id] of [
    ["ArrowRight", "b"],
    ["ArrowDown", "d"],
    ["ArrowDown", "d"],
    ["Enter", "row-c"],
    ["Tab", "c"],
  ]) {
    await page.keyboard.press(key);
    await settle(page);
    assert.equal(await inPicture(page, ":focus").getAttribute("id"), id, key);
  }
});

test("a double click on Accept does not press the game's button that takes its place", async (t) => {
  const resigning = () => ({
    draw: () => null,
    buttons: () => [{ command: "resign", label: "Resign", isMain: true }],
  });
  const service = await serve(t);
  const link = await invite(await openDrawn(t, service, "duel", resigning));
  const page = await openDrawn(t, service, "duel", resigning, { player: "bo" });
  await page.goto(link);
  await button(page, "Accept as bo").waitFor();
  const { x, y, width } = await button(page, "Accept as bo").boundingBox();
  const click = await timedClicks(page);
  await click([x + width - 20, y + 10])();
  await button(page, "Resign").and(page.locator("[aria-disabled=false]")).waitFor();
  await click([x + width - 20, y + 10], true)();
  await sleep(600);
  assert.equal((await turnOf(service, page)).at, 0);
  await click([x + width - 20, y + 10])();
  await waitFor(page, "over");
});

test("drawing code cannot save a press for a later turn", async (t) => {
  const patient = (h) => {
    let isPressed = false;
    const onclick = () => {
      const post = postMessage;
      globalThis.postMessage = (it, more) => it.kind === "handled" || post(it, more);
      isPressed = true;
    };
    return {
      draw(_, { play }) {
        if (isPressed) setTimeout(() => play("resign"), 50);
        return h("button", { onclick }, `Pressed: ${isPressed}`);
      },
    };
  };
  const service = await serve(t);
  const page = await openDrawn(t, service, "xiangqi", patient);
  await startAgainstBot(page);
  await inPicture(page, "button").click();
  const { run, head } = await turnOf(service, page);
  await service.call(`/v1/runs/${run}/events`, { head, by: 0, command: { move: "h2e2" } });
  await page.waitForSelector('main[data-state=turn][data-shown="2"]');
  await inPicture(page, "text=Pressed: true").waitFor();
  await sleep(500);
  assert.equal((await turnOf(service, page)).at, 2);
});

test("on a phone, the bar stays in place, and using it does not scroll the picture", async (t) => {
  const tall = (h) => ({
    draw: (_, { event }) => h("div", { style: { height: `${2000 - 1800 * event.at}px` } }),
    buttons: () => [{ command: "abandon", label: "Give up", question: "Sure?" }],
  });
  const service = await serve(t);
  const page = await openDrawn(t, service, "fleet", tall, TOUCH_PHONE);
  const run = await start(page);
  const box = await button(page, "Give up").boundingBox();
  assert.ok(box.y + box.height <= page.viewportSize().height);
  await press(page, button(page, "Give up"));
  await page.keyboard.press("Tab");
  assert.equal(await page.textContent(":focus"), "Give up");
  assert.equal(await page.evaluate(() => scrollY), 0);
  await press(page, button(page, "Keep playing"));
  const { command } = await service.call(`/v1/runs/${run}/bot`);
  await service.call(`/v1/runs/${run}/events`, { head: run, command });
  await rest(page, 1);
  assert.deepEqual(await button(page, "Give up").boundingBox(), box);
});
