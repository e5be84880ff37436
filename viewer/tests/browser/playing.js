// Helpers for tests that play on the page. A `service` is what the harness's `serve` returns.

import { open, redrawn, settle } from "./harness.js";

/** A button of the page, outside the game's picture. */
export function button(page, name) {
  return page.getByRole("button", { name, exact: true });
}

/** An element of the game's picture. */
export function inPicture(page, selector) {
  return page.frameLocator("iframe").locator(selector);
}

/** Waits until no request is in progress, and the screen is in one of these states. Returns which. */
export async function waitFor(page, ...states) {
  const any = states.map((state) => `[data-state=${state}]`).join();
  const main = await page.waitForSelector(`main[aria-busy=false]:is(${any})`);
  const state = await main.getAttribute("data-state");
  await settle(page);
  return state;
}

/** Waits until the page shows the run as it stands after event `at`. */
export async function rest(page, at) {
  await page.waitForSelector(`main[aria-busy=false][data-at="${at}"][data-shown="${at}"]`);
  await settle(page);
}

export function runOf(page) {
  return page.getAttribute("main", "data-run");
}

/** The number of the newest event that the page knows. */
export async function eventOf(page) {
  return Number(await page.getAttribute("main", "data-at"));
}

/** The service's own word on a seat's view and legal commands. */
export async function turnOf({ call }, page, seat = 0) {
  return call(`/v1/runs/${await runOf(page)}/state?as=${seat}`);
}

/**
 * Clicks a locator, or on a touch screen taps it, as a deliberate press. Any key between two presses
 * shows that they are not a double press, so a test need not wait for the guard.
 */
export async function press(page, target) {
  const hasScrolled = await target.evaluate(async (element) => {
    const isVisible = await new Promise((resolve) => {
      const observer = new IntersectionObserver(([{ intersectionRatio }]) => {
        observer.disconnect();
        resolve(intersectionRatio > 0.99);
      });
      observer.observe(element);
    });
    if (!isVisible) element.scrollIntoView({ block: "center" });
    return !isVisible;
  });
  const hasTouch = await page.evaluate(() => navigator.maxTouchPoints > 0);
  if (hasScrolled || !hasTouch) await pointAt(page, target);
  await page.keyboard.press("Shift");
  await (hasTouch ? target.tap() : target.click());
  await settle(page);
}

/**
 * Moves the pointer until it is over a locator. Just after a scroll or a change of layout, Chromium can
 * send input to the frame that was at that place before.
 */
async function pointAt(page, target) {
  for (let tries = 0; tries < 50; tries++) {
    await target.hover();
    if (await target.evaluate((element) => element.matches(":hover"))) return;
    await page.waitForTimeout(50);
  }
}

/** Presses what gives a command, and waits until the page has its event. */
export async function give(page, target) {
  const at = await eventOf(page);
  await press(page, target);
  await page.waitForSelector(`main[aria-busy=false][data-at]:not([data-at="${at}"])`);
  await settle(page);
}

/** Skips whatever is played back, and waits for one of these states. Returns which. */
export async function skipTo(page, ...states) {
  for (;;) {
    const state = await waitFor(page, "frames", "steps", ...states);
    if (states.includes(state)) return state;
    if (state === "frames") await press(page, page.locator(".bar .main"));
    else if (!(await page.evaluate(skipSteps))) await page.waitForTimeout(100);
  }
}

/** This button goes away by itself, so it is clicked from inside the page. */
function skipSteps() {
  const skip = document.querySelector(".standing-line .skip");
  skip?.click();
  return skip !== null;
}

/** Waits until the player may act (`"turn"`) or the run has ended (`"over"`). */
export function nextTurn(page) {
  return skipTo(page, "turn", "over");
}

/** Opens a game's lobby with a new pass. `settings` are those of `open`, and the `player`. */
export async function openGame(t, service, ruleset, { player = "ann", ...settings } = {}) {
  const { pass } = await service.call("/v1/passes", { player, ruleset });
  const page = await open(t, `${service.url}/#token=${pass}`, settings);
  await waitFor(page, "lobby");
  return page;
}

/** Presses the lobby's main button, and returns the run's id once that is on show. */
export async function start(page) {
  await press(page, page.locator(".bar .main"));
  await waitFor(page, "turn", "waiting", "steps", "frames");
  return runOf(page);
}

/** Chooses options of the lobby by their names, such as "A friend", "Hard" and "Second". */
export async function choose(page, ...names) {
  for (const name of names) await press(page, button(page, name));
}

export async function startAgainstBot(page, { difficulty = "Easy", seat = "First" } = {}) {
  await choose(page, "A bot", seat);
  if (await button(page, difficulty).isEnabled()) await choose(page, difficulty);
  return start(page);
}

/** Invites from a lobby, and returns the link. */
export async function invite(host, seat = "First") {
  await choose(host, "A friend", seat, "Create the link");
  return host.getByLabel("Invitation link").inputValue();
}

/** Invites from a lobby to the second seat, and returns the page of the guest who has accepted. */
export async function inviteGuest(t, host, settings) {
  const guest = await open(t, await invite(host), settings);
  await press(guest, button(guest, "Accept as a guest"));
  for (const page of [host, guest]) await waitFor(page, "turn", "waiting");
  return guest;
}

/** Pairs the players of two lobbies by the queue, and returns their pages by seat. */
export async function pairByQueue({ call }, ...pages) {
  for (const page of pages) await choose(page, "Anyone", "Find an opponent");
  for (const page of pages) await waitFor(page, "turn", "waiting");
  const { players } = await call(`/v1/runs/${await runOf(pages[0])}`);
  const isFirst = players[0] === (await pages[0].textContent(".masthead bdi"));
  return isFirst ? pages : pages.toReversed();
}

/** The button of a legal command in the page's own list, which this unfolds. */
export async function listed(page, command) {
  await page.evaluate(() =>
    document.querySelector("details:has(> .commands)")?.setAttribute("open", ""),
  );
  const json = command === undefined ? "" : `='${JSON.stringify(command)}'`;
  return page.locator(`[data-command${json}]`).first();
}

/** Opens a game whose drawing code is what `game(h)` returns. */
export function openDrawn(t, service, ruleset, game, settings) {
  const prepare = (page) =>
    page.route(`${service.url}/`, async (route) => {
      const response = await route.fetch();
      await route.fulfill({
        response,
        body: redrawn(await response.text(), ruleset, `(${game})(h)`),
      });
    });
  return openGame(t, service, ruleset, { ...settings, prepare });
}
