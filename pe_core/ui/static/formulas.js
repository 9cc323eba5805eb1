// Formulas. KaTeX is fetched when the first one appears.

let loading;
// Lessons colour the parts of a formula with these, and nothing else is let in.
const trust = ({ command }) => command === "\\htmlClass" || command === "\\htmlData";

function load() {
  const at = (file) => new URL(`vendor/katex/${file}`, import.meta.url).href;
  const add = (tag, properties) =>
    new Promise((onload, onerror) =>
      document.head.append(Object.assign(document.createElement(tag), properties, { onload, onerror })));
  return Promise.all([add("link", { rel: "stylesheet", href: at("katex.min.css") }), add("script", { src: at("katex.min.js") })]);
}

export function typeset(slot) {
  const waiting = [...slot.querySelectorAll(".math")].filter((element) => element.latex === undefined);
  if (!waiting.length) return;
  if (!typeset.ready) {
    loading ??= load();
    const again = () => typeset(slot);
    // On bad Wi-Fi a download can fail, so keep trying.
    loading.then(() => again((typeset.ready = true)), () => setTimeout(again, 3000, (loading = undefined)));
    return;
  }
  for (const element of waiting) {
    element.latex = element.textContent;
    const displayMode = element.matches(".block");
    katex.render(element.latex, element, { displayMode, trust, strict: false, throwOnError: false });
  }
}
