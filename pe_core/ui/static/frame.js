// Where the page starts in the browser: its two components, its links and its header's buttons.
import "./announce.js";
import "./chart-save.js";
import "./header.js";
import "./once.js";
import "./symbols.js";
import "./terms.js";
import { pause, play } from "./controls.js";
import { refit } from "./projector.js";
import { fetchAhead, follow, press, receive, setField, whenShown } from "./server.js";
import { draw, slot } from "./slots.js";
import { scroller } from "./streamlit.js";
import { readTheme } from "./theme.js";

/** @import { View } from "./requests.js" */

const READING = 300; // ms without a change, after which the next step is fetched

/** @type {Record<string, (button: HTMLButtonElement) => void>} */
const actions = {
  play,
  share() {
    pause();
    setField("share", "open");
  },
  print: () => whenShown(print),
  copy: (button) => whenShown(() => copy(button)),
};

/** navigator.clipboard is missing over plain HTTP, which is how a laptop serves a room. @param {Element} button */
function copy(button) {
  getSelection().selectAllChildren(button.nextElementSibling);
  if (document.execCommand("copy")) button.textContent = "Copied";
}

/** @param {Node | null} except */
function closeMenus(except) {
  for (const menu of document.querySelectorAll(".pe-drop[open]")) menu.open = menu.contains(except);
}

/** A link is rewritten in place as settings change, so a value just typed goes with it. @param {HTMLElement} link */
function open(link) {
  /** @returns {DOMStringMap} */
  const read = () => ({ href: link.getAttribute("href"), ...link.dataset });
  const [text, clicked, at] = [link.textContent, read(), shown?.place];
  whenShown(() => {
    const { href, press: name, value = "" } = link.textContent === text && shown.place === at ? read() : clicked;
    if (name) press(name, value);
    follow(href);
    scroller().scrollTo(0, 0);
  });
}

addEventListener("click", (event) => {
  const { target } = event;
  const link = target.closest('a[href^="./"]');
  closeMenus(link ? null : target);
  const button = target.closest("button");
  actions[button?.dataset.action]?.(button);
  if (button?.dataset.press) press(button.dataset.press, button.value);
  if (!link || link.target || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  pause();
  open(link);
});

addEventListener("keydown", ({ key }) => key === "Escape" && closeMenus(null));

/** @type {View} */
let shown;
let bytes;
let theme;
let reading;
/** @type {Map<string, Element>} */
const places = new Map(); // where slots go among Streamlit's own elements

/** @param {Element} parent @param {View} view @param {boolean} isCurrent Whether the reader has done nothing since. */
function show(parent, view, isCurrent) {
  const moved = view.place !== shown?.place || view.looks["pe-projector"] !== shown.looks["pe-projector"];
  [shown, theme] = [view, readTheme(parent)];
  const own = view.own.map(slot);
  if (own.some((element, i) => parent.children[i] !== element)) parent.replaceChildren(...own);
  // The last page's view may have taken a slot back after its place appeared.
  for (const [name, place] of places) if (!view.own.includes(name) && !place.firstChild) place.append(slot(name));
  for (const [name, on] of Object.entries(view.looks)) document.documentElement.classList.toggle(name, on);
  draw(view, isCurrent, theme);
  if (moved) {
    scroller().scrollTo(0, 0);
    // On a phone the row of tabs is wider than the screen.
    const tab = document.querySelector(".pe-tabs [aria-current]");
    tab?.parentElement.scrollTo(tab.offsetLeft - 100, 0);
    refit();
  }
  clearTimeout(reading);
  reading = setTimeout(() => {
    const next = document.querySelector(".pe-slot a[rel~=prefetch]");
    if (next) fetchAhead(new URL(next.href));
  }, READING);
  dispatchEvent(new CustomEvent("pe-drawn", { detail: { moved } }));
}

let parent; // Streamlit may give the page a new element at any time

export function page({ data, parentElement, setStateValue }) {
  const isNew = data !== bytes; // a new theme repeats the data
  const wasElsewhere = parent !== parentElement;
  [bytes, parent] = [data, parentElement];
  if (shown && (wasElsewhere || theme !== readTheme(parent))) show(parent, shown, false);
  const send = (request) => setStateValue("request", request);
  if (isNew) receive(data, { send, draw: (view, isCurrent) => show(parent, view, isCurrent) });
}

export function place({ data, parentElement }) {
  const name = new TextDecoder().decode(data);
  places.set(name, parentElement);
  parentElement.replaceChildren(slot(name));
}
