// The console: the screens for whoever signs in with a key. To add one, write a `Screen` and list it here.

import { address } from "../address.js";
import { h } from "../dom.js";
import { may } from "../service/roles.js";
import { auditScreen } from "./audit.js";
import { challengeScreen } from "./challenge.js";
import { challengesScreen } from "./challenges.js";
import { flagScreen } from "./flag.js";
import { flagsScreen } from "./flags.js";
import { keysScreen } from "./keys.js";
import { laddersScreen } from "./ladders.js";
import { linkTo } from "./links.js";
import { nothing } from "./parts.js";
import { playerScreen } from "./player.js";
import { retentionScreen } from "./retention.js";
import { runScreen } from "./run.js";
import { runsScreen } from "./runs.js";
import { mountScreens } from "./shell.js";
import { webhooksScreen } from "./webhooks.js";

/** @import { ActiveSession } from "../service/index.js" */
/** @import { Screen } from "./shell.js" */

/**
 * By the `screen` of their address, in the order of the menu.
 * @type {Map<string, Screen>}
 */
const SCREENS = new Map([
  ["runs", runsScreen],
  ["run", runScreen],
  ["flags", flagsScreen],
  ["flag", flagScreen],
  ["player", playerScreen],
  ["ladders", laddersScreen],
  ["challenges", challengesScreen],
  ["challenge", challengeScreen],
  ["audit", auditScreen],
  ["keys", keysScreen],
  ["webhooks", webhooksScreen],
  ["retention", retentionScreen],
]);

/**
 * @param {HTMLElement} root
 * @param {ActiveSession} session
 * @returns {() => void} Removes the console and its listeners
 */
export function mountConsole(root, session) {
  const isAllowed = (/** @type {Screen} */ screen) => !screen.needs || may(session, screen.needs);
  const currentName = () => address().get("screen") ?? "runs";

  function currentScreen() {
    const screen = SCREENS.get(currentName());
    if (!screen) return unavailable("No such screen", "Choose one from the menu.");
    if (isAllowed(screen)) return screen;
    return unavailable("Not for this key", `The role ${session.me.role} cannot use this screen.`);
  }

  function menu() {
    const current = SCREENS.get(currentName())?.under ?? currentName();
    const links = [...SCREENS]
      .filter(([, screen]) => !screen.under && isAllowed(screen))
      .map(([name, { title }]) =>
        h("a", { href: linkTo(name), "aria-current": name === current && "page" }, title),
      );
    return h("nav.menu", { "aria-label": "Console" }, links);
  }

  return mountScreens(root, session, currentScreen, menu);
}

/**
 * @param {string} title
 * @param {string} hint
 * @returns {Screen}
 */
function unavailable(title, hint) {
  return { title, content: async () => nothing(title, hint) };
}
