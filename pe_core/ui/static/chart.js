// One chart, redrawn in place. Python builds the figure; this fits it to the theme and the screen.
import { enablePicking, play, save } from "./chart-tools.js";
import { loadPlotly } from "./plotly.js";
import { dragging } from "./settings.js";

const CONFIG = { displayModeBar: false, doubleClick: false, showTips: false };
const XLINK = "http://www.w3.org/1999/xlink";
const charts = new WeakMap();

function build(parent) {
  const box = document.createElement("figure");
  box.className = "pe-chart";
  box.inert = true; // until it is drawn: playing, saving and picking all need Plotly
  box.innerHTML = `<div class="pe-chart-head"><button type="button" class="pe-play">Play</button>
    <b></b><span class="pe-key"><span></span><i></i><span></span></span>
    <span class="pe-save"><button type="button" aria-label="Save as PNG">PNG</button><button
    type="button" aria-label="Save as SVG">SVG</button></span></div><div class="pe-plot"></div>`;
  parent.append(box);
  const find = (selector) => box.querySelector(selector);
  const chart = { box, find, plot: find(".pe-plot") };
  find(".pe-play").onclick = () => play(chart);
  for (const button of box.querySelectorAll(".pe-save button")) {
    button.onclick = () => save(chart, button.textContent.toLowerCase());
  }
  enablePicking(chart);
  chart.resizes = new ResizeObserver(([{ contentRect }]) => {
    chart.size = { width: contentRect.width, height: contentRect.height };
    draw(chart);
  });
  chart.resizes.observe(chart.plot);
  chart.imageWrites = new MutationObserver(() => showImages(chart));
  return chart;
}

// Large type and thick lines for the back of the room.
function enlarge({ data, layout }) {
  layout.font = { ...layout.font, size: 18 };
  for (const side in layout.margin) layout.margin[side] *= 1.35;
  for (const part of [...data, ...(layout.shapes ?? [])]) {
    if (part.line?.width) part.line.width *= 1.8;
    if (typeof part.marker?.size === "number") part.marker.size *= 1.4;
  }
}

function describe({ box, find, plot, spec }) {
  const { data, layout, frames } = spec.figure;
  box.style.setProperty("--pe-share", spec.height);
  box.classList.toggle("pe-sharp", Boolean(layout.meta?.sharp));
  plot.role = spec.picks ? "application" : "img";
  plot.ariaLabel = spec.alt + (spec.picks ? " Arrow keys choose a cell; hold Shift for ten." : "");
  if (spec.picks) plot.tabIndex = 0;
  else plot.removeAttribute("tabindex");
  find("b").textContent = layout.title?.text ?? "";
  find(".pe-play").hidden = !frames;
  find(".pe-save :last-child").hidden = data.some((trace) => trace.type === "image");
  const key = find(".pe-key");
  key.hidden = !layout.coloraxis;
  if (key.hidden) return;
  const { cmin, cmax, colorscale } = layout.coloraxis;
  const [low, bar, high] = key.children;
  [low.textContent, high.textContent] = [cmin, cmax].map((end) => Number(end.toPrecision(3)));
  bar.style.background = `linear-gradient(to right, ${colorscale.map((stop) => stop[1])})`;
}

function draw(chart) {
  if (!window.Plotly || !chart.size?.width || !chart.box.isConnected) return;
  const { data, layout } = chart.spec.figure;
  // The title is in the head, where it can wrap. Plotly writes into the axes, so it gets copies.
  const fitted = { ...structuredClone(layout), ...chart.size, title: undefined, template: undefined };
  // A heatmap's PNG is often all that changed, and Plotly would lay everything out again for it.
  const rest = JSON.stringify([data.map((trace) => ({ ...trace, source: 0 })), fitted]);
  if (rest !== chart.drawn || chart.spec.figure.frames) Plotly.react(chart.plot, data, fitted, CONFIG);
  chart.drawn = rest;
  chart.box.inert = false;
  chart.box.parentElement.dataset.drawn = "";
  chart.sources = data.flatMap((trace) => trace.source ?? []);
  showImages(chart);
}

// Plotly writes the last PNG that it was given once that has loaded, and again when a font arrives.
// By then there may be a newer one, so each of its writes is corrected before it is painted.
function showImages({ plot, sources, imageWrites }) {
  plot.querySelectorAll(".im image").forEach((image, i) => {
    if (sources[i] && image.href.baseVal !== sources[i]) image.setAttributeNS(XLINK, "href", sources[i]);
    imageWrites.observe(image, { attributes: true });
  });
}

// A plot that is never purged is never freed, but one purged while it waits for its PNG throws.
// The promise from Plotly.react does not cover the drawing after a font, so ask Plotly's own queue.
function purgeOnceDrawn(plot) {
  setTimeout(() => (plot._promises?.length ? purgeOnceDrawn(plot) : window.Plotly?.purge(plot)), 100);
}

export function show(holder, text, theme) {
  if (!charts.has(holder)) charts.set(holder, build(holder));
  const chart = charts.get(holder);
  chart.paper = theme.paper;
  chart.stop?.();
  chart.spec = JSON.parse(
    text.replaceAll('color":"#010203"', `color":"${theme.ink}"`).replaceAll('color":"#fefdfc"', `color":"${theme.paper}"`),
  );
  const { figure, projector } = chart.spec;
  figure.layout.font = { family: theme.font, ...figure.layout.font };
  if (projector) enlarge(figure);
  describe(chart);
  loadPlotly().then(() => {
    cancelAnimationFrame(chart.due);
    // In a drag the next request leaves first, so that the server works while this draws.
    if (dragging()) chart.due = requestAnimationFrame(() => draw(chart));
    else draw(chart);
  });
}

export function drop(holder) {
  const chart = charts.get(holder);
  chart.stop?.();
  chart.resizes.disconnect();
  purgeOnceDrawn(chart.plot);
  charts.delete(holder);
}
