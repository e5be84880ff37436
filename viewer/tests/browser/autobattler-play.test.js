// Playing the autobattler by pointing.

import assert from "node:assert/strict";
import { test } from "node:test";
import { placesInView } from "./boards.js";
import { assertPlayable, kindsIn, layoutOf, liveScenes, openDrawing } from "./drawing.js";
import * as harness from "./harness.js";
import * as playing from "./playing.js";

const { assertFits, endOf, fixture, open, PHONE, replayOf, screenshot, serve, TOUCH_PHONE } =
  harness;
const {
  button,
  eventOf,
  give,
  inPicture,
  nextTurn,
  openGame,
  press,
  rest,
  start,
  turnOf,
  waitFor,
} = playing;

const named = (page, name) => page.frameLocator("iframe").getByRole("button", { name }).first();
const cardOf = (page, { card }, part) => inPicture(page, `.hand [data-card="${card}"] ${part}`);
const cheapest = (cards) => cards.toSorted((one, other) => one.cost - other.cost)[0];

/** Picks the first three cards, and places the cheapest. */
async function deploy(service, page) {
  for (let picks = 0; picks < 3; picks++) await give(page, named(page, /^Pick /));
  assert.ok(await button(page, "Fight").isDisabled());
  const { state } = await turnOf(service, page);
  await press(page, cardOf(page, cheapest(state.hand), ".front"));
  assert.equal(await inPicture(page, "[data-target]").count(), 16);
  await give(page, inPicture(page, '[data-target="11"]'));
}

/**
 * Clicks or taps a place twice, the second time once `changed` has seen what the first has done. The
 * presses carry their own times, so a slow machine cannot stretch the gap between them.
 */
async function pressTwice(page, target, changed) {
  await target.evaluate((element) => element.scrollIntoView({ block: "center" }));
  await page.waitForTimeout(100);
  await page.keyboard.press("Shift");
  const box = await target.boundingBox();
  const point = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  const hasTouch = await page.evaluate(() => navigator.maxTouchPoints > 0);
  const client = await page.context().newCDPSession(page);
  async function pressAt(time) {
    const timestamp = time / 1000;
    const mouse = { ...point, timestamp, button: "left", clickCount: 1 };
    if (hasTouch) {
      await client.send("Input.dispatchTouchEvent", {
        type: "touchStart",
        touchPoints: [point],
        timestamp,
      });
      await client.send("Input.dispatchTouchEvent", {
        type: "touchEnd",
        touchPoints: [],
        timestamp,
      });
    } else {
      await client.send("Input.dispatchMouseEvent", { type: "mousePressed", ...mouse });
      await client.send("Input.dispatchMouseEvent", { type: "mouseReleased", ...mouse });
    }
  }
  const first = Date.now();
  await pressAt(first);
  await changed(point);
  await pressAt(first + 200);
  // A command that the second press gave would be on its way by now.
  await page.waitForTimeout(300);
  await waitFor(page, "turn", "frames");
}

/** Asserts that a double press gives one command. */
async function buyOnce(service, page, target) {
  const at = await eventOf(page);
  await pressTwice(page, target, () => rest(page, at + 1));
  assert.equal((await turnOf(service, page)).at, at + 1);
}

