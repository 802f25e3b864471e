// The clock of the animation, and its controls. Time in which no shown trip is driven is skipped.

import { button, make } from "./dom.js";
import { busySpans } from "./timeline.js";
import { clockText } from "./words.js";

/** Seconds of the plan, or moves on cells, in a second of playing. */
const PACES = [1, 3, 10, 30, 100, 300, 1000, 10_000, 100_000];
/** The most seconds that the whole plan takes to play, at the pace that is offered first. */
const LONGEST_PLAY = 90;

export class Player {
  /** The share of the shown time that has passed. */
  share = 1;
  /** @type {[number, number][]} */
  #spans = [];
  /** @type {Units} */
  #units = "metres";
  /** When the clock was last moved on, while playing. @type {number | null} */
  #playedAt = null;
  #play = button("Play", () => this.toggle(), { id: "play" });
  #scrub = make("input", {
    id: "scrub", type: "range", max: "100", step: "any", ariaLabel: "How far along the route",
  });
  #clock = make("span", { id: "clock" });
  #pace = make("select", { id: "pace", ariaLabel: "Pace" });
  #onMove;

  /** @param {HTMLElement} holder @param {() => void} onMove */
  constructor(holder, onMove) {
    this.#onMove = onMove;
    holder.append(this.#play, this.#scrub, this.#clock, this.#pace);
    this.#scrub.addEventListener("input", () => this.#pauseAt(this.#scrub.valueAsNumber / 100));
  }

  /** The time on the plan's own clock. */
  get time() {
    let left = this.share * this.#length;
    for (const [begin, end] of this.#spans) {
      if (left < end - begin) return begin + left;
      left -= end - begin;
    }
    return this.#spans.at(-1)?.[1] ?? 0;
  }

  get #length() {
    return this.#spans.reduce((sum, [begin, end]) => sum + end - begin, 0);
  }

  /** A scene that takes the place of another plays on from the same share, at the same pace.
   * @param {Scene | null} scene */
  load(scene) {
    [this.#spans, this.#units] = [busySpans(scene?.trips ?? []), scene?.units ?? "metres"];
    const goesOn = this.share < 1 && this.#length > 0;
    const fitting = PACES.find((pace) => this.#length / pace <= LONGEST_PLAY) ?? Math.max(...PACES);
    const offered = goesOn ? Number(this.#pace.value) : fitting;
    const option = (/** @type {number} */ pace) =>
      new Option(this.#units === "cells" ? `${pace}/s` : `${pace}×`, String(pace), false, pace === offered);
    this.#pace.replaceChildren(...PACES.filter((pace) => pace <= Math.max(offered, 10 * fitting)).map(option));
    this.#seek(goesOn ? this.share : 1);
  }

  /** Plays only these trips from now on, and keeps the time if it can. @param {Trip[]} trips */
  keepTo(trips) {
    const time = this.time;
    this.#spans = busySpans(trips);
    const passed = this.#spans.reduce((sum, [begin, end]) => sum + Math.max(0, Math.min(end, time) - begin), 0);
    this.#seek(this.share < 1 && this.#length > 0 ? passed / this.#length : 1);
  }

  toggle() {
    this.#playedAt = this.#playedAt === null && this.#length > 0 ? performance.now() : null;
    this.#seek(this.#playedAt !== null && this.share === 1 ? 0 : this.share);
  }

  /** Moves the clock on, if it is playing. Call it in every frame. */
  tick() {
    if (this.#playedAt === null) return;
    const now = performance.now();
    const played = ((now - this.#playedAt) / 1000) * Number(this.#pace.value);
    this.#playedAt = now;
    this.#seek(this.share + played / this.#length);
  }

  /** @param {number} share */
  #pauseAt(share) {
    this.#playedAt = null;
    this.#seek(share);
  }

  /** @param {number} share */
  #seek(share) {
    this.share = Math.min(1, share);
    if (this.share === 1) this.#playedAt = null;
    const clock = `${clockText(this.share * this.#length, this.#units)} of ${clockText(this.#length, this.#units)}`;
    this.#clock.textContent = this.#scrub.ariaValueText = this.#units === "cells" ? `cost ${clock}` : clock;
    this.#scrub.valueAsNumber = 100 * this.share;
    this.#play.disabled = this.#scrub.disabled = this.#pace.disabled = this.#length === 0;
    const verb = this.#playedAt === null ? "Play" : "Pause";
    // A button whose text is replaced under the pointer loses its click in some browsers.
    if (this.#play.textContent !== verb) this.#play.textContent = verb;
    this.#onMove();
  }
}
