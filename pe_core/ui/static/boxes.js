// Text boxes, choices, folds and files. Each names what it sets in a data- attribute: see markup/controls.py.
import { pause } from "./controls.js";
import { fields, keep, store } from "./fields.js";
import { commit, press, setField } from "./server.js";
import { give, LONGEST_IN_BOX, pasted } from "./uploads.js";

export const typing = new Set(); // the boxes whose text has not been sent
let pointerIsDown = false;
const PAUSE = 400; // ms after the last key, when a live field is sent
let pausing = 0;

/** @param {string} name @param {string | File} source */
function offer(name, source) {
  give(name, source);
  press(name, "");
}

/** @param {HTMLInputElement} input */
function send(input) {
  const { setting, field, upload, lasting } = input.dataset;
  const value = input.type === "checkbox" && !input.checked ? "" : input.value;
  typing.delete(input);
  if (field?.startsWith("exact_")) pause(field.slice("exact_".length));
  if (setting) commit({ [setting]: value });
  if (field) setField(field, value, lasting !== undefined);
  if (input.dataset.press) press(input.dataset.press, value);
  if (upload && input.files?.length !== 0) offer(upload, input.files?.[0] ?? value);
  if (input.type === "file") input.value = ""; // so that the same file can be chosen again
}

/** @param {Element | null} except */
function sendTyped(except) {
  for (const box of typing) if (box !== except) send(box);
}

addEventListener("input", ({ target }) => {
  if (!target.matches(".pe-slot :is(textarea, [type=text], [type=search])")) return;
  const { setting, field, live, lasting } = target.dataset;
  typing.add(target);
  target.toggleAttribute("data-unanswered", true); // page.css hides the verdict on the old text
  if (field) store(field, target.value, lasting !== undefined);
  if (live === undefined) return;
  clearTimeout(pausing);
  if (field) pausing = setTimeout(() => typing.has(target) && send(target), PAUSE);
  if (!setting) return;
  keep(`typed_${setting}`, target.value); // so that a page can tell it from a link's value
  commit({ [setting]: target.value });
});

// A box is left by pressing something else. Its answer must not move that from under the pointer.
addEventListener("change", ({ target }) => {
  if (target.matches(".pe-slot :not([type=range])") && !(pointerIsDown && typing.has(target))) send(target);
});
// One that is edited back to what it held reports no change.
addEventListener("focusout", ({ target }) => typing.has(target) && !pointerIsDown && send(target));

// What is typed goes before whatever a click does, even where a button takes no focus, as on an iPhone.
function beforeClick({ target }) {
  const box = document.getElementById(target.closest("[data-action=submit]")?.dataset.box);
  if (box) typing.add(box);
  sendTyped(target);
}
addEventListener("click", beforeClick, true);

function track({ type }) {
  pointerIsDown = type.endsWith("down");
  if (!pointerIsDown && typing.size) setTimeout(() => sendTyped(document.activeElement)); // in case no click follows
}
for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "pointercancel"])
  addEventListener(type, track, true);

addEventListener("paste", (event) => {
  const text = event.clipboardData.getData("text");
  if (!event.target.dataset?.upload || text.length <= LONGEST_IN_BOX) return;
  event.preventDefault();
  typing.delete(event.target);
  offer(event.target.dataset.upload, text);
});

function toggled({ target }) {
  const name = target.dataset?.field;
  if (name && target.open !== Boolean(fields[name]) && target.isConnected) setField(name, target.open ? "open" : "");
}
for (const type of ["toggle", "close"]) addEventListener(type, toggled, true);

/** The browser, not the server, knows what is in the fields. @param {Element} slot */
export function fill(slot) {
  for (const input of slot.querySelectorAll("[data-field], textarea[data-upload]")) {
    const text = input.dataset.upload ? pasted(input.dataset.upload) : fields[input.dataset.field];
    if (input.localName === "dialog") text && !input.open && input.showModal();
    else if (input.localName === "details") input.open = Boolean(text);
    else if (/radio|checkbox/.test(input.type)) input.checked = input.value === text;
    else if (!typing.has(input)) input.value = text ?? input.defaultValue ?? "";
  }
}
