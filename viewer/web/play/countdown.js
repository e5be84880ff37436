// The time that is left for a move. It ticks by itself, so the picture is not drawn again each second.

/** A deadline is shown only in its last hour, and is marked as near in its last half minute. */
const SHOWN_SECONDS = 3600;
const NEAR_SECONDS = 30;

export class Countdown {
  element = Object.assign(document.createElement("span"), { role: "timer" });
  /** @type {number | undefined} */
  #deadline;
  #timer = setInterval(() => this.#draw(), 250);

  /** @param {number | undefined} deadline By `performance.now()`, which setting the clock does not move */
  until(deadline) {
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
    const text = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    if (element.textContent === text) return;
    element.textContent = text;
    element.className = seconds <= NEAR_SECONDS ? "badge fail" : "badge";
    element.title = "Whoever has not moved when this time is up forfeits";
  }
}
