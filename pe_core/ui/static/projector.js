// The projector view: the clicker, and pictures that give up height until the scene fits.
import { whenShown } from "./server.js";
import { content, scroller } from "./streamlit.js";

addEventListener(
  "keydown",
  (event) => {
    // Clickers send Page Down or an arrow. Arrows belong to a control while it has the focus.
    const free = !event.target.closest("input, textarea, select, [role=slider], [role=application]");
    const arrows = free && !event.altKey ? { ArrowRight: "next", ArrowLeft: "prev" } : {};
    const way = { PageDown: "next", PageUp: "prev", ...arrows }[event.key];
    if (!way || !document.querySelector(".pe-present")) return;
    event.preventDefault();
    event.stopPropagation();
    whenShown(() => document.querySelector(`.pe-present [rel=${way}]`)?.click());
  },
  true,
);

// While a slide is on screen, a link that leads away from its scene opens in a new tab.
addEventListener(
  "click",
  (event) => {
    const link = event.target.closest(':is(.pe-slot-scene, .pe-meaning) a[href^="./"]');
    const scene = document.querySelector(".pe-top[data-scene]")?.dataset.scene;
    if (!link || scene === undefined) return;
    const { pathname, searchParams } = new URL(link.href);
    const isThisScene = pathname === location.pathname && (searchParams.get("scene") ?? "") === scene;
    if (!isThisScene || !searchParams.has("view")) Object.assign(link, { target: "_blank", rel: "noopener" });
  },
  true,
);

let trimmed = 0;
function trim(pixels) {
  trimmed = Math.min(pixels, innerHeight / 2);
  document.documentElement.style.setProperty("--pe-trim", `${trimmed}px`);
}

const fit = new ResizeObserver(() => {
  if (!document.querySelector(".pe-present")) return;
  const main = scroller();
  const spare = main.clientHeight - main.scrollHeight;
  if (spare < 0) requestAnimationFrame(() => trim(trimmed - spare));
});

export function refit() {
  if (trimmed) trim(0);
  fit.disconnect();
  fit.observe(content());
}
addEventListener("resize", refit);
