// The code of both components. assets.py fills in the settings.
const [folder, plotlyFolder, styles, scripts, name] = SETTINGS;
// Relative to the address that the tab first loaded, so that it works under any base path.
const at = (path) => new URL(`component/${path}`, performance.getEntriesByType("navigation")[0].name).href;
const add = (rel, file) => new Promise((onload) => document.head.append(
  Object.assign(document.createElement("link"), { rel, href: at(`${folder}/${file}`), onload, onerror: onload })));
// Everything is asked for at once. A top-level await would fail in WebKit.
window.pe ??= {
  fullPlotly: at(`${plotlyFolder}/plotly.min.js`),
  scripts: scripts.map((file) => add("modulepreload", file)),
  ready: Promise.all([import(at(`${folder}/frame.js`)), ...styles.map((file) => add("stylesheet", file))]),
};
export default async (component) => (await pe.ready)[0][name](component);
