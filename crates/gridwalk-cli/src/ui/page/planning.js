// Plans as the work changes: a fast plan at once, and then a better one.

import { Refusal, call, faultOf } from "./api.js";
import { jobOf } from "./work/job.js";

/** In milliseconds: the wait for the next key of a typed value, the first and the longest wait between
 * two looks at a job, and the wait for a place among the running jobs. */
const TYPING_PAUSE = 300;
const FIRST_POLL = 20;
const LONGEST_POLL = 200;
const BUSY_PAUSE = 300;
/** In milliseconds. The longer search takes every core, so the fast plan is drawn first. */
const DRAWING_PAUSE = 150;
const TOO_MANY_JOBS = 429;

const pause = (/** @type {number} */ time) => new Promise((resolve) => setTimeout(resolve, time));

/** What a job makes small. @param {Summary} summary */
export const objectiveOf = (summary) => summary.makespan ?? summary.time_s ?? summary.cost ?? 0;

/** @param {Summary} summary */
const missedOf = (summary) => summary.missed_m2 ?? summary.missed ?? 0;

export class Planning {
  /** @type {"idle" | "planning" | "improving" | "done" | "stopped" | "failed"} */
  phase = "idle";
  progress = 0;
  /** While the phase is `planning`, it is that of the work before the last change. @type {Result | null} */
  result = null;
  /** The figures of the plan before. @type {Summary | null} */
  previous = null;
  /** @type {Fault | null} */
  fault = null;
  /** @type {(() => void)[]} */
  #listeners = [];
  /** The search for the present work. Those for earlier work are stopped, and no longer heard. */
  #search = { isStopped: false };
  /** @type {Record<string, unknown> | null} */
  #job = null;

  /** @param {import("./work/store.js").Store} store @param {Setting[]} table */
  constructor(store, table) {
    let { plane } = store;
    /** @type {Work | null} */
    let seen = null;
    store.listen(() => {
      if (store.work === seen) return;
      const [job, isOtherMap] = [store.work && jobOf(store.work, table), plane !== store.plane];
      [seen, plane] = [store.work, store.plane];
      if (isOtherMap) [this.result, this.previous] = [null, null];
      else if (JSON.stringify(job) === JSON.stringify(this.#job)) return;
      this.#job = job;
      this.plan(store.isTyping ? TYPING_PAUSE : 0);
    });
  }

  /** Calls it now, and after every change. @param {() => void} listener */
  listen(listener) {
    this.#listeners.push(listener);
    listener();
  }

  stop() {
    this.#search.isStopped = true;
  }

  /** @param {number} delay */
  async plan(delay = 0) {
    this.stop();
    const [search, job] = [{ isStopped: false }, this.#job];
    this.#search = search;
    /** @param {Partial<Planning>} changes */
    const report = (changes) => {
      if (search !== this.#search) return;
      Object.assign(this, changes);
      for (const listener of this.#listeners) listener();
    };
    const previous = this.result?.figures ?? this.previous;
    if (!job) return report({ phase: "idle", result: null, previous, fault: null });
    report({ phase: "planning", progress: 0, fault: null });
    await pause(delay);
    try {
      const hasLongerSearch = job.effort !== "fast";
      let result = await this.#run({ ...job, effort: "fast" }, search, report).catch((caught) => {
        if (hasLongerSearch && faultOf(caught).undecided) return null;
        throw caught;
      });
      if (hasLongerSearch && !search.isStopped) {
        if (result) report({ phase: "improving", progress: 0, result, previous });
        await pause(DRAWING_PAUSE);
        const better = await this.#run(job, search, report);
        if (better && !(result && isWorse(better.figures, result.figures))) result = better;
      }
      report({ phase: search.isStopped ? "stopped" : "done", result, previous });
    } catch (caught) {
      // A fast plan stands, even if the longer search finds none.
      if (this.phase === "improving") report({ phase: "stopped" });
      else report({ phase: "failed", result: null, previous });
      report({ fault: faultOf(caught) });
    }
  }

  /** Null if the search is stopped before the job begins, or is no longer heard when it ends.
   * @param {object} job @param {{isStopped: boolean}} search @param {(changes: Partial<Planning>) => void} report
   * @returns {Promise<Result | null>} */
  async #run(job, search, report) {
    const id = await start(job, search);
    if (id === null) return null;
    for (let wait = FIRST_POLL; ; wait = Math.min(1.05 * wait, LONGEST_POLL)) {
      /** @type {JobState} */
      const { progress, plan, warnings, error } = await call(search.isStopped ? "DELETE" : "GET", `jobs/${id}`);
      if (search !== this.#search) {
        if (!plan && !error) await call("DELETE", `jobs/${id}`);
        return null;
      }
      if (error) throw new Refusal(error);
      if (plan) return { .../** @type {Result} */ (await call("GET", `jobs/${id}/view`)), id, figures: plan.summary, warnings };
      report({ progress });
      await pause(wait);
    }
  }
}

/** Whether it takes longer and sweeps no more. @param {Summary} one @param {Summary} other */
const isWorse = (one, other) => objectiveOf(one) > objectiveOf(other) && missedOf(one) >= missedOf(other);

/** Jobs that have been stopped still count until they have wound up.
 * @param {object} job @param {{isStopped: boolean}} search @returns {Promise<string | null>} */
async function start(job, search) {
  while (!search.isStopped) {
    try {
      return /** @type {{id: string}} */ (await call("POST", "jobs", job)).id;
    } catch (caught) {
      if (!(caught instanceof Refusal && caught.status === TOO_MANY_JOBS)) throw caught;
      await pause(BUSY_PAUSE);
    }
  }
  return null;
}
