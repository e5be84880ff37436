// The runs and the rejected logs, newest first, with their filters.

import { h, render } from "../dom.js";
import { icon, stroked } from "../icons.js";
import { isStorable } from "../masthead.js";
import { printable, titled } from "../words.js";
import { call } from "./api.js";
import { currentQuery, fetchPage, linkTo } from "./query.js";
import { table } from "./rows.js";
import { alert, frame, GLYPHS } from "./screens.js";

/** @import { Child } from "../dom.js" */
/** @import { Problem } from "./api.js" */
/** @import { ActiveSession } from "./index.js" */
/** @import { Page, Query } from "./query.js" */

const TITLES = { runs: "Runs", rejections: "Rejected logs" };
const VERDICTS = [
  "verified",
  "stated",
  "tampered",
  "illegal_setup",
  "illegal_command",
  "diverged",
  "false_claim",
  "incomplete",
  "unauthorized",
  "unsupported",
  "malformed",
  "engine_fault",
];

/**
 * @param {HTMLElement} root
 * @param {ActiveSession} session
 * @returns {() => void} Removes the screen and its listeners
 */
export function mountList(root, session) {
  const listening = new AbortController();
  const { signal } = listening;
  let query = currentQuery();
  let typed = "";
  let loads = 0;
  let isBusy = true;
  /** @type {string[]} */
  let rulesets = [];
  /**
   * The previous results stay on show until the next ones arrive.
   * @type {Child}
   */
  let results = h("p.empty", null, "Loading…");

  async function load() {
    const mine = ++loads;
    const isWanted = () => mine === loads && !signal.aborted;
    query = currentQuery();
    isBusy = true;
    typed = query.filters.player;
    document.title = `${TITLES[query.list]} · Reprise`;
    draw();
    try {
      const page = await fetchPage(session.token, query, isWanted);
      if (!isWanted()) return;
      const found = page.entries.length > 0 ? table(query.list, page.entries) : none(query, page);
      results = [found, pager(query, page)];
    } catch (error) {
      const problem = /** @type {Problem} */ (error);
      if (!isWanted()) return;
      if (problem.status === 401) return session.signOut(problem);
      results = alert(problem);
    }
    isBusy = false;
    draw();
    scrollTo(0, 0);
  }

  /** @param {Partial<Query["filters"]>} change */
  function filter(change) {
    const filters = { ...currentQuery().filters, player: typed, ...change };
    query = { ...query, filters, cursors: [] };
    location.hash = linkTo(query);
  }

  /**
   * @param {"ruleset" | "verdict"} name
   * @param {string[]} known
   */
  function choice(name, known) {
    const value = query.filters[name];
    const all = [...new Set(["", ...known, value])];
    const option = (/** @type {string} */ it) =>
      h("option", { value: it }, it ? printable(titled(it)) : "Any");
    const onchange = (/** @type {any} */ event) => filter({ [name]: event.target.value });
    return h("label", null, titled(name), h("select", { name, value, onchange }, all.map(option)));
  }

  function filters() {
    const player = h("input", {
      name: "player",
      type: "search",
      placeholder: "The exact name",
      autocapitalize: "off",
      spellcheck: "false",
      value: typed,
      oninput: (/** @type {any} */ event) => (typed = event.target.value) || filter({}),
      onchange: () => filter({}),
    });
    const bare = linkTo({
      ...query,
      filters: { player: "", ruleset: "", verdict: "" },
      cursors: [],
    });
    return h(
      "div.filters",
      { role: "search" },
      h("label", null, "Player", player),
      choice("ruleset", rulesets),
      choice("verdict", VERDICTS),
      isFiltered(query) && h("a.button.quiet", { href: bare }, icon("fail"), "Clear"),
    );
  }

  function draw() {
    if (signal.aborted) return;
    const tab = (/** @type {Query["list"]} */ list) => {
      const href = linkTo({ ...query, list, cursors: [] });
      return h("a", { href, "aria-current": list === query.list && "page" }, TITLES[list]);
    };
    const refresh = { onclick: load, "aria-label": "Refresh", title: "Refresh" };
    const main = h(
      "main.listing",
      null,
      h(
        "nav.lists",
        null,
        [tab("runs"), tab("rejections")],
        h("button.quiet.square", refresh, stroked(GLYPHS.refresh)),
      ),
      filters(),
      h("section.results", { "aria-busy": isBusy, "aria-label": TITLES[query.list] }, results),
    );
    render(root, frame(session, main));
  }

  addEventListener("hashchange", load, { signal });
  load();
  call(session.token, "v1/rules").then(
    (answer) => ((rulesets = answer.rulesets), draw()),
    // If this request fails, the request for the list fails too, and that one reports the error.
    () => {},
  );
  return () => listening.abort();
}

/** @param {Query} query */
function isFiltered({ filters }) {
  return Object.values(filters).some(Boolean);
}

/**
 * @param {Query} query
 * @param {Page} page
 */
function none(query, { next }) {
  const { list, filters, cursors } = query;
  const noun = TITLES[list].toLowerCase();
  let title = `No ${noun} yet`;
  /** @type {Child} */
  let hint = "They are listed here as the service takes them in.";
  if (next !== null) {
    title = "Nothing so far";
    hint = "The search goes on among the older ones.";
  } else if (cursors.length > 0) {
    title = `No older ${noun}`;
    hint = "This is the end of the list.";
  } else if (list === "runs" && filters.verdict && !isStorable(filters.verdict)) {
    const href = linkTo({ ...query, list: "rejections" });
    title = "No runs match";
    hint = ["A log that fails is kept among the ", h("a", { href }, "rejected logs"), "."];
  } else if (isFiltered(query)) {
    title = `No ${noun} match`;
    hint = "A player's name must be whole, and in the same case.";
  }
  const emblem = h("span.emblem", null, stroked(GLYPHS.search));
  return h("div.card.none", null, emblem, h("h2", null, title), h("p.muted", null, hint));
}

/**
 * @param {Query} query
 * @param {Page} page
 */
function pager(query, { next }) {
  const { cursors } = query;
  const step = (/** @type {string[] | false} */ to, /** @type {Child[]} */ ...label) =>
    to
      ? h("a.button", { href: linkTo({ ...query, cursors: to }) }, label)
      : h("button", { disabled: true }, label);
  return (
    (cursors.length > 0 || next !== null) &&
    h(
      "nav.pager",
      { "aria-label": "Pages" },
      step(cursors.length > 0 && cursors.slice(0, -1), icon("back"), "Newer"),
      h("span.muted", null, `Page ${cursors.length + 1}`),
      step(next !== null && [...cursors, next], "Older", icon("forward")),
    )
  );
}
