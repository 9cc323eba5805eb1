// What vendor_plotly.sh builds: plotly.js with scatter, bar and heatmap traces, and three shortcuts.
// tests/browser/test_redrawing.py checks that each draws what Plotly.react would.
const Plotly = require("plotly.js/lib/core");
const Axes = require("plotly.js/src/plots/cartesian/axes");
const Plots = require("plotly.js/src/plots/plots");
const { doAutoRangeAndConstraints, drawData } = require("plotly.js/src/plot_api/subroutines");

Plotly.register([require("plotly.js/lib/bar"), require("plotly.js/lib/heatmap")]);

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

// Gives one scatter trace other points, or one heatmap other cells, and touches nothing else. `arrays`
// are its x and y, or its rows of z, and any others with an item for each point.
Plotly.movePoints = (plot, index, arrays) => {
  Object.assign(plot.data[index], arrays);
  const trace = Object.assign(plot._fullData[index], arrays);
  if (!arrays.z) trace._length = Math.min(trace.x.length, trace.y.length);
  const points = trace._module.calc(plot, trace);
  plot.calcdata[index] = points;
  Object.assign(points[0], { trace, t: {} });
  const subplot = plot._fullLayout._plots[trace.xaxis + trace.yaxis];
  // Heatmaps that were left out would be erased.
  const drawn = arrays.z ? plot.calcdata.filter(([first]) => first.z) : [points];
  trace._module.plot(plot, subplot, drawn, subplot.plot.select(`.${trace.type}layer`), { duration: 0 });
};

// Gives the axes the ranges of `layout`, and draws their ticks. The caller then moves every trace.
Plotly.moveAxes = (plot, layout) => {
  for (const name of ["xaxis", "yaxis"]) {
    plot.layout[name].range = plot._fullLayout[name].range = layout[name].range;
    plot._fullLayout[name].setScale();
  }
  return Axes.draw(plot, ["x", "y"]);
};

window.Plotly = Plotly;
