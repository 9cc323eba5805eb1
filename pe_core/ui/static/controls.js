// Sliders and their Play buttons. Each names what it sets in a data- attribute: see markup/controls.py.
import { commit, hold, keepsUp } from "./server.js";

// Play crosses a slider in about this many ms, with a step for each frame of a film at the most.
const [CROSSING, SHORTEST_STEP, LONGEST_STEP] = [4000, 33, 120];

/** @type {HTMLInputElement | null} */
let gripped = null; // the slider under a thumb, or playing
/** @type {(() => void) | null} */
let stopPlaying = null;

/** The server's version of these would undo what the reader is doing to them. @param {Element} element */
export const inHand = (element) => element === gripped?.parentElement;

/** @param {HTMLInputElement} slider */
function read(slider) {
  const text = slider.dataset.stops.split(" ")[slider.valueAsNumber];
  slider.setAttribute("aria-valuetext", text);
  slider.parentElement.querySelector("output").textContent = text;
  return { [slider.dataset.setting]: text };
}

/** @param {HTMLButtonElement} button */
export function play(button) {
  const slider = button.parentElement.querySelector("input");
  const wasPlaying = gripped === slider;
  stopPlaying?.();
  if (wasPlaying) return;
  const count = Number(slider.max) + 1;
  const pace = Math.min(LONGEST_STEP, Math.max(SHORTEST_STEP, CROSSING / count));
  const timer = setInterval(step, matchMedia("(prefers-reduced-motion: reduce)").matches ? 1000 : pace);
  function step() {
    if (gripped !== slider || !slider.isConnected) return stopPlaying?.();
    if (!keepsUp()) return;
    slider.valueAsNumber = (slider.valueAsNumber + 1) % count;
    hold(read(slider));
  }
  gripped = slider;
  stopPlaying = () => {
    clearInterval(timer);
    button.ariaPressed = "false";
    gripped = stopPlaying = null;
    if (slider.isConnected) commit(read(slider));
  };
  button.ariaPressed = "true";
  step();
}

/** Stops Play, on any slider or on the one for this setting. @param {string} [setting] */
export function pause(setting = gripped?.dataset.setting) {
  if (setting === gripped?.dataset.setting) stopPlaying?.();
}
addEventListener("pe-leave", () => pause());

const isSlider = (/** @type {Element} */ element) => element.matches(".pe-slot [type=range][data-setting]");
addEventListener("input", ({ target }) => isSlider(target) && hold(read(target)));
addEventListener("change", ({ target }) => isSlider(target) && commit(read(target)));

/** @param {{target: HTMLInputElement}} event */
function grip({ target }) {
  if (!isSlider(target)) return;
  if (gripped === target) pause();
  if (!stopPlaying) gripped = target;
}

// Back where it began, a slider reports no change, so letting go always commits.
/** @param {{type: string, pointerType?: string}} event */
function release({ type, pointerType }) {
  // A touch that the browser takes over for the slider ends with touchend.
  if (!gripped || stopPlaying || (type === "pointercancel" && pointerType === "touch")) return;
  commit(read(gripped));
  gripped = null;
}

addEventListener("pointerdown", grip, true);
for (const type of ["pointerup", "pointercancel", "touchend", "touchcancel"]) addEventListener(type, release, true);
