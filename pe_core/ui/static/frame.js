// Where the page starts in the browser: its two components, its links and its header's buttons.
import "./announce.js";
import { pause, play } from "./controls.js";
import "./drafts.js";
import { keep } from "./fields.js";
import "./header.js";
import { refit } from "./projector.js";
import { ask, press, receive, runWaiting, whenShown } from "./requests.js";
import { amend, dragging, follow } from "./settings.js";
import { draw, slot } from "./slots.js";
import "./symbols.js";
import "./terms.js";
import { readTheme } from "./theme.js";
import { save } from "./uploads.js";

const actions = {
  play,
  submit: () => {},
  share: () => ask(pause(), keep("share", "open")),
  print: () => print(),
  copy(button) {
    // navigator.clipboard is missing over plain HTTP, which is how a laptop serves a room.
    getSelection().selectAllChildren(button.nextElementSibling);
    if (document.execCommand("copy")) button.textContent = "Copied";
  },
};

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".pe-drop[open]")) menu.open = menu.contains(except);
}

addEventListener("click", (event) => {
  const { target } = event;
  const link = target.closest('a[href^="./"]');
  closeMenus(link ? null : target);
  const button = target.closest("button");
  if (button?.dataset.action) actions[button.dataset.action](button);
  if (button?.dataset.press) press(button.dataset.press, button.value);
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  pause();
  // A link is rewritten in place as settings change, so a value just typed goes with it.
  const [text, href, at] = [link.textContent, link.getAttribute("href"), location.pathname];
  whenShown(() => {
    const same = link.textContent === text && location.pathname === at;
    follow(same ? link.getAttribute("href") : href);
    document.querySelector(".stMain").scrollTo(0, 0);
  });
});

addEventListener("keydown", ({ key }) => key === "Escape" && closeMenus(null));

let shown; // the reply on screen
let bytes;

// One request may have several replies, and each repeats the orders of those before it.
function obey(reply, before) {
  const done = reply.id !== null && reply.id === before?.id ? before.nth : 0;
  for (const orders of [...reply.earlier, reply].filter(({ nth }) => nth > done)) {
    for (const [name, [text, lasting]] of Object.entries(orders.remember)) keep(name, text, lasting);
    if (reply.isCurrent && !dragging()) amend(orders.amend);
    if (orders.save) save(orders.save, reply.file);
    if (orders.go) follow(orders.go, orders.replaces);
  }
}

export function page({ data, parentElement, setStateValue }) {
  const reply = data === bytes ? null : receive(data, setStateValue); // a new theme repeats the data
  bytes = data;
  const before = shown;
  if (reply) obey((shown = reply), before);
  if (!shown) return;
  const theme = readTheme(parentElement);
  const own = shown.own.map(slot);
  if (own.some((element, i) => parentElement.children[i] !== element)) parentElement.replaceChildren(...own);
  for (const [name, on] of Object.entries(shown.looks)) document.documentElement.classList.toggle(name, on);
  if (reply || theme !== page.theme) draw(shown, (page.theme = theme));
  if (shown.place !== before?.place || shown.looks["pe-projector"] !== before.looks["pe-projector"]) {
    document.querySelector(".stMain").scrollTo(0, 0);
    // On a phone the row of tabs is wider than the screen.
    const tab = document.querySelector(".pe-tabs [aria-current]");
    tab?.parentElement.scrollTo(tab.offsetLeft - 100, 0);
    refit();
  }
  runWaiting();
}

export function place({ data, parentElement }) {
  parentElement.replaceChildren(slot(new TextDecoder().decode(data)));
}
