// The files that a project carries, and which of several that are chosen together belong together.

/** The ends of the names of files that lead to others, and of the names of those others. */
const FAMILIES = [[/taskdata\.xml$/i, /\.(xml|bin)$/i], [/(^|\W)boundary\.txt$/i, /\.(txt|kml|rec)$/i]];
const SHAPEFILE_PART = /\.(dbf|shx|prj|cpg|qix|qmd|qpj|sbn|sbx|shp\.xml)$/i;

/** @type {WeakMap<Attachment, any>} */
const parsed = new WeakMap();

export const stemOf = (/** @type {string} */ name) => name.replace(/(?<=.)\.[^.]*$/, "");
export const isProject = (/** @type {{name: string}} */ { name }) => /\.gridwalk$/i.test(name);

/** A name that needs no quotes in a shell, and is no flag. @param {string} name @param {string} extension */
export const fileName = (name, extension) =>
  `${name.replace(/[^\p{L}\p{N}_]+/gu, "-").replace(/^-|-$/g, "") || "ground"}.${extension}`;

/** In bytes. @param {Attachment} attachment */
export const sizeOf = ({ files }) => files.reduce((sum, { base64 }) => sum + 0.75 * base64.length, 0);

/** @param {AttachedFile} file */
export function textOf({ base64 }) {
  const letters = atob(base64);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  return new TextDecoder().decode(bytes);
}

/** Its first file, or null if that is no JSON. The server is the judge of such a file. @param {Attachment} attachment */
export function jsonOf(attachment) {
  try {
    if (!parsed.has(attachment)) parsed.set(attachment, JSON.parse(textOf(attachment.files[0])));
  } catch {
    parsed.set(attachment, null);
  }
  return parsed.get(attachment);
}

/** Which other files one needs. @param {AttachedFile} file @returns {((name: string) => boolean) | undefined} */
function needsOf(file) {
  const own = file.name.toLowerCase();
  if (/\.ya?ml$/.test(own)) {
    const image = textOf(file).match(/^["' ]*image["' ]*:\s*["']?([^"'\r\n#]*)/m)?.[1].trim().split(/[/\\]/).at(-1);
    return (name) => name.toLowerCase() === image?.toLowerCase();
  }
  if (own.endsWith(".shp")) return (name) => name.toLowerCase().replace(SHAPEFILE_PART, ".shp") === own;
  if (/\.(asc|tiff?)$/.test(own)) return (name) => name.toLowerCase() === `${stemOf(own)}.prj`;
  const others = FAMILIES.find(([leading]) => leading.test(own))?.[1];
  return others && ((name) => others.test(name));
}

/** Each map with its parts. @param {AttachedFile[]} files @returns {Attachment[]} */
export function dataSets(files) {
  const parts = files.map((file) => {
    const needs = needsOf(file);
    return needs ? files.filter((other) => other !== file && needs(other.name)) : [];
  });
  const taken = new Set(parts.flat());
  return files.flatMap((file, index) => (taken.has(file) ? [] : [{ name: file.name, files: [file, ...parts[index]] }]));
}

/** What each is likely for, by its name. Only one is the map, and a project comes first.
 * @param {{name: string}[]} sets @param {boolean} hasMap Whether one is open. @returns {FileUse[]} */
export function likelyUses(sets, hasMap) {
  /** @type {[RegExp, FileUse][]} */
  const marks = [
    [/\.gridwalk$/i, "none"], [/\.toml$/i, "machine"], [/keep.?out|no.?go|mask/i, "keepout"], [/zone/i, "zone"],
    [/\.(asc|tiff?)$/i, "terrain"], [/\.(csv|gpx)$/i, "drive"],
  ];
  const uses = sets.map(({ name }) => marks.find(([mark]) => mark.test(name))?.[1] ?? "none");
  // A track may also be a walk round the ground.
  const map = sets.some(isProject) ? sets.findIndex(isProject) : uses.indexOf(hasMap || uses.includes("none") ? "none" : "drive");
  return uses.map((use, index) => (index === map ? "map" : use));
}
