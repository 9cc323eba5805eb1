// What the reader has typed or opened that stays out of the link. ui/fields.py reads it.

import { publicAddress } from "./streamlit.js";

const PREFIX = "pe.";
const FLEETING = /^(share$|given_|exact_)/; // these mean nothing after a reload

// A frame on another site may be refused storage, and any storage may be full.
function stored(act) {
  try {
    act();
  } catch {}
}

/** @type {Record<string, string>} */
export const fields = {};
for (const storage of ["localStorage", "sessionStorage"]) {
  stored(() => {
    for (const [key, text] of Object.entries(window[storage])) {
      if (key.startsWith(PREFIX)) fields[key.slice(PREFIX.length)] = text;
    }
  });
}
fields.address = publicAddress();

/** @param {string} name @param {string} text */
export function keep(name, text, lasting = false) {
  if (text) fields[name] = text;
  else delete fields[name];
  store(name, text, lasting);
}

/** Has the text outlast a reload, without yet telling the server. @param {string} name @param {string} text */
export function store(name, text, lasting = false) {
  if (FLEETING.test(name)) return;
  stored(() => {
    sessionStorage.removeItem(PREFIX + name);
    if (!text) localStorage.removeItem(PREFIX + name);
    else (lasting ? localStorage : sessionStorage).setItem(PREFIX + name, text);
  });
}

// What lasts is the same in every tab.
addEventListener("storage", ({ key, newValue, storageArea }) => {
  if (!key?.startsWith(PREFIX) || storageArea !== localStorage) return;
  if (newValue) fields[key.slice(PREFIX.length)] = newValue;
  else delete fields[key.slice(PREFIX.length)];
});
