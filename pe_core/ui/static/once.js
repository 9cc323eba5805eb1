// A double click on a data-once button counts once: by its second click, another may be under the pointer.
addEventListener(
  "click",
  (event) => event.detail > 1 && event.target.closest("[data-once]") && event.stopPropagation(),
  true,
);
