// A term's definition, on tap, hover or focus.
import { app } from "./streamlit.js";

const card = Object.assign(document.createElement("div"), { className: "pe-meaning", role: "tooltip", hidden: true });
const meaning = document.createElement("span");
const link = Object.assign(document.createElement("a"), { textContent: "See it" });
card.append(meaning, " ", link);
/** @type {HTMLElement} */
let term;
let timer = 0;

/** Adds the settings that the header says a link to that page keeps. @param {string} href */
function keeping(href) {
  const [path, named] = href.split("?");
  const { page, kept, carried } = /** @type {HTMLElement | null} */ (document.querySelector(".pe-top"))?.dataset ?? {};
  const settings = new URLSearchParams(path === `./${page}` ? kept : carried);
  for (const [name, value] of new URLSearchParams(named)) settings.set(name, value);
  return `${path}?${settings}`;
}

/** @param {HTMLElement} target */
function open(target) {
  clearTimeout(timer);
  term = target;
  meaning.textContent = term.getAttribute("aria-description");
  link.setAttribute("href", keeping(term.dataset.link ?? ""));
  app().append(card);
  card.hidden = false;
  const { left, top, bottom } = term.getClientRects()[0];
  const { offsetWidth: width, offsetHeight: height } = card;
  const controls = document.querySelector(".pe-bar")?.getBoundingClientRect();
  const end = bottom + height + 8;
  const coversControls = controls && controls.top > top && controls.top < end && top > height;
  card.style.left = `${Math.max(8, Math.min(left, innerWidth - width - 8))}px`;
  card.style.top = `${end < innerHeight && !coversControls ? bottom + 4 : top - height - 4}px`;
}

function close() {
  card.hidden = true;
}

/** @param {Event} event */
function attend(event) {
  const { type, pointerType, buttons } = /** @type {PointerEvent} */ (event);
  const target = /** @type {HTMLElement} */ (event.target);
  if (type === "pointerover" && (pointerType !== "mouse" || buttons)) return;
  clearTimeout(timer);
  // A browser that translates the page wraps the term's text in elements of its own.
  const touched = /** @type {HTMLElement | null} */ (target.closest?.(".pe-term"));
  if (touched) open(touched);
  else if (type === "click" || !card.contains(target)) timer = setTimeout(close, type === "pointerover" ? 250 : 0);
}

for (const type of ["click", "focusin", "pointerover"]) addEventListener(type, attend);

addEventListener("keydown", (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  if (["Enter", " "].includes(event.key) && target.matches(".pe-term")) {
    event.preventDefault();
    open(target);
    link.focus();
  }
  if (card.contains(target) && (event.key === "Escape" || event.key === "Tab")) term.focus();
  if (event.key === "Escape") close();
});
addEventListener("scroll", () => (document.activeElement === term && !card.hidden ? open(term) : close()), true);
addEventListener("pe-leave", close);
