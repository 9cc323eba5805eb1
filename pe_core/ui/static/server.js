// What the reader does, on its way to the server, and the replies on their way back.
// requests.js makes the decisions, and web/surface.py is the other end.
import * as address from "./address.js";
import { fields, keep } from "./fields.js";
import { Requests } from "./requests.js";
import { Shortcut } from "./shortcut.js";
import { complain, onConnectionChange, online, reopen } from "./streamlit.js";
import { encodeUpload, save } from "./uploads.js";

/** @import { Orders, Request } from "../../../scripts/protocol.d.ts" */
/** @import { Texts, View } from "./requests.js" */

const LONGEST_FIELD = 100_001; // characters: enough for the server to see that it is too long

const root = document.documentElement;
const requests = new Requests(Math.random().toString(36).slice(2, 8));
/** @type {(() => void)[]} */
const waiting = [];
/** @type {{send: (request: Request) => void, draw: (view: View, isCurrent: boolean) => void}} */
let page;
let timer = 0;
/** @type {View[]} */
let unshown = [];
let isHeld = false; // whether the last move was of a thumb that is still down
const shortcut = new Shortcut(
  (data) => {
    receive(data, page);
    shortcut.expect(requests.awaitsShortcut);
  },
  () => {
    requests.reroute();
    flush();
  },
);

function state() {
  const clipped = Object.entries(fields).map(([name, text]) => [name, text.slice(0, LONGEST_FIELD)]);
  return { query: address.query(), fields: Object.fromEntries(clipped) };
}

function flush() {
  const request = online() && requests.next(performance.now(), state, shortcut.isOpen);
  if (request) (request.page === undefined ? page : shortcut).send(request);
  clearTimeout(timer);
  if (!requests.keepsUp && online()) timer = setTimeout(flush, 8); // a move is waiting for its turn
  root.toggleAttribute("data-busy", requests.busy);
}

// Changes made in one event go in one request.
function soon() {
  root.toggleAttribute("data-busy", true);
  queueMicrotask(flush);
}

export const keepsUp = () => requests.keepsUp;
export const dragging = () => isHeld && address.moving.size > 0;

/** Sets values that are still under the reader's thumb. @param {Record<string, string | number>} settings */
export function hold(settings) {
  for (const [name, value] of Object.entries(settings)) {
    address.moving.set(name, `${value}`);
    keep(`exact_${name}`, ""); // a value typed for it earlier gives way
  }
  isHeld = true;
  requests.setSettings(Object.keys(settings));
  soon();
}

/** @param {Texts} settings */
export function commit(settings) {
  hold(settings);
  isHeld = false;
  address.amend(settings);
}

/** @param {string} name @param {string} text */
export function setField(name, text, lasting = false) {
  keep(name, text, lasting);
  requests.setField(name);
  soon();
}

/** @param {string} name @param {string} value */
export function press(name, value) {
  requests.press(name, value);
  soon();
}

/** @param {string} href */
export function follow(href, replaces = false) {
  dispatchEvent(new Event("pe-leave"));
  if (!address.go(href, replaces)) return void reopen();
  const view = requests.follow(address.query());
  soon();
  if (view) draw(view, true);
}

/** @param {URL} url */
export function fetchAhead(url) {
  if (url.pathname !== location.pathname) return;
  requests.fetchAhead(address.query(url));
  flush();
}

/** Does `act` once the page shows all that the reader has done. @param {() => void} act */
export function whenShown(act) {
  waiting.push(act);
  runWaiting();
}

function runWaiting() {
  while (waiting.length && !requests.busy) waiting.shift()?.();
}

/** @param {Orders} orders @param {Uint8Array<ArrayBuffer>} file */
function obey({ remembered, amended, filename, destination, replaces }, file) {
  for (const [name, [text, lasting]] of Object.entries(remembered)) keep(name, text, lasting);
  address.amend(Object.fromEntries(Object.entries(amended).filter(([name]) => !address.moving.has(name))));
  if (filename) save(filename, file);
  if (destination) follow(destination, replaces);
}

/** Takes a reply: its JSON, a new line, and any file. @param {Uint8Array<ArrayBuffer>} data @param {typeof page} from */
export function receive(data, from) {
  const end = data.indexOf(10);
  const reply = JSON.parse(new TextDecoder().decode(data.subarray(0, end)));
  page = from;
  if (reply.id === null) shortcut.open();
  if (reply.problem) complain(reply.problem);
  root.toggleAttribute("data-offline", !online()); // a reply can be drawn after its connection has gone
  const { orders, view, supply } = requests.receive(reply, performance.now(), state);
  if (supply) encodeUpload(reply.needs).then(supply).then(flush);
  const isCurrent = !requests.busy;
  for (const order of orders) obey(order, data.subarray(end + 1));
  flush(); // first, so that the server works while this draws
  if (view) draw(view, isCurrent);
  runWaiting();
}

/** A drag draws one reply in each frame. They come unevenly, so a second may wait for the next.
 * @param {View} view @param {boolean} isCurrent */
function draw(view, isCurrent) {
  if (!dragging()) page.draw(view, isCurrent);
  else if (!unshown.length) requestAnimationFrame(drawNext);
  unshown = dragging() ? [...unshown.slice(-1), view] : [];
}

function drawNext() {
  const view = unshown.shift();
  if (unshown.length) requestAnimationFrame(drawNext);
  if (view) page.draw(view, !unshown.length && !requests.busy);
}

// Streamlit answers a change of address by opening the page afresh.
addEventListener("popstate", () => {
  requests.close();
  flush();
});

// Wi-Fi can drop long before the socket notices. A server on this computer still answers at once.
addEventListener("offline", () => {
  root.toggleAttribute("data-offline", true);
  hold({});
});

// After a lost connection the session may be a new one, which has to be shown the page again.
onConnectionChange(() => {
  root.toggleAttribute("data-offline", !online());
  shortcut.close();
  if (online()) reopen();
});
