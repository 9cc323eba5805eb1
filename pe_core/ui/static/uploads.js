// Files and long pastes. The server learns of each by its name and size, and asks for the bytes.
import { keep } from "./fields.js";

export const LONGEST_IN_BOX = 200_000; // characters; a box with more would jam the page
const PIECE = 2_000_000; // bytes
const given = {};
let count = 0;

export function give(name, source) {
  const isText = typeof source === "string";
  const blob = isText ? new Blob([source]) : source;
  const text = isText ? (source.length > LONGEST_IN_BOX ? "" : source) : pasted(name);
  given[name] = { blob, text };
  const stamp = `${performance.timeOrigin}.${++count}`;
  keep(`given_${name}`, source === "" ? "" : `${stamp} ${blob.size} ${source.name ?? "Pasted text"}`);
}

export const pasted = (name) => given[name]?.text ?? "";

/** Returns the piece that the server needs, in base64, or nothing if the file has gone or changed.
 * @param {string} needs The upload's name, then any bytes to skip. @returns {Promise<Record<string, string>>} */
export function encodeUpload(needs) {
  const [name, skip = 0] = needs.split(" ");
  const reader = new FileReader();
  reader.readAsDataURL(new Blob([given[name]?.blob.slice(+skip, +skip + PIECE) ?? ""]));
  return new Promise((done) => {
    reader.onload = () => done({ [needs]: `${reader.result}`.split(",")[1] ?? "" });
    reader.onerror = () => {
      keep(`given_${name}`, "");
      done({});
    };
  });
}

export function save(filename, bytes) {
  const href = URL.createObjectURL(new Blob([bytes]));
  Object.assign(document.createElement("a"), { href, download: filename }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
