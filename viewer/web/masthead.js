// The bar at the top of every screen, and its badges.

import { h } from "./dom.js";
import { icon } from "./icons.js";
import { spaced } from "./words.js";

/** @import { Children } from "./dom.js" */

/**
 * @param {string | undefined} home The address that the brand name links to
 * @param {Children} children
 */
export function masthead(home, ...children) {
  const theme = { onclick: switchTheme, "aria-label": "Light or dark", title: "Light or dark" };
  return h(
    "header.masthead",
    null,
    h(
      home ? "a.brand" : "span.brand",
      { href: home },
      h("span.mark", null, icon("play")),
      "Reprise",
    ),
    h("div.masthead-middle", null, children),
    h("button.quiet.square", theme, icon("theme")),
  );
}

function switchTheme() {
  const { style } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  style.colorScheme = (style.colorScheme || system) === "dark" ? "light" : "dark";
}

/**
 * Whether a log with this verdict is whole and legal, and so is stored as a run.
 * @param {string} verdict
 */
export function isStorable(verdict) {
  return ["verified", "stated"].includes(verdict);
}

/**
 * The colour of a verdict: `pass` if the log is verified, `fail` if it is proved false, and `warn`
 * if it is neither.
 * @param {string} verdict
 * @returns {"pass" | "fail" | "warn"}
 */
export function toneOf(verdict) {
  if (verdict === "verified") return "pass";
  const unproved = ["stated", "incomplete", "unsupported", "malformed", "engine_fault"];
  return unproved.includes(verdict) ? "warn" : "fail";
}

/** @param {string} verdict */
export function verdictBadge(verdict) {
  const tone = toneOf(verdict);
  return h("span.badge", { class: tone, "data-verdict": verdict }, icon(tone), spaced(verdict));
}

/** @param {string} assurance */
export function assuranceBadge(assurance) {
  return h("span.badge", { "data-assurance": assurance }, icon("shield"), assurance);
}

/**
 * The badge of a run that has not ended, and so has no verdict.
 * @param {string | null} custody
 */
export function openBadge(custody) {
  return h("span.badge.open", null, icon("clock"), custody === "refereed" ? "live" : "open");
}
