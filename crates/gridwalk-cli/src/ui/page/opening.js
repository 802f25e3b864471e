// Opens files and starts empty fields, and asks what a file leaves open.

import { call, chooseFiles, faultOf, upload } from "./api.js";
import { MapPlane, parsePosition } from "./map/plane.js";
import { Form, sentence } from "./panels/form.js";
import { element, make } from "./viewer/dom.js";
import { newFigure, ofKind } from "./work/figures.js";
import { figuresOf } from "./work/geojson.js";
import { bodyOf, groundText, isForReading } from "./work/job.js";
import { areaOf, areaText } from "./work/sizes.js";

/** In square metres. Larger ground is first tried with a tractor. */
const LARGEST_LAWN = 5000;
/** The most parcels that a list shows. The rest are found by name. */
const LISTED_PARCELS = 300;

export class Opening {
  #welcome = element("welcome", HTMLDialogElement);
  #questions = element("reading", HTMLDialogElement);
  #store;
  #offer;

  /** @param {import("./work/store.js").Store} store @param {Offer} offer */
  constructor(store, offer) {
    this.#store = store;
    this.#offer = offer;
    const choose = () => chooseFiles((files) => this.#openFiles(files));
    element("open", HTMLElement).onclick = element("choose", HTMLElement).onclick = choose;
    element("new", HTMLElement).onclick = () => this.welcome();
    for (const dialog of [this.#welcome, this.#questions]) {
      dialog.querySelector(".close")?.addEventListener("click", () => dialog.close());
      dialog.addEventListener("close", () => !store.work && !this.#questions.open && !this.#welcome.open && this.welcome());
    }
    element("place", HTMLElement).addEventListener("submit", (event) => {
      event.preventDefault();
      this.#startEmpty();
    });
    element("latitude", HTMLInputElement).addEventListener("paste", spreadPastedPlace);
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", (event) => {
      const files = [...(event.dataTransfer?.files ?? [])];
      if (files.length === 0) return;
      event.preventDefault();
      this.#openFiles(files);
    });
  }

  /** @param {Fault | null} fault */
  welcome(fault = null) {
    element("welcome-fault", HTMLElement).replaceChildren(...sentence(fault?.message ?? ""));
    element("place-fault", HTMLElement).textContent = "";
    element("welcome-close", HTMLElement).hidden = !this.#store.work;
    if (!this.#welcome.open) this.#welcome.showModal();
  }

  /** @param {Upload} source @param {Values} reading */
  async open(source, reading = {}) {
    try {
      /** @type {ShownMap | {parcels: Parcel[]}} */
      const shown = await call("POST", "show", { ...bodyOf(this.#offer.settings, reading), map: source });
      if ("parcels" in shown) return this.#ask(source, reading, shown.parcels);
      const [drawn, marks] = [figuresOf(shown.features), figuresOf(shown.features && shown.marks)];
      const hasDock = shown.features && shown.dock && ofKind(marks, "dock").length === 0;
      const figures = [...drawn, ...marks, ...(hasDock && shown.dock ? [newFigure("dock", [[shown.dock]])] : [])];
      this.#begin({
        source, reading, figures, format: shown.format, abLines: shown.ab_lines,
        units: shown.scene?.units ?? "degrees",
        origin: shown.scene?.positions[0] ?? [...drawn[0].rings[0][0]],
        asOpened: groundText(figures),
        warnings: shown.warnings,
      });
    } catch (caught) {
      const fault = faultOf(caught);
      if (fault.setting && fault.setting !== "map") this.#ask(source, reading, [], fault);
      else this.welcome(fault);
    }
  }

  /** Asks again what was asked of the open file, or else how it is to be read. */
  reopen() {
    const { source, reading } = this.#store.work ?? {};
    if (source && reading?.area) this.open(source, { ...reading, area: "" });
    else if (source) this.#ask(source, reading ?? {});
  }

  /** Asks how a file is to be read, or which of its parcels.
   * @param {Upload} source @param {Values} reading @param {Parcel[]} parcels @param {Fault | null} fault */
  #ask(source, reading, parcels = [], fault = null) {
    let values = reading;
    const isChoice = parcels.length > 0 || fault?.setting === "area";
    const asked = this.#offer.settings.filter((setting) => (isChoice ? setting.name === "area" : isForReading(setting)));
    const form = new Form(asked, "reading", (name, value) => {
      values = { ...values, [name]: value };
    });
    const boxes = parcels.slice(0, LISTED_PARCELS).map(({ number }) => make("input", { type: "checkbox", value: `#${number}` }));
    const list = make("div", { className: "parcels" }, ...boxes.map((box, index) =>
      make("label", {}, box, parcels[index].name ?? box.value, make("span", { className: "faint" }, areaText(parcels[index].work_m2)))));
    list.addEventListener("change", () => {
      values = { ...values, area: boxes.filter((box) => box.checked).map((box) => box.value).join("; ") };
      form.show(values);
    });
    form.show(values);
    form.showFault(fault);
    element("reading-title", HTMLElement).textContent =
      parcels.length > 0 ? `Choose among the ${parcels.length} parcels of ${source.name}` : `How to read ${source.name}`;
    element("reading-fields", HTMLElement).replaceChildren(list, ...form.rows);
    element("reading-form", HTMLElement).onsubmit = (event) => {
      event.preventDefault();
      this.open(source, values);
    };
    if (!this.#questions.open) this.#questions.showModal();
    this.#welcome.close();
  }

  /** @param {File[]} files */
  async #openFiles(files) {
    await upload(files).then((source) => this.open(source), (caught) => this.welcome(faultOf(caught)));
  }

  #startEmpty() {
    const [longitude, latitude] = ["longitude", "latitude"].map((id) => element(id, HTMLInputElement).value);
    const origin = parsePosition(`${longitude},${latitude}`, "degrees");
    element("place-fault", HTMLElement).textContent =
      origin ? "" : "Give decimal degrees with a point: a latitude within ±90, and a longitude within ±180.";
    if (!origin) return;
    const empty = { source: null, reading: {}, format: null, figures: [], asOpened: null, abLines: [], warnings: [] };
    this.#begin({ ...empty, units: "degrees", origin });
    this.#store.change({ sketch: newFigure("work", [[]]) });
  }

  /** Starts with the example machine that suits the ground.
   * @param {Omit<Work, "settings" | "sketch">} map */
  #begin(map) {
    const plane = new MapPlane(map.units, map.origin);
    const area = ofKind(map.figures, "work").reduce((sum, figure) => sum + areaOf(plane.outline(figure)), 0);
    const isIndoors = map.units === "metres" && map.format !== "OpenMower map";
    const suited = map.units === "cells" ? null : isIndoors ? "vacuum" : area > LARGEST_LAWN ? "tractor" : "mower";
    const settings = this.#offer.machines.find(({ name }) => name === suited)?.settings ?? {};
    const { work } = this.#store;
    // The same file, read in another way, keeps its settings.
    const isSame = work && work.source?.file === map.source?.file && work.units === map.units;
    this.#store.replace({ ...map, sketch: null, settings: isSame ? work.settings : settings });
    this.#welcome.close();
    this.#questions.close();
  }
}

/** Maps on the web copy a place as `latitude, longitude`. @param {ClipboardEvent} event */
function spreadPastedPlace(event) {
  const place = event.clipboardData?.getData("text").match(/^\s*(-?\d+\.\d+)[,\s]+(-?\d+\.\d+)\s*$/);
  if (!place) return;
  event.preventDefault();
  [element("latitude", HTMLInputElement).value, element("longitude", HTMLInputElement).value] = [place[1], place[2]];
}
