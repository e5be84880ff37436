// Fetches and shows the replay of a run or of a rejected log, or says why there is none.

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
  let isUp = true;
  let unmount = () => {};

  async function load() {
    render(root, waiting("Playing the log"));
    try {
      const replay = await call(session.token, `${path}/replay${query}`).catch(async (problem) => {
        if (!run || problem.code !== "withheld") throw problem;
        const { players } = await call(session.token, path);
        if (isUp) render(root, seats(run, players));
      });
      if (replay && isUp) unmount = mountReplay(root, replay, { back });
    } catch (error) {
      const problem = /** @type {Problem} */ (error);
      if (isUp && problem.code === "bad_token") session.signOut(problem);
      else if (isUp) render(root, refusal(problem));
    }
  }

  /**
   * @param {string} run
   * @param {string[]} players
   */
  function seats(run, players) {
    const link = (/** @type {string} */ name, /** @type {number} */ seat) =>
      h(
        "a.button",
        { href: `#${new URLSearchParams({ run, as: String(seat) })}` },
        h("span", null, "As ", h("bdi", null, printable(name)), " sees it"),
      );
    const words = "Its seed and its whole state are withheld until it ends. Choose a seat.";
    const body = [h("p.muted", null, words), players.map(link), backLink];
    return frame(session, card(stroked(GLYPHS.hidden), "This run is live", body));
  }

  /** @param {Problem} problem */
  function refusal(problem) {
    const body = [
      h("p.muted", { role: "alert" }, sentence(problem)),
      problem.isTransient && h("button.primary", { onclick: load }, "Try again"),
      backLink,
    ];
    return frame(session, card(icon("warn"), "No replay", body));
  }

  load();
  return () => {
    isUp = false;
    unmount();
  };
}
