// One chart, redrawn in place. Python builds the figure; these files fit it to the screen and the hand.
import { decodeCells, paintCells, withTable } from "./chart-cells.js";
import { fit } from "./chart-figure.js";
import { enableHandles, placeHandles, roomForGrips } from "./chart-handles.js";
import { currentFigure, enablePlayer, load, unload } from "./chart-player.js";
import { axesOf, plot, purge } from "./chart-plot.js";
import { enableReadout, showReadout } from "./chart-readout.js";
import { sketch } from "./chart-still.js";
import { loadPlotly, plotlyFor } from "./plotly.js";
import { dragging } from "./server.js";

const charts = new WeakMap(); // holder -> chart
const MARKUP = `<figure class="pe-chart">
  <div class="pe-chart-head"><b></b><span class="pe-key"><span></span><i></i><span></span></span></div>
  <div class="pe-chart-body">
    <div class="pe-plot-room"><div class="pe-stage"><div class="pe-cells"></div><div class="pe-plot"></div>
      <div class="pe-handles"></div><output class="pe-readout" hidden></output></div></div>
    <div class="pe-player"><button type="button" class="pe-play">Play</button><input type="range"
      aria-label="Moment of the animation"></div>
  </div></figure>`;

function build(holder) {
  holder.innerHTML = MARKUP;
  const find = (selector) => holder.querySelector(selector);
  const chart = { holder, find, stage: find(".pe-stage"), plot: find(".pe-plot") };
  chart.redraw = () => redraw(chart);
  for (const enable of [enableHandles, enablePlayer, enableReadout]) enable(chart);
  chart.resizes = new ResizeObserver(() => measure(chart) && redraw(chart));
  return chart;
}

// Returns whether the chart's room has changed. Paper keeps the size of the screen.
function measure(chart) {
  const { width, height } = chart.find(".pe-plot-room").getBoundingClientRect();
  const [old, size] = [chart.size, { width: Math.floor(width), height: Math.floor(height) }];
  if (old && matchMedia("print").matches) return false;
  chart.size = size;
  return size.width !== old?.width || size.height !== old.height;
}

export const chartIn = (holder) => charts.get(holder);

export function show(holder, text, theme) {
  if (!charts.has(holder)) charts.set(holder, build(holder));
  const chart = charts.get(holder);
  chart.theme = theme;
  if (text !== chart.text) {
    Object.assign(chart, { text, spec: JSON.parse(text) });
    load(chart);
    describe(chart);
  }
  redraw(chart);
}

export function drop(holder) {
  const chart = charts.get(holder);
  if (!charts.delete(holder)) return;
  chart.resizes.disconnect();
  chart.size = null;
  chart.release();
  unload(chart);
  holder.replaceChildren();
  for (const state of ["data-drawn", "data-still"]) holder.removeAttribute(state);
  Promise.resolve(chart.drawing).finally(() => purge(chart)); // a plot purged half drawn throws
}

function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function describe({ find, plot, spec }) {
  find(".pe-chart").style.setProperty("--pe-share", spec.height);
  plot.setAttribute("role", spec.picks ? "application" : "img");
  plot.setAttribute("aria-label", spec.alt + (spec.picks ? " Arrow keys choose a cell; hold Shift for ten." : ""));
  if (spec.picks) plot.tabIndex = 0;
  else plot.removeAttribute("tabindex");
}

function writeHead({ find }, { title, coloraxis }) {
  write(find("b"), title?.text ?? "");
  const key = find(".pe-key");
  const { cmin, cmax, colorscale, showscale } = coloraxis ?? {};
  key.hidden = showscale !== false || cmin === undefined || !Array.isArray(colorscale);
  if (key.hidden) return;
  const [low, bar, high] = key.children;
  write(low, String(Number(cmin.toPrecision(3))).replace(/^-/, "−"));
  write(high, String(Number(cmax.toPrecision(3))));
  bar.style.backgroundImage = `linear-gradient(to right, ${colorscale.map(([at, colour]) => `${colour} ${100 * at}%`)})`;
}

// One drawing at a time, and always of the newest figure.
function redraw(chart) {
  chart.holder.removeAttribute("data-drawn");
  chart.stale = true;
  chart.drawing ??= draw(chart).finally(() => {
    chart.drawing = null;
    if (chart.stale) redraw(chart);
  });
}

// A new scene shows at once, with stills. Plotly then draws its charts one by one: a handout has twenty.
let lastTurn = Promise.resolve();
function afterPaint() {
  lastTurn = lastTurn.then(() => new Promise((resume) => requestAnimationFrame(() => setTimeout(resume))));
  return lastTurn;
}

async function draw(chart) {
  const source = currentFigure(chart);
  chart.stale = false; // a figure that arrives from here on waits for the next drawing
  await decodeCells(chart, source.data);
  const { holder, stage } = chart;
  if (chartIn(holder) !== chart) return;
  // A new scene may have changed the room, which the observer would report only after this drawing.
  // It then observes afresh, or it would miss a return to the size that it last saw.
  if ((!chart.size || !dragging()) && measure(chart)) {
    chart.resizes.disconnect();
    chart.resizes.observe(chart.find(".pe-plot-room"));
  }
  const { size } = chart;
  if (!size.width || !size.height) return;
  const figure = fit(source, chart, size);
  chart.figure = figure;
  figure.cells = figure.cells.map((trace) => withTable(chart, trace));
  roomForGrips(figure);
  writeHead(chart, source.layout ?? {});
  for (const [name, value] of Object.entries({ ...size, zoom: figure.zoom }))
    stage.style.setProperty(`--pe-${name}`, value);
  const isNew = chart.scene !== chart.spec.name;
  chart.scene = chart.spec.name;
  const Plotly = !isNew && plotlyFor(figure.data);
  holder.toggleAttribute("data-still", !Plotly);
  if (Plotly) {
    chart.find(".pe-still")?.remove();
    await plot(chart, Plotly);
    if (!chart.size) return;
    chart.axes = axesOf(chart.plot);
  } else {
    purge(chart);
    chart.axes = sketch(chart);
    Promise.all([loadPlotly(figure.data), isNew && afterPaint()]).then(() => chart.size && redraw(chart));
  }
  for (const overlay of [paintCells, placeHandles, showReadout]) overlay(chart);
  holder.toggleAttribute("data-drawn", Boolean(Plotly) && !chart.stale);
}
