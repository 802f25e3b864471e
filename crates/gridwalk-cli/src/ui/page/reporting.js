// Measures logged drives on the open map, and again whenever the ground or the machine changes.

import { call, download, faultOf } from "./api.js";
import { notify } from "./panels/notice.js";
import { fingerprint, plannedPart } from "./work/project.js";

/** In milliseconds: the wait for the next key of a typed value. */
const TYPING_PAUSE = 300;

export class Reporting {
  /** While there are any, the map shows their report in place of the plan. @type {Attachment[]} */
  tracks = [];
  /** @type {Outcome | null} */
  report = null;
  /** Whether the report is not yet that of the present work. */
  isOutdated = false;
  /** @type {Fault | null} */
  fault = null;
  /** @type {(() => void)[]} */
  #listeners = [];
  /** What the server was last asked. Answers to anything else are dropped.
   * @type {{project: Project, tracks: Attachment[]} | null} */
  #asked = null;
  #project;

  /** @param {import("./work/store.js").Store} store @param {Setting[]} table */
  constructor(store, table) {
    this.#project = () => store.work && plannedPart(store.work, table);
    let { plane } = store;
    store.listen(() => {
      const isOtherMap = plane !== store.plane;
      plane = store.plane;
      if (!this.#asked) return;
      if (isOtherMap) this.show([]);
      else if (fingerprint(this.#project()) !== fingerprint(this.#asked.project)) this.show(this.tracks, store.isTyping ? TYPING_PAUSE : 0);
    });
  }

  /** Calls it now, and after every change. @param {() => void} listener */
  listen(listener) {
    this.#listeners.push(listener);
    listener();
  }

  /** No tracks bring the plan back. @param {Attachment[]} tracks */
  async show(tracks, delay = 0) {
    const project = this.#project();
    const asked = project && tracks.length > 0 ? { project, tracks } : null;
    this.#asked = asked;
    if (!asked && tracks.length > 0) notify("A drive is measured on its ground, so draw a work area first.");
    if (!asked) return this.#tell({ tracks: [], report: null, fault: null, isOutdated: false });
    this.#tell({ tracks, fault: null, isOutdated: true });
    await new Promise((resolve) => setTimeout(resolve, delay));
    if (asked !== this.#asked) return;
    /** @type {Outcome | Fault} */
    const answer = await call("POST", "report", asked).catch(faultOf);
    if (asked !== this.#asked) return;
    this.#tell({ ...("scene" in answer ? { report: answer } : { report: null, fault: answer }), isOutdated: false });
  }

  /** Returns its warnings. @param {string} format */
  download(format) {
    return download(`report/${format}`, this.#asked);
  }

  /** @param {Partial<Reporting>} changes */
  #tell(changes) {
    Object.assign(this, changes);
    for (const listener of this.#listeners) listener();
  }
}
