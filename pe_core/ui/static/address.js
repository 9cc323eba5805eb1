// The settings live in the address bar. A value under a thumb is kept apart until it is let go.
import { isTheirs, tellHost } from "./streamlit.js";

/** @import { Texts } from "./requests.js" */

/** @type {Map<string, string>} */
export const moving = new Map();

/** @param {Iterable<[string, string]>} settings An empty one is dropped. */
function withSettings(settings) {
  const url = new URL(location.href);
  for (const [name, value] of settings) {
    if (value === "") url.searchParams.delete(name);
    else url.searchParams.set(name, value);
  }
  return url;
}

/** Returns the settings of an address, or those that the reader has now. */
export function query(url = withSettings(moving)) {
  return Object.fromEntries([...url.searchParams].filter(([name]) => !isTheirs(name)));
}

/** @param {URL} url @param {boolean} replaces */
function write(url, replaces) {
  history[replaces ? "replaceState" : "pushState"]({}, "", url);
  tellHost(url.search);
}

/** @param {Texts} settings */
export function amend(settings) {
  const url = withSettings(Object.entries(settings));
  try {
    if (url.href !== location.href) write(url, true);
    for (const name in settings) moving.delete(name);
  } catch {
    // Safari allows 100 changes of address in ten seconds, which a key held down passes.
    for (const name in settings) moving.set(name, settings[name]);
    const unchanged = () => Object.entries(settings).filter(([name, value]) => moving.get(name) === value);
    setTimeout(() => amend(Object.fromEntries(unchanged())), 1000);
  }
}

/** Goes to a link, and returns whether it is on the same page. @param {string} href */
export function go(href, replaces = false) {
  const url = new URL(href, location.href);
  for (const [name, value] of new URLSearchParams(location.search)) {
    if (isTheirs(name)) url.searchParams.append(name, value);
  }
  const samePage = url.pathname === location.pathname;
  moving.clear();
  write(url, replaces);
  return samePage;
}

addEventListener("popstate", (event) => event.isTrusted && moving.clear());
