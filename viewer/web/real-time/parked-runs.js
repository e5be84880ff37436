// Finds the views of any stretch quickly. It runs beside the rules, in the sandboxed frame's worker.
//
// A game's state cannot be copied in general, and a run only goes forward. So several runs wait at
// even distances along the timeline. A seek takes the nearest one before its goal, and the gap that
// this leaves is filled in the background.

/**
 * One play of the log, from its start.
 * @typedef {object} Run
 * @property {(command: string) => void} play Plays the next stretch
 * @property {(command: string, seat: number) => unknown[]} watch Plays the next stretch, and gives
 *   the seat's view after each of its ticks
 * @property {(seat: number) => unknown} view
 * @property {() => void} close
 */
/** @typedef {{ run: Run, played: number }} Parked A run, and how many stretches it has played. */

/** Each run costs the memory of a state, and the time to play it to its place. */
const MOST_PLACES = 12;
/** In stretches. A minute of play is quick to catch up on. */
const LEAST_SPACING = 30;
/** How many milliseconds background work may keep a request waiting. */
const SLICE = 6;

export class ParkedRuns {
  #open;
  #commands;
  /** Where runs should wait, as counts of stretches, from last to first. @type {number[]} */
  #places = [];
  /** @type {Parked[]} */
  #parked = [];
  /** The run that served the last request. Playing goes on with it. @type {Parked | undefined} */
  #current;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /**
   * @param {() => Run} open
   * @param {string[]} commands The log's stretches, as JSON
   */
  constructor(open, commands) {
    this.#open = open;
    this.#commands = commands;
    const spacing = Math.max(Math.ceil(commands.length / (MOST_PLACES + 1)), LEAST_SPACING);
    for (let place = spacing; place < commands.length; place += spacing) {
      this.#places.unshift(place);
    }
  }

  /**
   * A seat's view after each tick of an event. Event 0 has one view, of the start.
   * @param {number} event
   * @param {number} seat
   */
  views(event, seat) {
    const before = Math.max(event - 1, 0);
    if (this.#current) this.#parked.push(this.#current);
    this.#current = undefined;
    const current = this.#nearest(before) ?? this.#openAtStart();
    this.#parked = this.#parked.filter((parked) => parked !== current);
    while (current.played < before) this.#advance(current);
    const { run } = current;
    const views = event > 0 ? run.watch(this.#commands[current.played++], seat) : [run.view(seat)];
    this.#current = current;
    this.#refillSoon();
    return views;
  }

  /**
   * The run that has played the most stretches, but no more than `played`.
   * @param {number} played
   */
  #nearest(played) {
    const candidates = this.#parked.filter((parked) => parked.played <= played);
    return candidates.sort((one, other) => other.played - one.played).at(0);
  }

  #openAtStart() {
    const parked = { run: this.#open(), played: 0 };
    this.#parked.push(parked);
    return parked;
  }

  /** @param {Parked} parked */
  #advance(parked) {
    parked.run.play(this.#commands[parked.played++]);
  }

  #refillSoon() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      try {
        this.#refill();
      } catch {
        // The request that reaches the faulty stretch reports it. The run that met it is spoilt.
        this.#places = [];
        for (const { run } of this.#parked.splice(0)) run.close();
      }
    });
  }

  /**
   * The last gap is filled by the run before it, which leaves a gap one place earlier, and so on back
   * to the start. So a gap is never wider than one place while it is being mended.
   */
  #refill() {
    const until = performance.now() + SLICE;
    while (performance.now() < until) {
      const gap = this.#places.find((place) => this.#nearest(place)?.played !== place);
      this.#closeSpareRuns();
      if (gap === undefined) return;
      this.#advance(this.#nearest(gap) ?? this.#openAtStart());
    }
    this.#refillSoon();
  }

  /** A run is worth keeping only if it is the nearest one to some place. */
  #closeSpareRuns() {
    const useful = new Set(this.#places.map((place) => this.#nearest(place)));
    for (const parked of this.#parked) if (!useful.has(parked)) parked.run.close();
    this.#parked = this.#parked.filter((parked) => useful.has(parked));
  }
}
