// Has Plotly draw no more than what changed.
import { LEAST_TEXT, scale } from "./chart-figure.js";

const CONFIG = { displayModeBar: false, doubleClick: false, showTips: false };
const POINTS = ["x", "y", "z", "text", "customdata", "hovertext", "hovertemplate"];

// All that the margins, axes and legend depend on. An axis with no range depends on everything.
function frameOf({ data, layout }) {
  const { shapes, annotations, ...rest } = layout;
  const axes = Object.keys({ xaxis: 0, yaxis: 0, ...layout }).filter((key) => /^[xy]axis/.test(key));
  const hasWords = ({ x, y }) => typeof x?.[0] === "string" || typeof y?.[0] === "string";
  if (!axes.every((key) => layout[key]?.range) || data.some(hasWords)) return null;
  const inLegend = (trace) => layout.showlegend !== false && trace.showlegend !== false;
  const looks = data.map((trace) =>
    inLegend(trace) || trace.type === "heatmap" || trace.marker?.showscale
      ? Object.entries(trace).filter(([key]) => !POINTS.includes(key))
      : [trace.type, trace.xaxis, trace.yaxis],
  );
  return JSON.stringify([rest, looks]);
}

export async function plot(chart, Plotly) {
  const { data, layout } = chart.figure;
  if (Plotly !== chart.Plotly) purge(chart);
  const before = chart.plotted;
  const now = (chart.plotted = { all: JSON.stringify([data, layout]), frame: frameOf(chart.figure) });
  chart.Plotly = Plotly;
  if (now.all === before?.all) return;
  if (Plotly.redrawData && now.frame && now.frame === before?.frame) await Plotly.redrawData(chart.plot, data, layout);
  else await Plotly.react(chart.plot, data, layout, CONFIG);
  // Plotly draws again by itself when a font arrives, which can move the axes.
  if (!before) chart.plot.on("plotly_afterplot", () => chart.drawing || chart.redraw());
  fitDigits(chart);
}

export function purge(chart) {
  chart.Plotly?.purge(chart.plot);
  chart.Plotly = chart.plotted = undefined;
}

export function axesOf({ _fullLayout: { xaxis, yaxis } }) {
  if (!xaxis?._length) return null; // a pie, or three dimensions
  return {
    x: scale(xaxis, xaxis._offset, xaxis._offset + xaxis._length),
    y: scale(yaxis, yaxis._offset + yaxis._length, yaxis._offset),
  };
}

// A cell's digits shrink to fit it, down to a size that can be read. Past that, a tap shows them.
function fitDigits({ plot, figure }) {
  const table = figure.data.find(({ type, texttemplate, text }) => type === "heatmap" && texttemplate && Array.isArray(text));
  const axes = table && axesOf(plot);
  plot.classList.toggle("pe-digits", Boolean(axes));
  if (!axes) return;
  const side = (name) => Math.abs(axes[name].pixel(table[`d${name}`] ?? 1) - axes[name].pixel(0));
  const ems = (line) => 0.5 * line.length - 0.22 * (line.match(/[-., ]/g)?.length ?? 0);
  const texts = table.text.flat().map((text) => String(text ?? "").split("<br>"));
  const widest = Math.max(...texts.flat().map(ems));
  const tallest = Math.max(...texts.map((lines) => lines.length));
  const size = Math.min(table.textfont.size, (side("x") - 2) / widest, side("y") / tallest);
  plot.style.setProperty("--pe-digits", `${size}px`);
  plot.classList.toggle("pe-no-digits", size < LEAST_TEXT);
}

// Paper is laid out with no chance to redraw, so each picture scales to the room that it gets.
const drawings = () => document.querySelectorAll(".pe-plot .main-svg");
addEventListener("beforeprint", () => {
  for (const svg of drawings()) svg.setAttribute("viewBox", `0 0 ${svg.getAttribute("width")} ${svg.getAttribute("height")}`);
});
addEventListener("afterprint", () => drawings().forEach((svg) => svg.removeAttribute("viewBox")));