for (const [size, settings] of Object.entries({ desktop: {}, phone: TOUCH_PHONE })) {
  test(`a run is played from its own deck to its end on a ${size}, and no double press buys twice`, async (t) => {
    const service = await serve(t);
    const { catalogue } = await service.call("/v1/rules/autobattler");
    const { starter, units, leaders } = catalogue.factions.machine;
    const stranger = Object.keys(units).findLast((unit) => !starter.includes(unit));
    const spells = leaders.master_gunner.spells;
    const page = await openGame(t, service, "autobattler", settings);
    for (const choice of ["faction=machine", "choice=master_gunner", `spell=${spells[2]}`]) {
      await press(page, inPicture(page, `[data-${choice}]`));
    }
    await press(page, named(page, `Remove ${units[starter[0]].title}`));
    await page.getByText("The deck needs 1 more card.").waitFor();
    assert.ok(await page.locator(".bar .main").isDisabled());
    await press(page, named(page, `Add ${units[stranger].title}`));
    await assertFits(page);
    await screenshot(page, `autobattler-setup-${size}`);
    const run = await start(page);
    const { setup } = await service.call(`/v1/runs/${run}`);
    assert.deepEqual(
      [setup.faction, setup.leader, setup.spells],
      ["machine", "master_gunner", spells.slice(1)],
    );
    assert.deepEqual(setup.deck.toSorted(), [...starter.slice(1), stranger].sort());

    await deploy(service, page);
    await give(page, named(page, /^Late$/));
    await screenshot(page, `autobattler-prepare-${size}`);
    const { field, spells: timed } = (await turnOf(service, page)).state;
    assert.deepEqual([field[0].x, field[0].y, timed[0].timing], [3, 1, "late"]);

    // A run has at least four battles, and a lone unit seldom makes it longer.
    for (let battles = 1; ; battles++) {
      await give(page, button(page, "Fight"));
      await waitFor(page, "frames");
      if (battles === 1) await placesInView(page, ".battle .arena");
      if ((await nextTurn(page)) === "over") break;
      const { state } = await turnOf(service, page);
      for (const stat of ["wins", "losses", "gold", "rating"]) {
        assert.equal(await inPicture(page, `[data-stat=${stat}]`).textContent(), `${state[stat]}`);
      }
      if (state.phase === "draft") await give(page, named(page, /^Pick /));
      if (battles === 2) await buyOnce(service, page, cardOf(page, cheapest(state.hand), ".offer"));
      if (battles === 3) await buyOnce(service, page, named(page, /^Replace /));
    }

    const { outcome, state } = await turnOf(service, page);
    assert.deepEqual(
      [state.shop.spell, state.hand.filter(({ tier }) => tier > 1).length],
      [spells[1], 1],
    );
    assert.equal(await inPicture(page, ".ending").getAttribute("data-status"), outcome.status);
    const change = await inPicture(page, "[data-figure=Rating]").textContent();
    assert.equal(Number(change.replace("−", "-")), outcome.rating_change);
    await assertFits(page);
    await screenshot(page, `autobattler-end-${size}`);
  });
}

test("on a phone, a double tap on Skip or Continue does not press Fight", async (t) => {
  const service = await serve(t);
  const page = await openGame(t, service, "autobattler", TOUCH_PHONE);
  const run = await start(page);
  await deploy(service, page);
  for (const label of ["Skip", "Continue"]) {
    await give(page, button(page, "Fight"));
    await waitFor(page, "frames");
    // Late in a run no draft follows a battle. Here another device makes the pick.
    const { head, legal } = await turnOf(service, page);
    const { command } = legal.find(({ command }) => command.pick);
    const { at } = await service.call(`/v1/runs/${run}/events`, { head, command });
    await page.waitForSelector(`main[data-at="${at}"]`);
    await page.keyboard.press(label === "Skip" ? "Home" : "End");
    await pressTwice(page, button(page, label), async (point) => {
      await rest(page, at);
      await page.waitForSelector(".bar .main[aria-disabled=false]:text('Fight')");
      const under = ({ x, y }) => document.elementFromPoint(x, y).textContent;
      assert.equal(await page.evaluate(under, point), "Fight");
    });
    assert.equal((await turnOf(service, page)).at, at);
  }
});

test("a run is deployed by keyboard, and giving it up says what that costs", async (t) => {
  const service = await serve(t);
  const page = await openGame(t, service, "autobattler");
  await start(page);
  async function enter(target, at) {
    await page.keyboard.press("Shift");
    await target.press("Enter");
    await rest(page, at);
  }
  for (const at of [1, 2, 3]) await enter(named(page, /^Pick /), at);
  await enter(inPicture(page, ".hand .front").first(), 3);
  await enter(inPicture(page, '[data-target="3"]'), 4);
  // The cell keeps the focus, and the arrow keys go on from there.
  await page.keyboard.press("ArrowUp");
  await enter(inPicture(page, ":focus"), 5);
  const [{ x, y }] = (await turnOf(service, page)).state.field;
  assert.deepEqual([x, y], [3, 1]);

  await press(page, button(page, "Give up"));
  assert.match(await page.textContent(".question"), /costs 60 rating/);
  await give(page, button(page, "Give up"));
  assert.equal(await inPicture(page, "[data-figure=Rating]").textContent(), "−60");
});

