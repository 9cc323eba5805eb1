// Has Plotly draw no more than what changed.
import { LEAST_TEXT, numbers, scale } from "./chart-figure.js";

const CONFIG = { displayModeBar: false, doubleClick: false, showTips: false };
const POINTS = ["x", "y", "text", "customdata", "hovertext"];
const isArray = (value) =>
  Boolean(Array.isArray(value) ? value.length : value?.bdata && !String(value.shape).includes(","));

// A trace's arrays, and the rest of it. Both are text, to be compared with the last ones drawn.
function split(trace) {
  const hasCells = trace.type === "heatmap" && trace.z?.bdata;
  const names = hasCells ? ["z"] : POINTS.filter((name) => isArray(trace[name]));
  const look = JSON.stringify({ ...trace, ...Object.fromEntries(names.map((name) => [name, trace.z?.shape ?? true])) });
  const isPlain = trace.type === "scatter" && !trace.stackgroup;
  const movable =
    (trace.visible ?? true) === true &&
    !trace.zorder &&
    (hasCells || (isPlain && isArray(trace.x) && isArray(trace.y)));
  return { names, look, movable, points: JSON.stringify(names.map((name) => trace[name])) };
}

function decoded(array) {
  const [flat, [height, width]] = [numbers(array), `${array.shape}`.split(",").map(Number)];
  return width ? Array.from({ length: height }, (_, row) => flat.subarray(row * width, (row + 1) * width)) : flat;
}

// The layout less its ranges, where nothing but the traces and the ticks depends on those.
function withoutRanges(layout) {
  const { xaxis, yaxis, xaxis2, yaxis2, shapes, annotations } = layout;
  const isFree = (axis) => axis?.range && !axis.automargin && !axis.scaleanchor;
  if (!isFree(xaxis) || !isFree(yaxis) || xaxis2 || yaxis2 || shapes?.length || annotations?.length) return layout;
  return { ...layout, xaxis: { ...xaxis, range: true }, yaxis: { ...yaxis, range: true } };
}

// All that the margins, axes and legend depend on. An axis with no range depends on everything.
function frameOf({ data, layout }, traces) {
  const { shapes, annotations, ...rest } = layout;
  const axes = Object.keys({ xaxis: 0, yaxis: 0, ...layout }).filter((key) => /^[xy]axis/.test(key));
  const hasWords = ({ x, y }) => typeof x?.[0] === "string" || typeof y?.[0] === "string";
  const hasBar = (trace) =>
    trace.marker?.showscale || (trace.type === "heatmap" && (trace.showscale ?? layout.coloraxis?.showscale) !== false);
  if (!axes.every((key) => layout[key]?.range) || data.some(hasWords) || data.some(hasBar)) return null;
  const listed = data.map((trace, i) => layout.showlegend !== false && trace.showlegend !== false && traces[i].look);
  return JSON.stringify([
    rest,
    listed.filter(Boolean),
    [...new Set(data.map(({ xaxis, yaxis }) => `${xaxis} ${yaxis}`))],
  ]);
}

export async function plot(chart, Plotly) {
  const { data, layout } = chart.figure;
  // Plotly.react would wrap and place the legend by the last figure's size.
  const room = JSON.stringify([layout.width, layout.height, layout.margin]);
  if (Plotly !== chart.Plotly || room !== chart.plotted?.room) purge(chart);
  const before = chart.plotted;
  const traces = data.map(split);
  const looks = JSON.stringify([withoutRanges(layout), traces.map(({ look }) => look)]);
  const frame = frameOf(chart.figure, traces);
  Object.assign(chart, { Plotly, plotted: { traces, looks, frame, room } });
  const keepsFrame = frame === before?.frame;
  const moved = [...traces.keys()].filter((i) => !keepsFrame || traces[i].points !== before.traces[i]?.points);
  if (looks === before?.looks && !moved.length) return;
  const canMove = (i) => traces[i].movable && !data.some(({ fill }) => /^tonext/.test(fill));
  if (Plotly.movePoints && frame && before?.frame && looks === before.looks && moved.every(canMove)) {
    if (!keepsFrame) Plotly.moveAxes(chart.plot, layout);
    for (const i of moved) {
      const arrays = traces[i].names.map((name) => [name, decoded(data[i][name])]);
      Plotly.movePoints(chart.plot, i, Object.fromEntries(arrays));
    }
  } else if (Plotly.redrawData && frame && keepsFrame) await Plotly.redrawData(chart.plot, data, layout);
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
  const table = figure.data.find(
    ({ type, texttemplate, text }) => type === "heatmap" && texttemplate && Array.isArray(text),
  );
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
  for (const svg of drawings())
    svg.setAttribute("viewBox", `0 0 ${svg.getAttribute("width")} ${svg.getAttribute("height")}`);
});
addEventListener("afterprint", () => {
  for (const svg of drawings()) svg.removeAttribute("viewBox");
});
