// The choice of a new game: classic, or with a hero for either side.

import { h } from "reprise/dom.js";
import { titled } from "reprise/words.js";
import { SIDES } from "./effects.js";
import { HEROES, seal, skillGuide } from "./heroes.js";

/** @import { SetupScene } from "reprise/scene.js" */
/** @typedef {(string | null)[]} Heroes Red's and Black's */

const CLASSIC = [null, null];
const FIRST_HEROES = ["xiangyu", "hanxin"];

/** @param {Heroes} heroes */
function setupWith(heroes) {
  return heroes.some(Boolean) ? { heroes } : {};
}

/**
 * @param {any} setup
 * @returns {Heroes}
 */
function heroesOf(setup) {
  const names = SIDES.map((_, seat) => setup?.heroes?.[seat]);
  return names.map((name) => (Object.hasOwn(HEROES, name) ? name : null));
}

/** @param {any} last */
export function setupLike(last) {
  return setupWith(heroesOf(last));
}

/**
 * @param {any} setup
 * @param {SetupScene} scene
 */
export function setupScreen(setup, scene) {
  const heroes = heroesOf(setup);
  const hasHeroes = heroes.some(Boolean);
  /** @type {(name: string, gist: string, isOn: boolean, heroes: Heroes) => any} */
  const mode = (name, gist, isOn, heroes) =>
    (isOn || !scene.isFixed) &&
    h(
      scene.isFixed ? "div.card" : "button",
      scene.isFixed
        ? null
        : { "aria-pressed": isOn, onclick: () => scene.choose(setupWith(heroes)) },
      h("b", null, name),
      h("small.muted", null, gist),
    );
  return h(
    "div.xiangqi.setup",
    null,
    h(
      "div.modes",
      null,
      mode("Classic", "Plain Chinese chess", !hasHeroes, CLASSIC),
      mode("Heroes", "Each hero has skills", hasHeroes, hasHeroes ? heroes : FIRST_HEROES),
    ),
    setup?.fen &&
      h("p.notice.warn", null, h("span", null, "It starts from ", h("code", null, setup.fen))),
    (hasHeroes || !scene.isFixed) && SIDES.map((_, seat) => camp(heroes, seat, scene)),
  );
}

/**
 * @param {Heroes} heroes
 * @param {number} seat
 * @param {SetupScene} scene
 */
function camp(heroes, seat, { content, player, isFixed, choose }) {
  const side = SIDES[seat];
  const hero = heroes[seat];
  const option = (/** @type {string | null} */ name) =>
    h(
      "button",
      {
        "data-hero": name ?? "none",
        "aria-pressed": name === hero,
        onclick: () => choose(setupWith(heroes.with(seat, name))),
      },
      seal(side, name),
      name ? titled(name) : "No hero",
    );
  return h(
    "section.card",
    { "data-camp": side },
    h(
      "header",
      null,
      seal(side, hero),
      h("h2", null, `${titled(side)}: ${hero ? titled(hero) : "no hero"}`),
      h("span.badge", null, player === null ? "Random seat" : player === seat ? "You" : "Opponent"),
    ),
    !isFixed && h("div.heroes", null, [null, ...Object.keys(HEROES)].map(option)),
    // Every guide is laid out in one place and only one is visible, so the card keeps its height.
    h(
      "div.guides",
      null,
      h("p.muted", { class: !hero && "chosen" }, "The pieces move by the classic rules alone."),
      Object.keys(HEROES)
        .filter((name) => name === hero || !isFixed)
        .map((name) => h("div", { class: name === hero && "chosen" }, skillGuide(name, content))),
    ),
  );
}
