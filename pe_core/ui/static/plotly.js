// Loads plotly.js from this server, once per browser. scripts/vendor_plotly.sh builds the small one.
const SMALL = new URL("vendor/plotly.js", import.meta.url).href;
const TRACES = ["scatter", "bar", "heatmap"];
const loading = new Map(); // address -> promise
const loaded = new Map(); // address -> Plotly

async function download(address) {
  // Streamlit gives the file no cache lifetime. Its version is in the address, so any copy will do.
  const response = await fetch(address, { cache: "force-cache" });
  if (!response.ok) {
    await fetch(address, { cache: "reload" }); // or the cache would keep the error
    throw new Error(`plotly.js: HTTP ${response.status}`);
  }
  const script = document.createElement("script");
  script.src = URL.createObjectURL(await response.blob());
  await new Promise((onload, onerror) => document.head.append(Object.assign(script, { onload, onerror })));
  URL.revokeObjectURL(script.src);
  loaded.set(address, window.Plotly);
}

// On bad Wi-Fi a download can fail half way, so keep trying.
const persist = (address) =>
  download(address).catch(() => new Promise((resume) => setTimeout(resume, 3000)).then(() => persist(address)));

// Any other kind of trace needs the whole library, which comes from the installed Python package.
const addressFor = (traces) =>
  traces.every(({ type = "scatter" }) => TRACES.includes(type)) ? SMALL : window.pe.fullPlotly;

export function loadPlotly(traces = []) {
  const address = addressFor(traces);
  if (!loading.has(address)) loading.set(address, persist(address));
  return loading.get(address);
}

// The Plotly that can draw these traces, if it has arrived.
export const plotlyFor = (traces) => loaded.get(addressFor(traces));
