// What vendor_plotly.sh builds: plotly.js with scatter, bar and heatmap traces, and three shortcuts.
// tests/browser/test_redrawing.py checks that each draws what Plotly.react would.
const d3 = require("@plotly/d3");
const Plotly = require("plotly.js/lib/core");
const Axes = require("plotly.js/src/plots/cartesian/axes");
const Drawing = require("plotly.js/src/components/drawing");
const linePoints = require("plotly.js/src/traces/scatter/line_points");
const Plots = require("plotly.js/src/plots/plots");
const Schema = require("plotly.js/src/plot_api/plot_schema");
const { convertToTspans } = require("plotly.js/src/lib/svg_text_utils");
const { doAutoRangeAndConstraints, drawData } = require("plotly.js/src/plot_api/subroutines");

Plotly.register([require("plotly.js/lib/bar"), require("plotly.js/lib/heatmap")]);

// Listing a trace's arrays takes a quarter of a drawing. Only templates read the list, so it waits.
const { findArrayAttributes } = Schema;
Schema.findArrayAttributes = (trace) => {
  let names;
  function get(_, key) {
    names ??= findArrayAttributes(trace);
    return names[key];
  }
  return new Proxy([], { get });
};

// The steps of Plotly.react that draw traces, shapes and annotations. It leaves out the margins,
// axes and legend, which take most of the time, so the caller must know that those are the same.
Plotly.redrawData = (plot, data, { shapes, annotations }) => {
  plot.data = data;
  Object.assign(plot.layout, { shapes, annotations });
  Plots.supplyDefaults(plot, { skipUpdateCalc: true });
  Plots.doCalcdata(plot);
  doAutoRangeAndConstraints(plot);
  return drawData(plot);
};

// Whether a trace is straight lines, markers and one-line labels that need no more than their place.
function isPlain({ fill, line, marker, error_x, error_y, texttemplate, textposition }) {
  const turns = marker?.angle || marker?.angleref === "previous";
  const hasMore = error_x?.visible || error_y?.visible || texttemplate || `${textposition}`.includes("auto");
  return fill === "none" && (!line || line.shape === "linear") && !turns && !hasMore;
}

// Moves what is drawn already, if the new points need nothing else. Styling it anew takes several
// times as long. Returns whether it could.
function slide(plot, subplot, old, points) {
  const [{ trace, node3 }, { xaxis, yaxis }] = [old[0], subplot];
  if (!isPlain(trace) || old.length !== points.length) return false;
  const { line, mode } = trace;
  const options = { ...line, xaxis, yaxis, trace, fill: "none", connectGaps: trace.connectgaps };
  const segments = line ? linePoints(points, { ...options, baseTolerance: Math.max(line.width || 1, 3) / 4 }) : [];
  const shown = points.filter(({ x, y }) => Number.isFinite(xaxis.c2p(x) + yaxis.c2p(y)));
  const [lines, markers, labels] = [".js-line", ".point", ".textpoint text"].map((kind) => node3.selectAll(kind));
  const numbers = (some) => some.map(({ i }) => i).join();
  const serve = (drawn, kind) => !mode.includes(kind) || numbers(drawn.data()) === numbers(shown);
  const isOneLine = ({ tx }) => typeof tx === "string" && tx && !tx.includes("<br");
  if (lines.size() !== segments.length || !serve(markers, "markers") || !serve(labels, "text")) return false;
  if (labels.size() && ![...labels.data(), ...shown].every(isOneLine)) return false;

  for (const [i, point] of points.entries()) Object.assign(old[i], point);
  lines.attr("d", (_, i) => `M${segments[i].join("L")}`);
  for (const drawn of [markers, labels]) Drawing.translatePoints(drawn, xaxis, yaxis);
  labels.each(function ({ tx }) {
    if (tx !== this.dataset.unformatted) convertToTspans(d3.select(this).text(tx), plot);
  });
  Drawing.hideOutsideRangePoints(node3, subplot);
  return true;
}

// Gives one scatter trace other points, or one heatmap other cells, and touches nothing else. `arrays`
// are its x and y, or its rows of z, and any others with an item for each point.
Plotly.movePoints = (plot, index, arrays) => {
  Object.assign(plot.data[index], arrays);
  const trace = Object.assign(plot._fullData[index], arrays);
  if (!arrays.z) trace._length = Math.min(trace.x.length, trace.y.length);
  const points = trace._module.calc(plot, trace);
  const subplot = plot._fullLayout._plots[trace.xaxis + trace.yaxis];
  if (slide(plot, subplot, plot.calcdata[index], points)) return;
  plot.calcdata[index] = points;
  Object.assign(points[0], { trace, t: {} });
  // Heatmaps that were left out would be erased.
  const drawn = arrays.z ? plot.calcdata.filter(([first]) => first.z) : [points];
  trace._module.plot(plot, subplot, drawn, subplot.plot.select(`.${trace.type}layer`), { duration: 0 });
};

// Gives the axes the ranges of `layout`, and draws their ticks. The caller then moves every trace.
Plotly.moveAxes = (plot, layout) => {
  const moved = ["xaxis", "yaxis"].filter((name) => `${layout[name].range}` !== `${plot.layout[name].range}`);
  for (const name of moved) {
    plot.layout[name].range = plot._fullLayout[name].range = layout[name].range;
    plot._fullLayout[name].setScale();
  }
  return Axes.draw(
    plot,
    moved.map(([letter]) => letter),
  );
};

window.Plotly = Plotly;
