// Puts a reply on screen. Each slot is HTML from Python, changed in place where it differs.

import { fill, typing } from "./boxes.js";
import { drop, show } from "./chart.js";
import { isLocked } from "./chart-figure.js";
import { inHand } from "./controls.js";
import { typeset } from "./formulas.js";
import { dragging } from "./server.js";
import morphdom from "./vendor/morphdom.js";

const INPUTS = "input, textarea, select"; // what these hold is not in their HTML
const WORDS_SHARE = 0.05; // of a drag's time, for the script alone: laying words out costs as much again
let wordsAreDue = 0;
const slots = new Map(); // name -> element
const holders = new Set();
const onScreen = new IntersectionObserver((changes) => {
  for (const { target, isIntersecting } of changes) Object.assign(target, { isOffScreen: !isIntersecting });
});

export function slot(name) {
  if (!slots.has(name)) {
    const className = `pe-slot pe-slot-${name.split("_")[0]}`;
    slots.set(name, Object.assign(document.createElement("div"), { className }));
  }
  return slots.get(name);
}

// A menu that was closed by the click that sent its box opens again, to show why the text was refused.
const refusals = (element) => element.querySelectorAll(".pe-exact [role=alert]").length;

function mayChange(old, fresh, isCurrent) {
  if (old.matches(".pe-chart-holder") || inHand(old)) return false;
  if (dragging() && old.matches("a") && old.textContent === fresh.textContent) return false;
  if (old.isEqualNode(fresh) && !old.matches(INPUTS) && !old.querySelector(INPUTS)) return false;
  if (old.latex !== undefined && fresh.matches(".math") && old.latex === fresh.textContent) return false;
  delete old.latex;
  if (old.matches("details, dialog")) fresh.toggleAttribute("open", old.open || refusals(fresh) > refusals(old));
  // An answer to an earlier request must not move a control that has moved on since.
  if (old.matches(INPUTS)) return isCurrent && !typing.has(old);
  return !(old.matches(".pe-slider") && !isCurrent && old.contains(document.activeElement));
}

// An element is kept by its id and its depth. morphdom fails if one moves into an earlier sibling.
function getNodeKey(node) {
  const id = node.getAttribute?.("id");
  let depth = 0;
  for (let above = node; id && above && !above.matches(".pe-slot"); above = above.parentElement) depth++;
  // It asks again once it has taken the element out, and must get the same answer.
  if (id) node.morphKey ??= `${id} ${depth}`;
  return node.morphKey;
}

/** @param {import("./requests.js").View} view @param {boolean} isCurrent */
export function draw(view, isCurrent, theme) {
  const charts = Object.keys(view.texts).length - view.slots.length;
  const start = performance.now();
  // While a thumb moves the charts come first, and a slow device skips some of the words.
  if (isCurrent || !dragging() || !charts || charts !== holders.size || start > wordsAreDue) {
    write(view, isCurrent);
    wordsAreDue = start + (performance.now() - start) / WORDS_SHARE;
  }
  drawCharts(view, theme);
}

function write(view, isCurrent) {
  for (const [name, element] of slots) {
    if (view.slots.includes(name)) continue;
    element.replaceChildren();
    element.html = undefined;
  }
  for (const name of view.slots) {
    // Links catch up when the thumb lets go.
    if (dragging() && /^(header|foot)$/.test(name)) continue;
    const [element, html] = [slot(name), view.texts[name]];
    if (html !== element.html || (isCurrent && element.querySelector("[data-unanswered]"))) {
      const onBeforeElUpdated = (old, fresh) => mayChange(old, fresh, isCurrent);
      const fresh = Object.assign(document.createElement("div"), { className: "pe-slot", innerHTML: html });
      const focused = /** @type {HTMLElement} */ (document.activeElement);
      morphdom(element, fresh, { childrenOnly: true, getNodeKey, onBeforeElUpdated });
      // An element that is moved loses the focus.
      if (document.activeElement !== focused) focused.focus({ preventScroll: true });
      // What was left as it stood is caught up by the next reply.
      element.html = isCurrent && !dragging() && !element.querySelector(":active") ? html : undefined;
      typeset(element);
    }
    fill(element);
  }
}

function drawCharts(view, screen) {
  const now = view.slots.flatMap((name) => [...slot(name).querySelectorAll(".pe-chart-holder")]);
  const isPaper = document.querySelector("html:not(.pe-projector) .pe-slot > .pe-paper");
  const theme = isPaper ? { ...screen, ink: "#000", paper: "#fff" } : screen;
  for (const holder of [...holders].filter((old) => !now.includes(old))) {
    holders.delete(holder);
    onScreen.unobserve(holder);
    drop(holder);
  }
  for (const holder of now) {
    holders.add(holder);
    onScreen.observe(holder);
    if (dragging() && holder.isOffScreen) continue; // on a phone, most are
    holder.classList.toggle("pe-fixed", isLocked(holder)); // :has() in the styles would cost each frame of a drag
    const text = view.texts[holder.id];
    if (text !== holder.text || theme.paper !== holder.theme.paper) show(holder, text, theme);
    Object.assign(holder, { text, theme });
  }
}