test("an attempt at a challenge and a void run show no change of rating", async (t) => {
  const service = await serve(t);
  const setup = { faction: "order", leader: "high_cleric" };
  const challenge = { id: "daily", ruleset: "autobattler", custody: "refereed", setup };
  await service.call("/v1/challenges", challenge);
  const { pass } = await service.call("/v1/passes", { player: "ann", challenge: "daily" });
  const page = await open(t, `${service.url}/#token=${pass}`);
  await waitFor(page, "lobby");
  await start(page);
  await deploy(service, page);
  await give(page, button(page, "Fight"));
  await nextTurn(page);
  assert.match(await inPicture(page, "[data-result]").textContent(), /gold$/);
  await press(page, button(page, "Give up"));
  assert.doesNotMatch(await page.textContent(".question"), /rating/);
  await give(page, button(page, "Give up"));
  assert.equal(await inPicture(page, ".ending h2").textContent(), "Abandoned");
  assert.doesNotMatch(await inPicture(page, ".autobattler").textContent(), /rating|league/i);

  const hasty = await serve(t, "--deadline", "1");
  const request = { ruleset: "autobattler", custody: "refereed", players: ["bo"], setup };
  const { run, tokens } = await hasty.call("/v1/runs", request);
  assert.equal(await endOf(hasty.call, run), "voided");
  const voided = await open(t, `${hasty.url}/#token=${tokens[0]}&play`);
  await waitFor(voided, "over");
  assert.equal(await inPicture(voided, "[data-stat=losses]").textContent(), "0");
  assert.equal(await inPicture(voided, "[data-stat=rating], [data-figure=Rating]").count(), 0);
});

test("the deck builder fields each of the 150 units, and puts its powers into words", async (t) => {
  const { call } = await serve(t);
  const { catalogue } = await call("/v1/rules/autobattler");
  const page = await openDrawing(t, "autobattler", PHONE);
  const { setups, words } = await page.evaluate(buildEveryDeck, catalogue);
  const fielded = setups.flatMap(({ deck }) => deck);
  assert.equal(new Set(fielded).size, 150);
  for (const [number, setup] of setups.entries()) {
    await call("/v1/runs", {
      ruleset: "autobattler",
      custody: "refereed",
      players: [`${number}`],
      setup,
    });
  }
  const units = Object.values(catalogue.factions).flatMap(({ units }) => Object.entries(units));
  for (const [id, { perks, t3 }] of units) {
    assert.doesNotMatch(words[id], /undefined|NaN|null|true|object|[_#±]/, id);
    assert.ok(words[id].includes(`${t3.title}: `), id);
    for (const amount of [perks, t3.perks].flatMap((it) => Object.values(it ?? {}))) {
      assert.match(words[id], new RegExp(`\\b${Math.abs(amount)}\\b`), id);
    }
  }
});

/** Runs in the page. Presses Add for each unit in turn, and collects the decks that this fills. */
function buildEveryDeck(content) {
  const { game, show } = window;
  const setups = [];
  const words = {};
  let setup = game.firstSetup(content, null);
  let selected = null;
  const scene = {
    content,
    choose: (next) => (setup = next),
    select: (next) => (selected = next),
  };
  function click(selector) {
    document.querySelector(selector).click();
    show(game.drawSetup(setup, { ...scene, selected }));
  }
  show(game.drawSetup(setup, scene));
  for (const [faction, { units }] of Object.entries(content.factions)) {
    click(`[data-faction=${faction}]`);
    const ids = Object.keys(units);
    for (let from = 0; from < ids.length; from += content.deck.size) {
      click(".heading button:last-child");
      for (let next = from; game.setupProblem(setup, content); next++) {
        const id = ids[next % ids.length];
        click(`[data-unit=${id}] .copies button:last-child`);
        words[id] = document.querySelector(".details .facts").textContent;
      }
      // A full deck takes no more.
      click(".copies button:last-child");
      setups.push(setup);
    }
  }
  return { setups, words };
}

test("every legal command of a run and a duel can be given by pointing, and nothing moves", async (t) => {
  const run = fixture("autobattler-bot-1.rpl");
  const duel = fixture("duel-bot-1.rpl");
  const { events } = replayOf(run);
  const picks = events.filter(({ action }) => action?.command?.pick);
  const lock = replayOf(duel).events.find(({ action }) => action?.command === "lock");
  const scenes = [
    ...liveScenes(run, [0, 3, picks[3].at - 1, picks.at(-1).at, events.at(-1).at - 1]),
    ...liveScenes(duel, [0, lock.at >> 1, lock.at - 1], lock.action.by),
  ];
  const kinds = "abandon buy fight lock pick place resign sell swap_spell time_spell upgrade";
  assert.deepEqual(kindsIn(scenes), kinds.split(" "));
  for (const settings of [{}, PHONE]) {
    const page = await openDrawing(t, "autobattler", settings);
    const layouts = [];
    for (const scene of scenes) {
      await assertPlayable(page, scene);
      layouts.push(await layoutOf(page, ".ground, .hand .front, .spells button"));
    }
    // The steps before one battle, and those of a duel, move no control.
    assert.equal(new Set(layouts.slice(3, 5)).size, 1);
    assert.equal(new Set(layouts.slice(5)).size, 1);
  }
});
