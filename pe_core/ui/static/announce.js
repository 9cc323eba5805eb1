// Tells a keyboard or a screen reader what a draw has changed: the title, the focus and the captions.

const QUIET = 600; // milliseconds without a draw, after which a movement has stopped
const speaker = Object.assign(document.createElement("div"), { className: "pe-speaker", ariaLive: "polite" });
document.body.append(speaker);

/** @type {string | undefined} */
let known; // the captions that the reader has heard, or can read on arriving
/** @type {HTMLElement[]} */
let focused = []; // the element that last had the focus, and those around it
let timer = 0;

function captions() {
  const parts = [...document.querySelectorAll(".pe-caption, .pe-done")].map((caption) => {
    const copy = /** @type {Element} */ (caption.cloneNode(true));
    for (const drawing of copy.querySelectorAll("[aria-hidden], annotation")) drawing.remove();
    return copy.textContent.trim();
  });
  return parts.join(" ");
}

function announce() {
  if (document.querySelector("html[data-busy]")) return;
  if (captions() !== known) speaker.textContent = known = captions();
}

/** @param {HTMLElement | null | undefined} element */
function focus(element) {
  if (element && element.tabIndex < 0) element.tabIndex = -1;
  element?.focus({ preventScroll: true });
}

addEventListener("focusin", (event) => {
  focused = event.composedPath().filter((node) => node instanceof HTMLElement);
});

addEventListener("pe-drawn", (event) => {
  const heading = /** @type {HTMLElement | null} */ (document.querySelector(".pe-slot h1"));
  const tab = document.querySelector(".pe-tabs [aria-current]");
  document.title = [tab?.textContent, heading?.textContent, "Positional Encoding Explorer"].filter(Boolean).join(" · ");
  clearTimeout(timer);
  if (known === undefined) {
    known = captions();
  } else if (/** @type {CustomEvent} */ (event).detail.moved) {
    known = captions();
    speaker.textContent = "";
    // A lesson's heading stays as its scenes change, and a presenter stays on the Next button.
    if (!document.activeElement?.closest(".pe-tabs, .pe-present")) focus(heading);
  } else {
    timer = setTimeout(announce, QUIET);
    // The reader goes on from the place of a control that is gone, and not from the top.
    if (document.activeElement === document.body && focused[0]?.checkVisibility() === false) {
      focus(focused.find((element) => element.closest(".pe-slot") && element.checkVisibility()) ?? heading);
    }
  }
});
