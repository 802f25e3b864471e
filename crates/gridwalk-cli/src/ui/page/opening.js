// Opens maps, projects and kept work, and starts empty fields.

import { Refusal, admitBytes, attach, call, chooseFiles, faultOf } from "./api.js";
import { ParcelPicker } from "./dialogs/parcels.js";
import { askHowToRead } from "./dialogs/reading.js";
import { askForUses } from "./dialogs/uses.js";
import { Welcome } from "./dialogs/welcome.js";
import { MapPlane } from "./map/plane.js";
import { trustTiles } from "./panels/background.js";
import { notify } from "./panels/notice.js";
import { leftOutText } from "./panels/words.js";
import { carried } from "./work/carry.js";
import { newFigure, ofKind } from "./work/figures.js";
import { dataSets, isProject, jsonOf, likelyUses, stemOf, textOf } from "./work/files.js";
import { figuresOfMap, figuresOfPage } from "./work/geojson.js";
import { carriedBytes } from "./work/project.js";
import { areaOf } from "./work/sizes.js";
import { placed, stored, suits, those, typed } from "./work/values.js";

/** In square metres. Larger ground is first tried with a tractor. */
const LARGEST_LAWN = 5000;

/** @returns {ShownMap} */
const noMap = () => ({ format: null, dock: null, ab_lines: [], rooms: [], names_rooms: false, rows: null, warnings: [] });

export class Opening {
  #picker = new ParcelPicker();
  #store;
  #offer;
  #keeping;
  #machines;
  #reporting;

