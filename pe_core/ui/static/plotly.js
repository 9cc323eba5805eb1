// Loads plotly.js from this server, once per browser.

let loading;

async function load(address) {
  // Streamlit gives the file no cache lifetime. Its version is in the address, so any copy will do.
  const response = await fetch(new URL(address, import.meta.url), { cache: "force-cache" });
  if (!response.ok) {
    await fetch(response.url, { cache: "reload" }); // or the cache would keep the error
    throw new Error(`plotly.js: HTTP ${response.status}`);
  }
  const script = document.createElement("script");
  script.src = URL.createObjectURL(await response.blob());
  await new Promise((onload, onerror) => document.head.append(Object.assign(script, { onload, onerror })));
}

// On bad Wi-Fi a download can fail half way, so keep trying.
export function loadPlotly(address = pe.fullPlotly) {
  loading ??= load(address).catch(async () => {
    await new Promise((resume) => setTimeout(resume, 3000));
    loading = undefined;
    return loadPlotly(address);
  });
  return loading;
}
