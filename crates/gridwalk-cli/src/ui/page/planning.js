// Plans as the work changes: a fast plan at once, and then a better one.

import { Refusal, call, faultOf } from "./api.js";
import { fingerprint, plannedPart } from "./work/project.js";

/** In milliseconds: the wait for the next key of a typed value, the first and the longest wait between
 * two looks at a job, and the wait for a place among the running jobs. */
const TYPING_PAUSE = 300;
const FIRST_POLL = 20;
const LONGEST_POLL = 200;
const BUSY_PAUSE = 300;
/** In milliseconds. The longer search takes every core, so the fast plan is drawn first. */
const DRAWING_PAUSE = 150;
/** In milliseconds: just longer than a held arrow key takes to repeat. */
const NUDGING_PAUSE = 40;
const TOO_MANY_JOBS = 429;

/** @typedef {{isStopped: boolean, isGivenUp: boolean}} Search */

const pause = (/** @type {number} */ time) => new Promise((resolve) => setTimeout(resolve, time));

/** What a job makes small. @param {Summary} summary */
export const objectiveOf = (summary) => summary.makespan ?? summary.time_s ?? summary.cost ?? 0;

/** @param {Summary} summary */
const missedOf = (summary) => summary.missed_m2 ?? summary.missed ?? 0;

export class Planning {
  /** @type {"idle" | "planning" | "improving" | "stopping" | "done" | "stopped" | "failed"} */
  phase = "idle";
  progress = 0;
  /** @type {Result | null} */
  result = null;
  /** Whether the result is that of the work before the last change. */
  isOutdated = false;
  /** The figures of the plan before. @type {Summary | null} */
  previous = null;
  /** @type {Fault | null} */
  fault = null;
  /** @type {(() => void)[]} */
  #listeners = [];
  /** The search for the present work. Those for earlier work are given up, and no longer heard. @type {Search} */
  #search = { isStopped: false, isGivenUp: false };
  /** @type {Project | null} */
  #project = null;

  /** @param {import("./work/store.js").Store} store @param {Setting[]} table */
  constructor(store, table) {
    let { plane } = store;
    /** @type {Work | null} */
    let seen = null;
    store.listen(() => {
      if (store.work === seen) return;
      const [project, isOtherMap] = [store.work && plannedPart(store.work, table), plane !== store.plane];
      [seen, plane] = [store.work, store.plane];
      if (isOtherMap) [this.result, this.previous] = [null, null];
      else if (fingerprint(project) === fingerprint(this.#project)) return;
      this.#project = project;
      const keyPause = document.activeElement instanceof HTMLInputElement ? TYPING_PAUSE : NUDGING_PAUSE;
      this.plan(store.isTyping ? keyPause : 0);
    });
  }

  /** Calls it now, and after every change. @param {() => void} listener */
  listen(listener) {
    this.#listeners.push(listener);
    listener();
  }

  /** The search ends once it has a plan. Stopped again, it ends without. */
  stop() {
    Object.assign(this.#search, { isStopped: true, isGivenUp: this.#search.isStopped });
    this.#report(this.#search, { phase: "stopping" });
  }

  /** @param {number} delay */
  async plan(delay = 0) {
    Object.assign(this.#search, { isStopped: true, isGivenUp: true });
    const [search, project] = [{ isStopped: false, isGivenUp: false }, this.#project];
    this.#search = search;
    const previous = this.result?.figures ?? this.previous;
    /** @param {Planning["phase"]} phase @param {Result | null} result @param {Fault | null} fault */
    const present = (phase, result, fault = null) =>
      this.#report(search, { phase, result, fault, previous, progress: 0, isOutdated: false });
    if (!project) return present("idle", null);
    this.#report(search, { phase: "planning", progress: 0, fault: null, isOutdated: true });
    await pause(delay);
    /** @type {Result | null} */
    let result = null;
    try {
      const hasLongerSearch = project.settings.effort !== "fast";
      const fast = await this.#run({ project, effort: "fast" }, search).catch((caught) => {
        if (hasLongerSearch && faultOf(caught).undecided) return null;
        throw caught;
      });
      result = fast && { ...fast, isFastOnly: hasLongerSearch };
      if (hasLongerSearch && !search.isStopped) {
        if (result) present("improving", result);
        await pause(DRAWING_PAUSE);
        const better = await this.#run({ project }, search);
        if (better && !(result && isWorse(better.figures, result.figures))) result = better;
      }
      present(search.isStopped ? "stopped" : "done", result);
    } catch (caught) {
      // A fast plan stands, even if the longer search finds none.
      present(result ? "stopped" : "failed", result, faultOf(caught));
    }
  }

  /** @param {Search} search @param {Partial<Planning>} changes */
  #report(search, changes) {
    if (search !== this.#search) return;
    Object.assign(this, changes);
    for (const listener of this.#listeners) listener();
  }

  /** Null if the search is stopped before the job begins, or is given up.
   * @param {object} job @param {Search} search @returns {Promise<Result | null>} */
  async #run(job, search) {
    const id = await start(job, search);
    if (id === null) return null;
    for (let wait = FIRST_POLL; !search.isGivenUp; wait = Math.min(1.05 * wait, LONGEST_POLL)) {
      /** @type {JobState} */
      const { progress, plan, warnings, error } = await call(search.isStopped ? "DELETE" : "GET", `jobs/${id}`);
      if (error) throw new Refusal(error);
      if (plan && search !== this.#search) return null;
      if (plan) return { .../** @type {Result} */ (await call("GET", `jobs/${id}/view`)), id, figures: plan.summary, warnings };
      this.#report(search, { progress });
      await pause(wait);
    }
    await call("DELETE", `jobs/${id}?abandon`);
    return null;
  }
}

/** Whether it takes longer and sweeps no more. @param {Summary} one @param {Summary} other */
const isWorse = (one, other) => objectiveOf(one) > objectiveOf(other) && missedOf(one) >= missedOf(other);

/** Other tabs may have taken all the places.
 * @param {object} job @param {Search} search @returns {Promise<string | null>} */
async function start(job, search) {
  while (!search.isStopped) {
    try {
      return /** @type {{id: string}} */ (await call("POST", "plans", job)).id;
    } catch (caught) {
      if (!(caught instanceof Refusal && caught.status === TOO_MANY_JOBS)) throw caught;
      await pause(BUSY_PAUSE);
    }
  }
  return null;
}
