// Heatmaps that come as a PNG: see figures/cells.py. A browser would either skip rows to shrink one,
// or smear every cell. So their values are read back, and painted to the screen's own pixels.
import { position } from "./chart-figure.js";

const reader = document.createElement("canvas").getContext("2d", { willReadFrequently: true });

// Even the same size costs a canvas all its memory anew.
function resize(canvas, width, height) {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}

// Returns each cell's level, from -1 to 1, or NaN where it is blank.
async function decode({ source, meta: { shades } }) {
  const png = new Image();
  await new Promise((onload, onerror) => Object.assign(png, { onload, onerror, src: source }));
  const { width, height } = png;
  resize(reader.canvas, width, height);
  reader.globalCompositeOperation = "copy";
  reader.drawImage(png, 0, 0);
  const { data } = reader.getImageData(0, 0, width, height);
  return { levels: levelsOf(new Uint32Array(data.buffer), shades), width, height };
}

// A pixel's alpha is the size of its level, and more blue than red makes that negative.
function levelsOf(pixels, shades) {
  const sizes = Float32Array.from({ length: 256 }, (_, alpha) =>
    alpha ? Math.round((alpha * shades) / 255) / shades : NaN,
  );
  const levels = new Float32Array(pixels.length);
  for (let i = 0; i < pixels.length; i++) {
    const pixel = pixels[i];
    const isNegative = Number((pixel & 255) < ((pixel >> 16) & 255));
    levels[i] = (1 - 2 * isNegative) * sizes[pixel >>> 24];
  }
  return levels;
}

// Returns a promise if any of these traces is new to the chart.
export function decodeCells(chart, traces = []) {
  const images = traces.filter((trace) => trace.meta?.shades);
  const known = (source) => chart.tables?.find((table) => table.source === source);
  if (images.every(({ source }) => known(source))) return null;
  const tables = images.map(async (trace) => known(trace.source) ?? { source: trace.source, ...(await decode(trace)) });
  return Promise.all(tables).then((all) => (chart.tables = all));
}

export const withTable = (chart, trace) => ({
  ...trace,
  table: chart.tables.find(({ source }) => source === trace.source),
});

// Averages `count` runs of `run` numbers down to `fewer` runs, in each of `blocks`. Every run counts
// for the share of it that a pixel covers.
function shrink(levels, blocks, count, run, fewer) {
  if (fewer >= count) return levels;
  const out = new Float32Array(blocks * fewer * run);
  const span = count / fewer;
  for (let k = 0; k < fewer; k++) {
    for (let i = Math.floor(k * span); i < Math.min(count, (k + 1) * span); i++) {
      const share = (Math.min(i + 1, (k + 1) * span) - Math.max(i, k * span)) / span;
      for (let block = 0; block < blocks; block++) {
        const from = (block * count + i) * run;
        const to = (block * fewer + k) * run;
        for (let j = 0; j < run; j++) out[to + j] += share * (levels[from + j] || 0);
      }
    }
  }
  return out;
}

// Paints a table with no more pixels than `room` has. Enlarging it is left to the caller.
export function paint(canvas, table, { colours, interleaved }, room) {
  const run = interleaved && table.width % 2 === 0 ? 2 : 1; // a sine is averaged with sines alone
  const height = Math.max(1, Math.min(table.height, Math.floor(room.height)));
  const width = run * Math.max(1, Math.floor(Math.min(table.width, room.width) / run));
  const rows = shrink(table.levels, 1, table.height, table.width, height);
  const levels = shrink(rows, height, table.width / run, run, width / run);
  const image = new ImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  const [negative, positive] = colours.map(([r, g, b]) => r | (g << 8) | (b << 16));
  for (let i = 0; i < pixels.length; i++) {
    const level = levels[i];
    pixels[i] = level < 0 ? negative | ((0.5 - 255 * level) << 24) : positive | ((0.5 + 255 * level) << 24);
  }
  resize(canvas, width, height);
  canvas.getContext("2d").putImageData(image, 0, 0);
}

// The outer edges of an image trace, in the axes' units.
export function edges({ x0, dx, y0, dy, table: { width, height } }) {
  return { x: [x0 - dx / 2, x0 + dx * (width - 0.5)], y: [y0 - dy / 2, y0 + dy * (height - 0.5)] };
}

export function paintCells(chart) {
  const { figure, axes } = chart;
  const layer = chart.find(".pe-cells");
  while (layer.children.length > figure.cells.length) layer.lastChild.remove();
  figure.cells.forEach((trace, i) => {
    const canvas = layer.children[i] ?? layer.appendChild(document.createElement("canvas"));
    const { table } = trace;
    const ends = edges(trace);
    const [[left, right], [top, bottom]] = ["x", "y"].map((name) => ends[name].map(axes[name].pixel));
    const [width, height] = [Math.abs(right - left), Math.abs(bottom - top)];
    position(canvas, chart, { left: Math.min(left, right), top: Math.min(top, bottom), width, height });
    canvas.style.scale = `${Math.sign(right - left)} ${Math.sign(bottom - top)}`;
    const room = { width: width * devicePixelRatio, height: height * devicePixelRatio };
    if (canvas.table === table && canvas.room === JSON.stringify(room)) return;
    Object.assign(canvas, { table, room: JSON.stringify(room) });
    paint(canvas, table, trace.meta, room);
    canvas.dataset.paints = Number(canvas.dataset.paints ?? 0) + 1; // a canvas leaves no other sign
  });
  if (!figure.cells.length) return;
  const { width, height } = chart.size;
  const outside = [axes.y.low / height, 1 - axes.x.high / width, 1 - axes.y.high / height, axes.x.low / width];
  layer.style.clipPath = `inset(${outside.map((share) => `${100 * share}%`).join(" ")})`;
}
