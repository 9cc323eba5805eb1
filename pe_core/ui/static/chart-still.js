// The picture until Plotly has drawn it: the figure's own points, with no ticks and no legend.
import { numbers, scale } from "./chart-figure.js";

function axesOf({ data, layout }) {
  const { l = 54, r = 12, t = 8, b = 42 } = layout.margin ?? {};
  const [x, y] = ["x", "y"].map((name) => {
    const axis = layout[`${name}axis`] ?? {};
    if (axis.range) return axis;
    const all = data.flatMap((trace) => Array.from(numbers(trace[name]) ?? [])).filter(Number.isFinite);
    const range = [all.reduce((a, b) => Math.min(a, b), Infinity), all.reduce((a, b) => Math.max(a, b), -Infinity)];
    return { ...axis, range: axis.type === "log" ? range.map(Math.log10) : range };
  });
  const room = [layout.width - l - r, layout.height - t - b];
  const spans = [x, y].map(({ range }) => Math.abs(range[1] - range[0]));
  const unit = Math.min(room[0] / spans[0], room[1] / spans[1]);
  const [across, down] = y.scaleanchor ? room.map((side, i) => (side - unit * spans[i]) / 2) : [0, 0];
  return { x: scale(x, l + across, l + room[0] - across), y: scale(y, t + room[1] - down, t + down) };
}

function points(pen, trace, { x, y }, { font, colorway }, order) {
  const [xs, ys] = [Array.from(numbers(trace.x) ?? [], x.pixel), Array.from(numbers(trace.y) ?? [], y.pixel)];
  const { mode = "lines", line = {}, marker = {} } = trace;
  const colour = [line.color, marker.color, colorway?.[order], font.color].find((given) => typeof given === "string");
  Object.assign(pen, { strokeStyle: colour, fillStyle: trace.fillcolor ?? colour, lineWidth: line.width ?? 2 });
  if (trace.type === "bar") {
    const width = 0.8 * Math.abs(xs[1] - xs[0]) || 20;
    if (trace.orientation !== "h")
      for (const [i, at] of xs.entries()) pen.fillRect(at - width / 2, ys[i], width, y.pixel(0) - ys[i]);
    return;
  }
  pen.beginPath();
  for (const [i, at] of xs.entries()) pen[Number.isFinite(xs[i - 1] + ys[i - 1]) ? "lineTo" : "moveTo"](at, ys[i]);
  if (trace.fill === "toself") pen.fill();
  if (mode.includes("lines")) pen.stroke();
  for (const [i, at] of mode.includes("markers") ? xs.entries() : []) {
    pen.beginPath();
    pen.arc(at, ys[i], (marker.size?.[i] ?? marker.size ?? 6) / 2, 0, 2 * Math.PI);
    pen.fill();
  }
  if (!mode.includes("text") || !Array.isArray(trace.text)) return;
  const { color, size } = { ...font, ...trace.textfont };
  const side = String(trace.textposition);
  const textAlign = side.includes("left") ? "right" : side.includes("right") ? "left" : "center";
  Object.assign(pen, { fillStyle: color, font: `${size}px ${font.family}`, textAlign });
  const lift = side.includes("top") ? size : side.includes("bottom") ? -size : 0;
  for (const [i, text] of trace.text.entries()) pen.fillText(firstLine(text), xs[i], ys[i] - lift);
}

const inert = document.createElement("template"); // what is put in it neither loads nor runs
const firstLine = (markup) => Object.assign(inert, { innerHTML: String(markup).split("<br>")[0] }).content.textContent;

function table(pen, { z, x0 = 0, dx = 1, y0 = 0, dy = 1 }, { x, y }, { coloraxis }) {
  if (!z?.shape || !Array.isArray(coloraxis?.colorscale)) return;
  const { colorscale, cmin, cmax } = coloraxis;
  const width = Number(z.shape.split(",")[1]);
  numbers(z).forEach((value, i) => {
    if (Number.isNaN(value)) return;
    const off = ([stop]) => Math.abs(stop - (value - cmin) / (cmax - cmin));
    pen.fillStyle = colorscale.reduce((a, b) => (off(b) < off(a) ? b : a))[1];
    const [left, top] = [x0 + dx * ((i % width) - 0.5), y0 + dy * (Math.floor(i / width) - 0.5)];
    pen.fillRect(x.pixel(left), y.pixel(top), x.pixel(left + dx) - x.pixel(left), y.pixel(top + dy) - y.pixel(top));
  });
}

// Returns the axes that it drew on, so that heatmaps and handles need not wait either.
export function sketch({ figure, find, plot, size }) {
  const { data, layout } = figure;
  const canvas = find(".pe-still") ?? Object.assign(document.createElement("canvas"), { className: "pe-still" });
  plot.before(Object.assign(canvas, { width: size.width * devicePixelRatio, height: size.height * devicePixelRatio }));
  const axes = axesOf(figure);
  const { x, y } = axes;
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  const { color, size: px, family } = layout.font;
  Object.assign(pen, { fillStyle: color, font: `${px}px ${family}`, textAlign: "center", textBaseline: "middle" });
  const title = (axis) => firstLine((axis?.visible !== false && axis?.title?.text) || "");
  pen.fillText(title(layout.xaxis), (x.low + x.high) / 2, y.high + 2.4 * px);
  pen.rotate(-Math.PI / 2);
  pen.fillText(title(layout.yaxis), -(y.low + y.high) / 2, x.low - 3 * px);
  pen.rotate(Math.PI / 2);
  pen.rect(x.low - 8, y.low - 8, x.high - x.low + 16, y.high - y.low + 16);
  pen.clip();
  data.forEach((trace, order) => {
    pen.globalAlpha = trace.opacity ?? 1;
    ({ scatter: points, bar: points, heatmap: table })[trace.type ?? "scatter"]?.(pen, trace, axes, layout, order);
  });
  return axes;
}
