// Keeps the work: in this tab at once, for a reload, and with the server, for a later day.

import { call, faultOf, token } from "./api.js";
import { shownTiles } from "./panels/background.js";
import { carriedBytes, projectOf } from "./work/project.js";

const TAB_KEY = "gridwalk";
/** In bytes of files. A tab's storage holds little more. */
const LARGEST_IN_TAB = 2 << 20;

export class Keeping {
  /** Why the server has not kept the latest change. @type {Fault | null} */
  fault = null;
  /** Work that the command line would open again is not worth keeping. @type {Work | null} */
  untouched = null;
  /** The id that each opened map's latest state is kept under. @type {WeakMap<ShownMap, string>} */
  ids = new WeakMap();
  /** The states that the server has yet to get, one for each map. @type {Map<ShownMap, Work>} */
  #waiting = new Map();
  #sending = Promise.resolve();
  #isInTab = false;
  #store;
  #table;

  /** @param {import("./work/store.js").Store} store @param {Setting[]} table */
  constructor(store, table) {
    this.#store = store;
    this.#table = table;
    /** @type {Work | null} */
    let seen = null;
    store.listen(() => {
      const { work } = store;
      if (!work || work === seen) return;
      seen = work;
      this.#keepInTab();
      if (work === this.untouched && !this.ids.has(work.shown)) return;
      this.#waiting.set(work.shown, work);
      this.#sending = this.#sending.then(() => this.#send());
    });
    addEventListener("beforeunload", (event) => {
      if (this.#waiting.size > 0 && (this.fault || !this.#isInTab)) event.preventDefault();
    });
  }

  /** What this tab had before it was reloaded. @returns {{id?: string, project?: Project, tiles?: string, isGiven?: boolean}} */
  static inTab() {
    try {
      const kept = JSON.parse(sessionStorage.getItem(TAB_KEY) ?? "{}");
      return kept.token === token ? kept : {};
    } catch {
      // The storage is switched off.
      return {};
    }
  }

  /** All the work that the server keeps, but for the present one. */
  async others() {
    await this.#sending;
    const { work } = /** @type {Kept} */ (await call("GET", "kept"));
    return work.filter(({ id }) => !this.#store.work || id !== this.ids.get(this.#store.work.shown));
  }

  #keepInTab() {
    const { work } = this.#store;
    if (!work) return;
    const project = carriedBytes(work) <= LARGEST_IN_TAB ? projectOf(work, this.#table) : undefined;
    const facts = { token, id: this.ids.get(work.shown), tiles: shownTiles(work)?.address, isGiven: work === this.untouched };
    const write = (/** @type {Project | undefined} */ project) => {
      try {
        sessionStorage.setItem(TAB_KEY, JSON.stringify({ ...facts, project }));
        return true;
      } catch {
        // The storage is full, or switched off.
        return false;
      }
    };
    this.#isInTab = Boolean(project) && write(project);
    if (!this.#isInTab) write(undefined);
  }

  /** What fails waits for the next change. */
  async #send() {
    const before = this.fault;
    try {
      for (const [map, work] of [...this.#waiting]) {
        const body = { project: projectOf(work, this.#table), replaces: this.ids.get(map) };
        this.ids.set(map, /** @type {{id: string}} */ (await call("POST", "kept/work", body)).id);
        if (this.#waiting.get(map) === work) this.#waiting.delete(map);
        this.#keepInTab();
      }
      this.fault = null;
    } catch (caught) {
      this.fault = faultOf(caught);
    }
    if (this.fault !== before) this.#store.tell();
  }
}
