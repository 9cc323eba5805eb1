// The settings live in the address bar. A value under a thumb is held apart until it is let go.
import { ask, reopen } from "./requests.js";

let held = {};

export const dragging = () => Object.keys(held).length > 0;

function withSettings(settings) {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(settings)) {
    if (value === "") url.searchParams.delete(name);
    else url.searchParams.set(name, value);
  }
  return url;
}

export function query() {
  const settings = [...withSettings(held).searchParams];
  return Object.fromEntries(settings.filter(([name]) => !name.startsWith("embed")));
}

function write(how, url) {
  history[how]({}, "", url);
  // Community Cloud shows the app in a frame, and copies this message into the real address bar.
  if (parent !== window && location.pathname.includes("/~/+/")) {
    parent.postMessage({ stCommVersion: 1, type: "SET_QUERY_PARAM", queryParams: url.search }, location.origin);
  }
}

export function amend(settings) {
  if (Object.keys(settings).length) write("replaceState", withSettings(settings));
}

export function hold(settings) {
  Object.assign(held, settings);
  ask();
}

export function commit(settings) {
  hold(settings);
  try {
    amend(settings);
    for (const name in settings) delete held[name];
  } catch {
    // Safari allows 100 changes of address in ten seconds, which a key held down passes.
    clearTimeout(commit.later);
    commit.later = setTimeout(() => commit({ ...held }), 1000);
  }
}

export function follow(href, replaces = false) {
  const url = new URL(href, location.href);
  for (const [name, value] of new URLSearchParams(location.search)) {
    if (name.startsWith("embed")) url.searchParams.append(name, value);
  }
  const samePage = url.pathname === location.pathname;
  dispatchEvent(new Event("pe-leave"));
  held = {};
  write(replaces ? "replaceState" : "pushState", url);
  if (samePage) ask();
  else reopen();
}

addEventListener("popstate", (event) => event.isTrusted && (held = {}));
