// All that the page's scripts know of Streamlit and Community Cloud. Check it first after an upgrade.

const STATE = "data-test-connection-state";

/** Says that Streamlit is not as this app expects. @param {string} problem */
export function complain(problem) {
  const note = document.getElementById("pe-problem") ?? document.body.appendChild(document.createElement("p"));
  Object.assign(note, { id: "pe-problem", role: "alert", textContent: problem });
}

/** @param {string} selector */
function part(selector) {
  const found = document.querySelector(selector);
  if (!found) complain(`This version of Streamlit has no ${selector}. Install the one in requirements.txt.`);
  return found ?? document.body;
}

export const app = () => part(".stApp");
export const scroller = () => part(".stMain");
export const content = () => part(".block-container");

export const online = () => (document.querySelector(`[${STATE}]`)?.getAttribute(STATE) ?? "CONNECTED") === "CONNECTED";

/** @param {() => void} act */
export function onConnectionChange(act) {
  new MutationObserver(act).observe(part(`[${STATE}]`), { attributeFilter: [STATE] });
}

// Streamlit runs the page that the address names, from the top, as it does for the Back button.
export const reopen = () => dispatchEvent(new PopStateEvent("popstate"));

// Community Cloud shows the app at /~/+/, inside the page that people know.
export const publicAddress = () => new URL(".", location.href).href.replace("/~/+/", "/");

/** Has Community Cloud copy the settings into the real address bar. @param {string} queryParams */
export function tellHost(queryParams) {
  if (parent === window || !location.pathname.includes("/~/+/")) return;
  parent.postMessage({ stCommVersion: 1, type: "SET_QUERY_PARAM", queryParams }, location.origin);
}

/** Whether a parameter of the address is Streamlit's own. @param {string} name */
export const isTheirs = (name) => name.startsWith("embed");

/** Returns text that changes with the theme. Computing styles would cost a layout. @param {Element} element */
export const themeStamp = (element) =>
  element.closest("[data-testid=stBidiComponentRegular]")?.parentElement?.className;

/** @param {CSSStyleDeclaration} style @param {string} name */
export const themeColour = (style, name) => style.getPropertyValue(`--st-${name}-color`);

/** Streamlit remembers a theme under the path that the tab first loaded alone. @param {string[]} addresses */
export function shareTheme(addresses) {
  const key = (/** @type {string} */ address) => `stActiveTheme-${new URL(address).pathname}-v2`;
  try {
    const choice = localStorage.getItem(key(performance.getEntriesByType("navigation")[0].name));
    if (choice) for (const address of addresses) localStorage.setItem(key(address), choice);
  } catch {} // a frame on another site may be refused storage
}
