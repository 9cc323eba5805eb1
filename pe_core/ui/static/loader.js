// Asks for all of the page's files at once. It is the code of both components, and web/delivery.py
// also puts it in the first HTML. web/assets.py fills in the settings.
const [folder, plotlyFolder, styles, scripts, name] = SETTINGS;
const [visit] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
// Relative to the address that the tab first loaded, so that it works under any base path.
const at = (path) => new URL(`component/${path}`, visit.name).href;
const add = (rel, file) =>
  new Promise((onload) =>
    document.head.append(
      Object.assign(document.createElement("link"), { rel, href: at(`${folder}/${file}`), onload, onerror: onload }),
    ),
  );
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
  const again = (error) =>
    new Promise(() => {
      if (visit.type !== "reload") setTimeout(() => location.reload(), 3000);
      else
        component.parentElement.textContent = `The page could not start. Check your connection and reload. (${error})`;
    });
  pe.frame ??= Promise.all([import(at(`${folder}/frame.js`)).catch(again), ...pe.styles]);
  return (await pe.frame)[0][name](component);
};
