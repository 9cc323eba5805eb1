// Pointing at a chart: a tap or a hover shows the value there, and a click picks a cell.
import { edges } from "./chart-cells.js";
import { isLocked, numbers, pointOf } from "./chart-figure.js";
import { commit } from "./server.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const isInside = (axes, point) =>
  axes && ["x", "y"].every((name) => axes[name].low < point[name] && point[name] < axes[name].high);

// A wide table shows its sines and cosines apart, so a column's place is not its number.
const columnAt = ({ columns }, place) => (columns ? columns.order[place - columns.first] : place);
const placeOf = ({ columns }, column) => (columns ? columns.order.indexOf(column) + columns.first : column);

// A colour stands for a small range of values. Unless the digits say how wide that is, a ± does.
function worded(level, limit, { shades, clipped }) {
  const step = limit / shades;
  const digits = Math.max(0, Math.min(20, -Math.floor(Math.log10(step) + 1e-9)));
  const text = (level * limit).toFixed(digits);
  const error = (step / 2 + Math.abs(Number(text) - level * limit)) * 10 ** digits; // in last digits
  const number = text.replace("-", "−");
  if (clipped && Math.abs(level) === 1) return `${number} or ${level > 0 ? "more" : "less"}`;
  return error < 0.501 ? number : `${number} ± ${(Math.ceil(error) / 10 ** digits).toFixed(digits)}`;
}

function readCell(chart, point) {
  const { cells, meta, layout } = chart.figure;
  const [x, y] = ["x", "y"].map((name) => chart.axes[name].value(point[name]));
  for (const trace of cells) {
    const { table } = trace;
    const corner = edges(trace);
    const [column, row] = [Math.floor((x - corner.x[0]) / trace.dx), Math.floor((y - corner.y[0]) / trace.dy)];
    const level = column >= 0 && column < table.width ? table.levels[row * table.width + column] : NaN;
    if (!Number.isFinite(level)) continue;
    const [xName, yName, name = "value"] = meta.names ?? [];
    const [across, down] = [Math.round(x) + 0, Math.round(y) + 0];
    const named = (title, axis, place, number) => {
      const label = meta.columns ? undefined : axis?.ticktext?.[numbers(axis.tickvals).indexOf(place)];
      return (title || label) && `${title ?? ""} ${label ?? number.toLocaleString("en")}`.trim();
    };
    // Each part of a name has one row or one for each of the table's, and likewise for columns.
    const [i, j] = [Math.floor(y - corner.y[0]), Math.floor(x - corner.x[0])];
    const where = meta.cell_names?.length
      ? meta.cell_names.map((part) => part[i % part.length][j % part[0].length])
      : [named(yName, layout.yaxis, down, down), named(xName, layout.xaxis, across, columnAt(meta, across))];
    const what = trace.dx > 1 || trace.dy > 1 ? `average ${name} near here` : name;
    const value = `${what}: ${worded(level, layout.coloraxis.cmax, trace.meta)}`;
    return [trace.hoverinfo !== "skip" && where.filter(Boolean).join(", "), value].filter(Boolean).join("\n");
  }
}

function askPlotly({ Plotly, plot, axes, probe }) {
  // A finger is blunt, so the nearest point answers however far away it is.
  const { hoverdistance } = plot._fullLayout;
  const bars = plot.data.some(({ type }) => type === "bar");
  const hovermode = !bars ? "closest" : plot.data.some(({ orientation }) => orientation === "h") ? "y" : "x";
  plot._fullLayout.hoverdistance = plot.data.some(({ type }) => type === "heatmap") ? hoverdistance : -1;
  Plotly.Fx.hover(plot, { xpx: probe.x - axes.x.low, ypx: probe.y - axes.y.low, hovermode }, "xy");
}

export function showReadout(chart) {
  const { probe, axes, size } = chart;
  const readout = chart.find(".pe-readout");
  const inside = probe && isInside(axes, probe);
  const text = inside && readCell(chart, probe);
  readout.hidden = !text;
  if (inside && !text && probe.tapped && chart.Plotly) askPlotly(chart);
  if (!text) return;
  readout.textContent = text;
  // It keeps clear of the finger, and slides along so as to stay in the picture.
  const above = probe.y > 64;
  readout.style.cssText = `left: ${probe.x}px; top: ${probe.y + (above ? -18 : 26)}px; translate: ${(-100 * probe.x) / size.width}% ${above ? -100 : 0}%`;
}

let tapped; // the chart whose readout stays until the next touch
function forget(chart) {
  if (chart.probe?.tapped && chart.Plotly) chart.Plotly.Fx.unhover(chart.plot);
  chart.probe = null;
  showReadout(chart);
}
addEventListener("pointerdown", () => (tapped = void (tapped?.size && forget(tapped))), true);

export function enableReadout(chart) {
  const { plot } = chart;
  function pick(x, y) {
    const { axes, spec, figure } = chart;
    if (!isInside(axes, { x: axes.x.pixel(x), y: axes.y.pixel(y) }) || isLocked(plot)) return;
    const cell = [columnAt(figure.meta, x), y];
    for (const [i, name] of Object.keys(spec.picks).entries()) spec.picks[name] = cell[i]; // quick presses add up
    commit(spec.picks);
  }
  plot.addEventListener("pointermove", (event) => {
    if (event.pointerType !== "mouse") return;
    chart.probe = pointOf(chart, event);
    showReadout(chart);
  });
  plot.addEventListener("pointerleave", ({ pointerType }) => pointerType === "mouse" && forget(chart));
  plot.addEventListener("pointerup", (event) => {
    if (event.pointerType === "mouse") return; // a touch that scrolled ends in pointercancel
    tapped = chart;
    chart.probe = { ...pointOf(chart, event), tapped: true };
    showReadout(chart);
  });
  plot.addEventListener("click", (event) => {
    if (!chart.spec.picks || !chart.axes) return;
    const point = pointOf(chart, event);
    pick(...["x", "y"].map((name) => Math.round(chart.axes[name].value(point[name]))));
  });
  plot.addEventListener("keydown", (event) => {
    if (!chart.spec.picks || !chart.axes || !ARROWS[event.key]) return;
    event.preventDefault();
    const [across, down] = ARROWS[event.key].map((step) => step * (event.shiftKey ? 10 : 1));
    const [x, y] = Object.values(chart.spec.picks);
    pick(placeOf(chart.figure.meta, x) + across, y + down);
  });
}
