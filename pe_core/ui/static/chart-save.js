// Saves a chart as a file. A slide needs the title, the colour key, the handles' marks and a
// background inside the picture.
import { chartIn } from "./chart.js";
import { edges, paint } from "./chart-cells.js";
import { fit } from "./chart-figure.js";
import { currentFigure } from "./chart-player.js";
import { loadPlotly, plotlyFor } from "./plotly.js";

const SIZE = { width: 1200, height: 675 };
const MARGIN = { l: 90, r: 40, t: 84, b: 70 };

// Each cell is repeated until the picture has a pixel for each of the file's, so none is smeared.
function crisp(trace) {
  const { table } = trace;
  const [cells, large] = [document.createElement("canvas"), document.createElement("canvas")];
  paint(cells, table, trace.meta, table);
  for (const side in SIZE) large[side] = cells[side] * Math.ceil((2 * SIZE[side]) / cells[side]);
  const pen = Object.assign(large.getContext("2d"), { imageSmoothingEnabled: false });
  pen.drawImage(cells, 0, 0, large.width, large.height);
  const { x, y } = edges(trace);
  const place = { xref: "x", yref: "y", x: x[0], y: y[0], sizex: x[1] - x[0], sizey: y[1] - y[0] };
  return { source: large.toDataURL(), ...place, sizing: "stretch", layer: "below" };
}

// Beside the picture, a long legend cannot run into the title.
const LEGEND = { orientation: "v", x: 1.02, xanchor: "left", y: 1, yanchor: "top" };

async function save(chart, format) {
  await loadPlotly(chart.figure.data); // on a slow network, Share can be opened before it arrives
  const whole = structuredClone(currentFigure(chart));
  const { handles = [], key, drawn_at } = chart.figure.meta;
  // A handle's line or dot marks the value in use, and its word is data. Its label is a control.
  for (const { marks, word } of handles) {
    whole.layout.shapes = [...(whole.layout.shapes ?? []), ...marks.shapes];
    if (word) whole.layout.annotations = [...(whole.layout.annotations ?? []), ...marks.annotations];
  }
  const inner = { width: SIZE.width - MARGIN.l - MARGIN.r, height: SIZE.height - MARGIN.t - MARGIN.b };
  const { data, layout } = fit(whole, chart, inner);
  const title = Object.assign(document.createElement("p"), { textContent: chart.find("b").textContent });
  layout.title = { text: title.innerHTML, x: 0.02, y: 0.97, yanchor: "top", font: { size: 24 } };
  // The file cannot use the page's font. Text that was measured in that one would be clipped.
  layout.font.family = "Arial, Helvetica, sans-serif";
  if (!drawn_at) layout.font.size = 17;
  Object.assign(layout, SIZE, { margin: MARGIN, paper_bgcolor: chart.theme.paper });
  layout.images = [...(layout.images ?? []), ...chart.figure.cells.map(crisp)];
  if (key) {
    layout.coloraxis.showscale = true;
    data.push(key);
  } else {
    layout.legend = { ...layout.legend, ...LEGEND };
  }
  const holders = [...document.querySelectorAll(".pe-chart-holder")];
  const filename = chart.spec.name + (holders.length > 1 ? `-${holders.indexOf(chart.holder) + 1}` : "");
  plotlyFor(chart.figure.data).downloadImage(
    { data, layout },
    { format, filename, ...SIZE, scale: format === "png" ? 2 : 1 },
  );
}

// The buttons are in Share: see markup/sharing.py.
addEventListener("click", ({ target }) => {
  const button = /** @type {Element} */ (target).closest("[data-action=save]");
  if (button instanceof HTMLButtonElement) save(chartIn(document.getElementById(button.dataset.chart)), button.value);
});
