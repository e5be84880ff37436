// The time that is left for a move. It ticks by itself, so the picture is not drawn again each second.

/** A deadline is shown only in its last hour, and is marked as near in its last half minute. */
const SHOWN_SECONDS = 3600;
const NEAR_SECONDS = 30;

const VOIDS = "If a first command has not come by then, the game is void, and no rating changes";
const FORFEITS = "When this time is up the run ends, and whoever has not moved can forfeit it";

export class Countdown {
  element = Object.assign(document.createElement("span"), { role: "timer" });
  /** @type {number | undefined} */
  #deadline;
  #voids = false;
  #timer = setInterval(() => this.#draw(), 250);

  /**
   * @param {number | undefined} deadline By `performance.now()`, which setting the clock does not move
   * @param {boolean} voids Whether the game is void then
   */
  until(deadline, voids) {
    this.#voids = voids;
    this.#deadline = deadline;
    this.#draw();
    return this.element;
  }

  close() {
    clearInterval(this.#timer);
  }

  #draw() {
    const { element } = this;
    const left = ((this.#deadline ?? Infinity) - performance.now()) / 1000;
    const seconds = Math.max(Math.ceil(left), 0);
    element.hidden = seconds > SHOWN_SECONDS;
    if (element.hidden) return;
    const time = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    const text = this.#voids ? `Void in ${time}` : time;
    if (element.textContent === text) return;
    element.textContent = text;
    element.className = seconds <= NEAR_SECONDS ? "badge fail" : "badge";
    element.title = this.#voids ? VOIDS : FORFEITS;
  }
}
