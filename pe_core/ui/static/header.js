// The header's search box, its row of tabs, and Share's ways out.
import { follow, setField } from "./server.js";
import { scroller } from "./streamlit.js";

addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (!form.matches(".pe-search")) return;
  event.preventDefault();
  follow(`${form.getAttribute("action")}?${new URLSearchParams({ find: form.find.value })}`);
  // Out of the box, a phone puts its keyboard away and shows the results.
  /** @type {HTMLElement | null} */ (document.querySelector(".pe-heading"))?.focus();
});

// What Present and Add to deck do is behind the dialog.
addEventListener("click", ({ target }) => {
  const choice = /** @type {Element} */ (target).closest("[data-closes] :is(a, button)");
  if (!choice) return;
  setField("share", "");
  choice.closest("dialog")?.close();
});

// page.css draws an arrow where tabs are hidden, and takes Streamlit's menu away with the header.
function showEdges() {
  const { classList } = document.documentElement;
  const { scrollLeft = 0, scrollWidth = 0, clientWidth = 0 } = document.querySelector(".pe-tabs") ?? {};
  classList.toggle("pe-tabs-before", scrollLeft > 2);
  classList.toggle("pe-tabs-after", scrollLeft + clientWidth < scrollWidth - 2);
  classList.toggle("pe-scrolled", scroller().scrollTop > 12);
}

for (const type of ["resize", "scroll"]) addEventListener(type, showEdges, true);
addEventListener("pe-drawn", (event) => /** @type {CustomEvent} */ (event).detail.moved && showEdges());
