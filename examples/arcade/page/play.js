import { loop, record, resumeSession, startSession } from "../dist/game.js";
import { readInput } from "./controls.js";
import { find, hideMenu, showGame, showLeaderboard, showMenu } from "./screen.js";

/** The attempt that is being played. @type {import("../dist/game.js").Session | null} */
export let session = null;

/** Calls the game's own backend. @param {string} path @param {object} [body] */
async function backend(path, body) {
  const response = await fetch(path, body && { method: "POST", body: JSON.stringify(body) });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.detail);
  return answer;
}

/** @param {import("../dist/game.js").Session} attempt @param {{isPaused: boolean}} options */
async function play(attempt, { isPaused }) {
  session = attempt;
  const { run } = attempt;
  find("#player").value = run.header.players[0];
  const game = loop(run, {
    inputs: () => [readInput()],
    draw() {
      showGame(run.view());
      if (run.status().ended) showMenu("Sending your run…");
    },
  });
  function togglePause() {
    if (game.isPaused) {
      hideMenu();
      game.resume();
    } else {
      game.pause();
      showMenu("Paused. Press P to go on. Over a minute of pauses in all forfeits the run.");
    }
  }
  window.onkeydown = ({ code, repeat }) => {
    if (code === "KeyP" && !repeat && !run.status().ended) togglePause();
  };
  hideMenu();
  showGame(run.view());
  if (isPaused && !run.status().ended) togglePause();

  try {
    const { verdict, outcome, message } = await attempt.verdict;
    if (verdict !== "verified") throw new Error(`The run was refused: ${message}`);
    const replay = `${attempt.service}/#run=${run.id}&token=${attempt.token}`;
    showMenu(`Verified: ${outcome.score} points`, { mayPlay: true, replay });
  } finally {
    game.pause();
    window.onkeydown = null;
  }
  refreshLeaderboard();
}

function refreshLeaderboard() {
  backend("/leaderboard").then(showLeaderboard, console.error);
}

/** @param {Error} error */
function showError(error) {
  showMenu(error.message, { mayPlay: true });
}

// The ticket's clock runs from its issue, so the page asks for it only when play begins.
find("form").onsubmit = (/** @type {Event} */ event) => {
  event.preventDefault();
  showMenu("Starting…");
  backend("/tickets", { player: find("#player").value })
    .then(({ service, ticket }) => startSession({ service, ticket }))
    .then((started) => play(started, { isPaused: false }))
    .catch(showError);
};

showGame(record({ players: ["nobody"] }).view());
refreshLeaderboard();
resumeSession()
  .then((unsent) => {
    if (unsent) return play(unsent, { isPaused: true });
    showMenu("Catch stars and dodge comets.", { mayPlay: true });
  })
  .catch(showError);
