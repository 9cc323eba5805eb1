// The deck's editor: what is typed is sent after a pause, and a double click counts once.
import { keep } from "./fields.js";
import { ask } from "./requests.js";

addEventListener("input", ({ target }) => {
  if (!target.matches(".pe-form :is(textarea, [type=text])")) return;
  keep(target.dataset.field, target.value, true);
  ask();
});

// After the first click, another slide's button may be under the pointer.
addEventListener("click", (event) => event.detail > 1 && event.target.closest("[data-once]") && event.stopPropagation(), true);
