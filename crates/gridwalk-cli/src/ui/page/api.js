// Calls the server, and hands files to and from the user.

import { make } from "./viewer/dom.js";
import { isProject } from "./work/files.js";

export const token = new URLSearchParams(location.hash.slice(1)).get("token") ?? "";
/** With this header a refusal comes as 200, so that the browser logs no error. It holds the status. */
const QUIET = "Gridwalk-Refusal";
/** In bytes. As base64 they fill the limit of a project. */
const MOST_CARRIED = 70 << 20;
/** That limit over a project's own, of 96 MiB. */
const CARRIED_SHARE = 70 / 96;

export class Refusal extends Error {
  /** @param {Fault} fault @param {number} status */
  constructor({ setting, message, undecided }, status = 0) {
    super(message);
    this.setting = setting;
    this.undecided = undecided;
    this.status = status;
  }
}

/** What was caught, if it is for the user to read. Anything else is a bug, and is thrown on.
 * @param {unknown} caught @returns {Fault} */
export function faultOf(caught) {
  if (caught instanceof Refusal) return caught;
  throw caught;
}

/** @param {string} method @param {string} route @param {unknown} [body] */
async function send(method, route, body) {
  const headers = { Authorization: `Bearer ${token}`, [QUIET]: "quiet" };
  const reply = await fetch(`api/${route}`, { method, headers, body: body instanceof Blob ? body : JSON.stringify(body) }).catch(() => {
    throw new Refusal({ setting: null, message: "the planner has ended; start `gridwalk ui` again" });
  });
  const status = reply.headers.get(QUIET);
  if (status) throw new Refusal(await reply.json(), Number(status));
  return reply;
}

/** @template T @param {string} method @param {string} route @param {unknown} [body] @returns {Promise<T>} */
export const call = async (method, route, body) => (await send(method, route, body)).json();

/** @param {number} bytes Of all the files that a project would carry. */
export function admitBytes(bytes) {
  if (bytes <= MOST_CARRIED) return;
  const message = `a project's files are past the limit of ${MOST_CARRIED >> 20} MiB; name a larger map when you start \`gridwalk ui\``;
  throw new Refusal({ setting: null, message });
}

/** @param {File[]} files @param {number} carried The bytes of those that they join. @returns {Promise<AttachedFile[]>} */
export async function attach(files, carried = 0) {
  admitBytes(files.reduce((sum, file) => sum + (isProject(file) ? CARRIED_SHARE : 1) * file.size, carried));
  return Promise.all(files.map(async (file) => ({ name: file.name, base64: await base64Of(file) })));
}

/** @param {File} file @returns {Promise<string>} */
const base64Of = (file) => new Promise((resolve, reject) => {
  const reader = new FileReader();
  reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
  reader.onerror = () =>
    reject(new Refusal({ setting: null, message: `${file.name} cannot be read; for a folder, choose its files or zip it` }));
  reader.readAsDataURL(file);
});

/** Asks for files, and calls `take` if there are any. @param {(files: File[]) => unknown} take */
export function chooseFiles(take, multiple = true) {
  const input = make("input", { type: "file", multiple });
  input.addEventListener("change", () => input.files?.length && take([...input.files]));
  input.click();
}

/** @param {string} name @param {Blob} content */
export function save(name, content) {
  const href = URL.createObjectURL(content);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Saves what a route gives, and returns its warnings.
 * @param {string} route @param {unknown} body @returns {Promise<string[]>} */
export async function download(route, body) {
  const reply = await send("POST", route, body);
  save(reply.headers.get("Content-Disposition")?.split('"')[1] ?? "route", await reply.blob());
  return JSON.parse(decodeURIComponent(reply.headers.get("Gridwalk-Warnings") ?? "[]"));
}
