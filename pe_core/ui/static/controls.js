// Sliders, boxes and buttons. Each names what it sets in a data- attribute: see markup/controls.py.
import { fields, keep } from "./fields.js";
import { ask, press, whenShown } from "./requests.js";
import { commit, hold } from "./settings.js";
import { give, LONGEST_IN_BOX, pasted } from "./uploads.js";

let gripped = null; // the slider under a thumb, or playing
let stopPlaying = null;
let pointerIsDown = false;

// The server's version of these would undo what the reader is doing to them.
export const inHand = (element) => element === gripped?.parentElement;

function read(slider) {
  const text = slider.dataset.stops.split(" ")[slider.value];
  slider.setAttribute("aria-valuetext", text);
  slider.parentElement.querySelector("output").textContent = text;
  return { [slider.dataset.setting]: text };
}

export function play(button) {
  const slider = button.nextElementSibling;
  const wasPlaying = gripped === slider;
  stopPlaying?.();
  if (wasPlaying) return;
  const pause = matchMedia("(prefers-reduced-motion: reduce)").matches ? 1000 : 120;
  let timer;
  function step() {
    if (gripped !== slider || !slider.isConnected) return stopPlaying?.();
    slider.value = (Number(slider.value) + 1) % (Number(slider.max) + 1);
    hold(read(slider));
    timer = setTimeout(() => whenShown(() => stopPlaying === stop && step()), pause);
  }
  function stop() {
    clearTimeout(timer);
    button.setAttribute("aria-pressed", false);
    gripped = stopPlaying = null;
    if (slider.isConnected) commit(read(slider));
  }
  [gripped, stopPlaying] = [slider, stop];
  button.setAttribute("aria-pressed", true);
  step();
}

export const pause = () => stopPlaying?.();
addEventListener("pe-leave", pause);

function offer(name, source) {
  give(name, source);
  press(name, "");
}

function change(input) {
  const { setting, field, upload } = input.dataset;
  const value = input.type === "checkbox" && !input.checked ? "" : input.value;
  input.typing = false;
  if (setting) commit(input.type === "range" ? read(input) : { [setting]: value });
  if (input.dataset.press) press(input.dataset.press, value);
  if (field) keep(field, value);
  if (upload && input.type === "file" && !input.files.length) return;
  if (upload) offer(upload, input.files?.[0] ?? value);
  if (input.type === "file") input.value = ""; // so that the same file can be chosen again
  if (field) ask();
}

addEventListener("input", ({ target }) => {
  if (!target.closest(".pe-slot")) return;
  if (target.type === "range" && target.dataset.setting) return hold(read(target));
  if (!target.matches("textarea, [type=text]")) return;
  target.typing = true;
  target.toggleAttribute("data-unanswered", true); // page.css hides the verdict on the old text
  if ("live" in target.dataset) commit({ [target.dataset.setting]: target.value });
});

addEventListener("change", ({ target }) => {
  if (!target.closest(".pe-slot")) return;
  // A box is left by pressing something else. Its answer must not move that from under the pointer.
  if (pointerIsDown && target.typing) addEventListener("pointerup", () => change(target), { once: true });
  else change(target);
});

// A box that is edited back to what it held reports no change.
addEventListener("focusout", ({ target }) => target.typing && !pointerIsDown && change(target));

addEventListener("paste", (event) => {
  const text = event.clipboardData.getData("text");
  if (!event.target.dataset?.upload || text.length <= LONGEST_IN_BOX) return;
  event.preventDefault();
  event.target.typing = false;
  offer(event.target.dataset.upload, text);
});

addEventListener("pointerdown", ({ target }) => {
  pointerIsDown = true;
  if (!target.matches("[type=range][data-setting]")) return;
  if (gripped === target) pause();
  if (!stopPlaying) gripped = target;
}, true);

for (const type of ["pointerup", "pointercancel"]) {
  addEventListener(type, ({ pointerType }) => {
    pointerIsDown = false;
    // A touch that the browser takes over for the slider ends with touchend.
    if (type === "pointerup" || pointerType !== "touch") release();
  }, true);
}
for (const type of ["touchend", "touchcancel"]) addEventListener(type, release, true);

// Back where it began, a slider reports no change, so letting go always commits.
function release() {
  if (!gripped || stopPlaying) return;
  commit(read(gripped));
  gripped = null;
}

for (const type of ["toggle", "close"]) {
  addEventListener(type, ({ target }) => {
    const name = target.dataset?.field;
    if (!name || target.open === Boolean(fields[name]) || !target.isConnected) return;
    keep(name, target.open ? "open" : "");
    ask();
  }, true);
}

// The browser, not the server, knows what is in the fields.
export function fill(slot) {
  for (const input of slot.querySelectorAll("[data-field], textarea[data-upload]")) {
    const text = input.dataset.upload ? pasted(input.dataset.upload) : fields[input.dataset.field];
    if (input.localName === "dialog") text && !input.open && input.showModal();
    else if (input.localName === "details") input.open = Boolean(text);
    else if (/radio|checkbox/.test(input.type)) input.checked = input.value === text;
    else if (!input.typing) input.value = text ?? input.defaultValue ?? "";
  }
}
