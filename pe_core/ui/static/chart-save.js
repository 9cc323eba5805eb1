// Saves a chart as a file. A slide needs the title, the colour key, the handles' marks and a
// background inside the picture.
import { edges, paint } from "./chart-cells.js";
import { fit } from "./chart-figure.js";
import { currentFigure } from "./chart-player.js";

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

export function save(chart, format) {
  const whole = structuredClone(currentFigure(chart));
  const { handles = [], key, drawn_at } = chart.figure.meta;
  for (const kind of ["shapes", "annotations"]) {
    whole.layout[kind] = [...(whole.layout[kind] ?? []), ...handles.flatMap(({ marks }) => marks[kind])];
  }
  const inner = { width: SIZE.width - MARGIN.l - MARGIN.r, height: SIZE.height - MARGIN.t - MARGIN.b };
  const { data, layout } = fit(whole, chart, inner);
  const title = Object.assign(document.createElement("p"), { textContent: chart.find("b").textContent });
  layout.title = { text: title.innerHTML, x: 0.02, y: 0.97 };
  if (!drawn_at) layout.font.size = 17;
  Object.assign(layout, SIZE, { margin: MARGIN, paper_bgcolor: chart.theme.paper });
  layout.images = [...(layout.images ?? []), ...chart.figure.cells.map(crisp)];
  if (key) {
    layout.coloraxis.showscale = true;
    data.push(key);
  }
  chart.Plotly.downloadImage({ data, layout }, { format, filename: "positional-encoding", ...SIZE, scale: format === "png" ? 2 : 1 });
}
