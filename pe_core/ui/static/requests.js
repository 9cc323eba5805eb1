// Asks the server for the page. web/surface.py is the other end.
// One request is in flight at a time, so a busy server gets fewer of them and never a queue.
import { fields } from "./fields.js";
import { query } from "./settings.js";
import { encodeUpload } from "./uploads.js";

const LONGEST_FIELD = 100_001; // characters: enough for the server to see that it is too long

let send; // the setter of the page's component; none while another page is on its way
let flying = null; // the request that is not yet answered
let latest = null; // its id, or that of the last one: the server may answer it again with news
let wanted = false; // has anything changed since it left?
let presses = {};
let files = {};
let pieces = new Map(); // digest -> text, of what is on screen
let count = 0;
const tab = Math.random().toString(36).slice(2, 8);
const waiting = [];

const busy = () => Boolean(flying || wanted || !send);
const online = () => Boolean(document.querySelector("[data-test-connection-state=CONNECTED]"));

function flush() {
  if (wanted && send && !flying && online()) {
    const clipped = Object.entries(fields).map(([name, text]) => [name, text.slice(0, LONGEST_FIELD)]);
    latest = `${tab}.${++count}`;
    flying = { id: latest, query: query(), fields: Object.fromEntries(clipped), presses, files };
    [wanted, presses, files] = [false, {}, {}];
    send("request", { ...flying, have: [...pieces.keys()] });
  }
  document.documentElement.toggleAttribute("data-busy", busy());
}

// Changes made in one event go in one request.
export function ask() {
  wanted = true;
  document.documentElement.toggleAttribute("data-busy", true);
  queueMicrotask(flush);
}

export function press(name, value) {
  presses[name] = value;
  ask();
}

// Does `act` once the page shows everything that the reader has done, such as a value just typed.
export function whenShown(act) {
  waiting.push(act);
  runWaiting();
}

export function runWaiting() {
  while (waiting.length && !busy()) waiting.shift()();
}

function retry() {
  if (flying) presses = { ...flying.presses, ...presses };
  flying = latest = null;
  wanted = true;
}

// Has Streamlit run the page that the address names, from the top. It does so for the Back button.
export const reopen = () => dispatchEvent(new PopStateEvent("popstate"));

// Streamlit answers a change of address by itself, but knows nothing of our fields.
addEventListener("popstate", () => {
  if (flying) retry();
  send = latest = null;
  flush();
});

function standsIn(reply) {
  const sorted = (settings) => JSON.stringify(Object.entries(settings).sort());
  const isBare = reply.id === null && !reply.needs && !reply.reads.some((name) => fields[name]);
  return isBare && !Object.keys(presses).length && sorted(reply.query) === sorted(query());
}

// Returns the reply with the text of each piece, unless it is not about what the reader has now.
export function receive(data, setter) {
  const end = data.indexOf(10);
  const reply = JSON.parse(new TextDecoder().decode(data.subarray(0, end)));
  if (reply.opened) send = setter;
  const answers = reply.id !== null && reply.id === latest;
  if (answers) document.documentElement.removeAttribute("data-offline");
  // With no id, the run was Streamlit's own idea: a page opening, or one of its widgets.
  if (!answers && !reply.opened && reply.id !== null) return null;
  if (!answers) retry();
  if (!answers && !standsIn(reply)) return flush();
  if (!answers) wanted = false;
  const sent = flying;
  flying = null;
  if (reply.needs) {
    presses = { ...sent?.presses, ...presses };
    const preparing = (flying = { presses: {} });
    encodeUpload(reply.needs).then((text) => {
      if (flying !== preparing) return;
      [flying, files] = [null, text === null ? {} : { [reply.needs]: text }];
      ask();
    });
    return null;
  }
  // Streamlit keeps the last request, so one with a file is replaced at once.
  if (Object.keys(sent?.files ?? {}).length) wanted = true;
  const entries = Object.entries(reply.pieces).map(([name, [digest, text]]) => [name, digest, text ?? pieces.get(digest)]);
  if (entries.some(([, , text]) => text === undefined)) return void ask();
  pieces = new Map(entries.map(([, digest, text]) => [digest, text]));
  reply.pieces = Object.fromEntries(entries.map(([name, , text]) => [name, text]));
  reply.file = data.subarray(end + 1);
  reply.isCurrent = !wanted;
  queueMicrotask(flush);
  return reply;
}

// Wi-Fi can drop long before the socket notices. A server on this computer still answers at once.
addEventListener("offline", () => {
  document.documentElement.toggleAttribute("data-offline", true);
  ask();
});

// After a lost connection the session may be a new one, which has to be shown the page again.
new MutationObserver(() => {
  document.documentElement.toggleAttribute("data-offline", !online());
  if (online()) reopen();
}).observe(document.querySelector("[data-test-connection-state]"), { attributeFilter: ["data-test-connection-state"] });