  /** @param {import("./work/store.js").Store} store @param {Offer} offer
   * @param {import("./keeping.js").Keeping} keeping @param {import("./machines.js").Machines} machines
   * @param {import("./reporting.js").Reporting} reporting */
  constructor(store, offer, keeping, machines, reporting) {
    this.#store = store;
    this.#offer = offer;
    this.#keeping = keeping;
    this.#machines = machines;
    this.#reporting = reporting;
    this.welcome = new Welcome(store, keeping, {
      choose: () => chooseFiles((files) => this.#openFiles(files)),
      goOn: (id) => this.try(() => this.openKept(id)),
      startAt: (origin) => {
        this.#begin({ name: "New ground", units: "degrees", map: null, parcels: [], figures: [], settings: {}, origin, shown: noMap() });
        store.takeTool("work");
      },
    });
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", (event) => {
      const files = [...(event.dataTransfer?.files ?? [])];
      if (files.length === 0) return;
      event.preventDefault();
      this.#openFiles(files);
    });
  }

  /** Runs it, and says what went wrong. With nothing open, it offers what can be. @param {() => Promise<unknown>} step */
  async try(step) {
    const fault = await step().then(() => null, faultOf);
    if (fault || !this.#store.work) await this.welcome.show("open", fault);
  }

  /** Opens the map on the command line. */
  async openGiven() {
    await this.#open(await call("GET", "map"), true);
  }

  /** @param {string} id */
  async openKept(id) {
    await this.openProject(await call("POST", "kept/open", { id }), { id });
  }

  /** @param {Project} project @param {{id?: string, isGiven?: boolean}} from */
  async openProject(project, { id, isGiven } = {}) {
    const settings = typed(this.#offer.settings, project.settings);
    const reading = project.map && this.#show(project.map, settings, project.parcels);
    // A field's figures are its ground. Its file adds only AB lines and warnings.
    const read = project.units === "degrees" ? await reading?.catch((caught) => void faultOf(caught)) : await reading;
    const shown = read && !("parcels" in read) ? read : noMap();
    const origin = shown.scene?.positions[0] ?? project.place ?? project.figures.at(0)?.rings[0][0] ?? [0, 0];
    if (id) this.#keeping.ids.set(shown, id);
    if (project.background && project.background.address === this.#offer.tiles) trustTiles(this.#offer.tiles);
    this.#present({ ...project, settings, origin, shown }, isGiven);
  }

  /** Asks again which parcels to take, or how the open file is to be read. @param {"parcels" | "reading"} what */
  async reopen(what) {
    const { work } = this.#store;
    if (!work?.map) return;
    const before = placed(this.#offer.settings, work.settings, "reading");
    const settings = what === "reading" ? await askHowToRead(work.map, this.#offer.settings, before, work.shown.format) : before;
    const read = settings && await this.#read(work.map, settings, work.parcels, what === "parcels");
    if (!read) return;
    // A battery holds moves on cells, and time on a site.
    const means = (/** @type {Setting} */ { name }) => !name.startsWith("battery") || (work.units === "cells") === (read.units === "cells");
    const others = those(this.#offer.settings, work.settings, (setting) =>
      setting.place === "machine" || (setting.place !== "reading" && suits(setting, read) && means(setting)));
    const figures = carried(work.figures, work, read);
    this.#present({ ...work, ...read, name: work.name, sketch: null, figures, settings: { ...others, ...read.settings } });
  }

  /** @param {File[]} files */
  #openFiles(files) {
    return this.try(async () => {
      const sets = dataSets(await attach(files));
      const likely = likelyUses(sets, this.#store.work !== null);
      const uses = sets.length === 1 && (likely[0] === "map" || !this.#store.work) ? ["map"] : await askForUses(sets, likely);
      const map = sets.find((_, index) => uses?.[index] === "map");
      if (!uses || (map && !await this.#open(map))) return;
      for (const [index, file] of sets.entries()) await this.#add(file, uses[index]);
      const tracks = sets.filter((_, index) => uses[index] === "drive");
      if (tracks.length > 0) await this.#reporting.show(tracks);
    });
  }

  /** Adds a file to the open work. @param {Attachment} file @param {string} use */
  async #add(file, use) {
    const { work } = this.#store;
    if (use === "machine") {
      const leftOut = await this.#machines.load(file);
      if (leftOut.length > 0) notify(leftOutText(file.name, leftOut));
    } else if (work && use === "terrain") {
      this.#carry({ ...work, settings: { ...work.settings, terrain: [file] } });
    } else if (work && (use === "keepout" || use === "zone")) {
      const drawn = work.units === "cells" ? [] : figuresOfPage(jsonOf(file), work.units);
      const isDrawn = drawn.length > 0 && drawn.every(({ kind }) => kind === (use === "zone" ? "zone" : "exclusion"));
      const files = [...(Array.isArray(work.settings[use]) ? work.settings[use] : []), file];
      this.#carry({ ...work, ...(isDrawn ? { figures: [...work.figures, ...drawn] } : { settings: { ...work.settings, [use]: files } }) });
    }
  }

  /** @param {Work} work With one more file. */
  #carry(work) {
    admitBytes(carriedBytes(work));
    this.#store.replace(work);
  }

  /** Returns whether it has been opened. @param {Attachment} map */
  async #open(map, isGiven = false) {
    if (isProject(map)) {
      const text = map.files.length > 0 ? textOf(map.files[0]) : "";
      await this.openProject(await call("POST", "project", new Blob([text])), { isGiven });
      return true;
    }
    const read = await this.#read(map, {}, []).catch((caught) => {
      // Ground that was saved before it had a work area is no map.
      const figures = figuresOfPage(jsonOf(map), "degrees");
      if (figures.length === 0 || ofKind(figures, "work").length > 0) throw caught;
      const units = /** @type {Units} */ ("degrees");
      return { name: stemOf(map.name), units, map: null, parcels: [], figures, settings: {}, origin: figures[0].rings[0][0], shown: noMap() };
    });
    if (read) this.#begin(read, isGiven);
    return read !== null;
  }

  /** Asks whatever the file leaves open. Null if the user gives up.
   * @param {Attachment} map @param {Values} settings @param {string[]} parcels @returns {Promise<OpenedMap | null>} */
  async #read(map, settings, parcels, choosesAgain = false) {
    const shown = await this.#show(map, settings, choosesAgain ? [] : parcels).catch(faultOf);
    if ("message" in shown) {
      if (!this.#offer.settings.some(({ name, place }) => name === shown.setting && place === "reading")) throw new Refusal(shown);
      const mended = await askHowToRead(map, this.#offer.settings, settings, null, shown);
      return mended && this.#read(map, mended, parcels, choosesAgain);
    }
    if ("parcels" in shown) {
      let read = null;
      // Parcels may be refused together, as too far apart.
      await this.#picker.ask(map.name, shown.parcels, parcels, async (chosen) => void (read = await this.#read(map, settings, chosen)));
      return read;
    }
    const figures = figuresOfMap(shown, parcels, /\.geojson$/i.test(map.name) ? jsonOf(map)?.gridwalk : null);
    const origin = shown.scene?.positions[0] ?? figures[0].rings[0][0];
    return { name: stemOf(map.name), units: shown.scene?.units ?? "degrees", map, parcels, figures, settings, origin, shown };
  }

  /** @param {Attachment} map @param {Values} settings @param {string[]} parcels
   * @returns {Promise<ShownMap | {parcels: Parcel[]}>} */
  async #show(map, settings, parcels) {
    const table = this.#offer.settings;
    const isAtHand = map.files.length === 0 && map.name === this.#offer.map;
    const body = { ...stored(table, placed(table, settings, "reading")), area: parcels, map: isAtHand ? { file: 0 } : map };
    /** @type {(Omit<ShownMap, "rooms"> & {rooms: Room[]}) | {parcels: Parcel[]}} */
    const shown = await call("POST", "show", body);
    if ("parcels" in shown) return shown;
    const rooms = shown.rooms.filter(({ rings }) => rings.length > 0).map(({ number, name, rings, work_m2 }) =>
      ({ ...newFigure("work", rings), id: `#${number}`, name: name ?? `Area ${number}`, size: work_m2 }));
    return { ...shown, rooms };
  }

  /** Starts with the user's own machine, or else the example that suits the ground. @param {OpenedMap} map */
  #begin(map, isGiven = false) {
    const plane = new MapPlane(map.units, map.origin);
    const area = ofKind(map.figures, "work").reduce((sum, figure) => sum + areaOf(plane.outline(figure)), 0);
    const isIndoors = map.units !== "degrees" && map.shown.format !== "OpenMower map";
    const { name, settings } = this.#machines.forNewMap(isIndoors ? "Vacuum" : area > LARGEST_LAWN ? "Tractor" : "Mower", map.units);
    const background = this.#store.work ? this.#store.work.background : trustTiles(this.#offer.tiles);
    this.#present({ ...map, machine: name, settings: { ...settings, ...map.settings }, order: [], sketch: null, background }, isGiven);
  }

  /** @param {Work} work */
  #present(work, isGiven = false) {
    if (isGiven) this.#keeping.untouched = work;
    notify(null);
    this.#store.replace(work);
    this.welcome.close();
  }
}
