// A form of the deck's editor keeps each key as it is typed, so that a reload loses none.
import { keep } from "./fields.js";

addEventListener("input", ({ target }) => {
  if (target.matches(".pe-form :is(textarea, [type=text])")) keep(target.dataset.field, target.value);
});
