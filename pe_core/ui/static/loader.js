// Asks for all of the page's files at once. It is the code of both components, and web/delivery.py
// also puts it in the first HTML. web/assets.py fills in the settings.
const [folder, plotlyFolder, styles, scripts, name] = SETTINGS;
// Relative to the address that the tab first loaded, so that it works under any base path.
const at = (path) => new URL(`component/${path}`, performance.getEntriesByType("navigation")[0].name).href;
const add = (rel, file) => new Promise((onload) => document.head.append(
  Object.assign(document.createElement("link"), { rel, href: at(`${folder}/${file}`), onload, onerror: onload })));
window.pe ??= {
  fullPlotly: at(`${plotlyFolder}/plotly.min.js`),
  loadPlotly: () => import(at(`${folder}/plotly.js`)).then(({ loadPlotly }) => loadPlotly()),
  scripts: scripts.map((file) => add("modulepreload", file)),
  styles: styles.map((file) => add("stylesheet", file)),
};
// A top-level await would fail in WebKit, for every component but the first.
export default async (component) => {
  pe.plotly ??= pe.loadPlotly();
  // A browser never asks again for a module that bad Wi-Fi lost, until the page is loaded afresh.
  const again = () => new Promise(() => setTimeout(() => location.reload(), 3000));
  pe.frame ??= Promise.all([import(at(`${folder}/frame.js`)).catch(again), ...pe.styles]);
  return (await pe.frame)[0][name](component);
};
