// Playing the duel by pointing.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertFits, screenshot, serve, TOUCH_PHONE } from "./harness.js";
import * as playing from "./playing.js";

const { button, give, inPicture, inviteGuest, nextTurn, openGame, press, rest, runOf } = playing;
const { startAgainstBot, turnOf, waitFor } = playing;

const trade = (page, unit) => give(page, inPicture(page, `[data-unit=${unit}] .offer`));
const place = (page, cell) => give(page, inPicture(page, `[data-target="${cell}"]`));

async function teamOf(service, page, seat) {
  const { units } = (await turnOf(service, page, seat)).state.sides[seat];
  return units.map(({ unit, x, y }) => `${unit} ${x},${y}`);
}

async function assertEnds(service, page) {
  await waitFor(page, "frames");
  assert.equal(await nextTurn(page), "over");
  const { outcome } = await service.call(`/v1/runs/${await runOf(page)}`);
  assert.equal(outcome.reason, "battle");
  assert.equal(
    await inPicture(page, ".ending").getAttribute("data-winner"),
    outcome.winner?.toString() ?? null,
  );
  await assertFits(page);
}

test("on a phone, a player buys, sells, places and moves, and fights a bot", async (t) => {
  const service = await serve(t);
  const page = await openGame(t, service, "duel", TOUCH_PHONE);
  await startAgainstBot(page, { seat: "Second" });
  await nextTurn(page);
  assert.match(await inPicture(page, ".prompt").textContent(), /Buy a unit/);
  assert.ok(await button(page, "Lock in").isDisabled());
  await trade(page, "knight");
  assert.match(await inPicture(page, ".prompt").textContent(), /Choose a cell for Knight/);
  await place(page, 11);
  await trade(page, "bard");
  await trade(page, "bard");
  await trade(page, "archer");
  assert.equal(await inPicture(page, "[data-target]").count(), 15);
  await screenshot(page, "duel-play-phone");
  await press(page, inPicture(page, "[data-token=knight]"));
  await place(page, 12);
  assert.deepEqual(await teamOf(service, page, 1), ["archer null,null", "knight 4,1"]);

  await press(page, button(page, "Lock in"));
  assert.match(await page.textContent(".question"), /do not fight: Archer/);
  await give(page, button(page, "Lock in"));
  await assertEnds(service, page);
  await screenshot(page, "duel-play-end-phone");
});

test("two people duel on a desktop and a phone, and neither sees the other's team", async (t) => {
  const service = await serve(t);
  const host = await openGame(t, service, "duel");
  const guest = await inviteGuest(t, host, TOUCH_PHONE);
  await trade(host, "assassin");
  await place(host, 8);
  await rest(guest, 2);
  assert.equal(await inPicture(guest, "[data-token], .owned").count(), 0);
  await trade(guest, "guardian");
  await place(guest, 3);
  await give(guest, button(guest, "Lock in"));
  await waitFor(guest, "waiting");
  assert.equal(await inPicture(guest, "[data-target], .offer[aria-disabled=false]").count(), 0);

  await rest(host, 5);
  assert.match(await inPicture(host, ".opponent").textContent(), /has locked in/);
  assert.equal(await inPicture(host, "[data-token]").getAttribute("data-token"), "assassin");
  await screenshot(host, "duel-play-desktop");
  await give(host, button(host, "Lock in"));
  for (const page of [host, guest]) {
    await assertEnds(service, page);
    assert.equal(await inPicture(page, "[data-token]").count(), 2);
  }
});
