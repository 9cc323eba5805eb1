// Formulas. KaTeX is fetched when the first one appears.

let loading;
let isLoaded = false;
// Lessons colour the parts of a formula with these, and nothing else is let in.
const trust = ({ command }) => command === "\\htmlClass" || command === "\\htmlData";

async function load() {
  const at = (file) => new URL(`vendor/katex/${file}`, import.meta.url).href;
  const add = (tag, properties) =>
    new Promise((onload, onerror) =>
      document.head.append(Object.assign(document.createElement(tag), properties, { onload, onerror })),
    );
  try {
    await Promise.all([
      add("link", { rel: "stylesheet", href: at("katex.min.css") }),
      add("script", { src: at("katex.min.js") }),
    ]);
    isLoaded = true;
  } finally {
    loading = undefined;
  }
}

export function typeset(slot) {
  const waiting = [...slot.querySelectorAll(".math")].filter((element) => element.latex === undefined);
  if (!waiting.length) return;
  if (!isLoaded) {
    loading ??= load();
    loading.then(
      () => typeset(slot),
      () => setTimeout(typeset, 3000, slot),
    ); // on bad Wi-Fi, keep trying
    return;
  }
  for (const element of waiting) {
    element.latex = element.textContent;
    const displayMode = element.matches(".block");
    katex.render(element.latex, element, { displayMode, trust, strict: false, throwOnError: false });
  }
}
