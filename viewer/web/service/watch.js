// Fetches and shows the replay of a run or of a rejected log, or says why there is none.

import { linkTo } from "../console/links.js";
import { h, render } from "../dom.js";
import { icon, stroked } from "../icons.js";
import { mountReplay } from "../replay/index.js";
import { printable } from "../words.js";
import { call } from "./api.js";
import { card, frame, GLYPHS, sentence, waiting } from "./screens.js";

/** @import { Problem } from "./api.js" */
/** @import { ActiveSession } from "./index.js" */

/**
 * @param {HTMLElement} root
 * @param {ActiveSession} session
 * @param {{ run?: string, seat?: string | null, rejection?: string }} which
 * @param {string} back The address of the list
 * @returns {() => void} Removes the screen and its listeners
 */
export function mountWatch(root, session, { run, seat, rejection }, back) {
  const path = `v1/${run ? "runs" : "rejections"}/${encodeURIComponent(run ?? rejection ?? "")}`;
  const query = seat ? `?${new URLSearchParams({ as: seat })}` : "";
  const backLink = h("a.button.quiet", { href: back }, icon("back"), "Back");
  const details = run && session.me.kind === "backend" ? linkTo("run", { id: run }) : undefined;
  let isUp = true;
  let unmount = () => {};

  async function load() {
    render(root, waiting("Playing the log"));
    try {
      const stored = run && (await call(session.token, path));
      const replay = await call(session.token, `${path}/replay${query}`).catch((problem) => {
        if (!run || seat || problem.code !== "withheld" || !mayChooseSeat(stored)) throw problem;
      });
      if (!isUp) return;
      if (replay) unmount = mountReplay(root, replay, { back, details, stored });
      else render(root, seats(stored));
    } catch (error) {
      const problem = /** @type {Problem} */ (error);
      const isEnded = ["bad_token", "key_revoked", "key_suspended"].includes(problem.code);
      if (isUp && isEnded) session.signOut(problem);
      else if (isUp) render(root, refusal(problem));
    }
  }

  /** @param {{ status: string }} stored */
  function mayChooseSeat({ status }) {
    const { role } = session.me;
    return role !== "viewer" && (role !== "moderator" || status !== "open");
  }

  /** @param {{ run: string, players: string[], status: string, custody: string }} stored */
  function seats({ run, players, status, custody }) {
    const link = (/** @type {string} */ name, /** @type {number} */ seat) =>
      h(
        "a.button",
        { href: `#${new URLSearchParams({ run, as: String(seat) })}` },
        h("span", null, "As ", h("bdi", null, printable(name)), " sees it"),
      );
    const open = custody === "ticketed" ? "This ticket is open" : "This run is live";
    const title = status === "open" ? open : "Its challenge is still open";
    const words = "Its seed and its whole state are withheld until it ends. Choose a seat.";
    const body = [h("p.muted", null, words), players.map(link), detailsLink(), backLink];
    return frame(session, card(stroked(GLYPHS.hidden), title, body));
  }

  function detailsLink() {
    return details && h("a.button", { href: details }, "Details");
  }

  /** @param {Problem} problem */
  function refusal(problem) {
    const body = [
      h("p.muted", { role: "alert" }, sentence(problem)),
      problem.isTransient && h("button.primary", { onclick: load }, "Try again"),
      problem.code !== "no_such_run" && detailsLink(),
      backLink,
    ];
    if (problem.code === "log_removed") {
      return frame(session, card(stroked(GLYPHS.hidden), "This log has been removed", body));
    }
    return frame(session, card(icon("warn"), "No replay", body));
  }

  load();
  return () => {
    isUp = false;
    unmount();
  };
}
