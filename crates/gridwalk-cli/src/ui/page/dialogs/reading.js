// Asks how a map's file is to be read.

import { Form } from "../panels/form.js";
import { element } from "../viewer/dom.js";
import { isGiven } from "../work/values.js";
import { ask } from "./dialog.js";

const IMAGE = /\.(png|p[bgpn]m|bmp|jpe?g)$/i;

/** Whether a setting has a meaning for a file. A grid has no format.
 * @param {Setting} setting @param {string} name @param {string | null} format */
function bearsOn(setting, name, format) {
  const [isImage, isRos] = [IMAGE.test(name), format === "ROS map"];
  if (setting.suits === "cells") return isImage || format === null;
  if (setting.suits === "ros") return isRos;
  return setting.name === "crs" ? !isImage && !isRos && format !== null : isImage;
}

/** @param {Attachment} map @param {Setting[]} table @param {Values} values @param {string | null} format
 * @param {Fault | null} fault Where the file has not been read yet. @returns {Promise<Values | null>} */
export function askHowToRead({ name }, table, values, format, fault = null) {
  const asked = table.filter((setting) => setting.place === "reading"
    && (isGiven(values[setting.name]) || (fault ? setting.name === fault.setting : bearsOn(setting, name, format))));
  const form = new Form(asked, "reading", (setting, value) => {
    values = { ...values, [setting]: value };
    form.show(values, {}, "metres");
  });
  form.show(values, {}, "metres");
  form.showFault(fault);
  element("reading-title", HTMLElement).textContent = `How to read ${name}`;
  element("reading-fields", HTMLElement).replaceChildren(...form.rows);
  return ask(element("reading", HTMLDialogElement), () => values);
}
