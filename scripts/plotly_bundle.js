// What vendor_plotly.sh builds: plotly.js with scatter, bar and heatmap traces, and two shortcuts.
// tests/browser/test_redrawing.py checks that each draws what Plotly.react would.
const Plotly = require("plotly.js/lib/core");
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

// Gives one scatter trace other points, and touches nothing else. `arrays` are its x and y, and any
// others with an item for each point.
Plotly.movePoints = (plot, index, arrays) => {
  Object.assign(plot.data[index], arrays);
  const trace = Object.assign(plot._fullData[index], arrays);
  trace._length = Math.min(trace.x.length, trace.y.length);
  const points = trace._module.calc(plot, trace);
  plot.calcdata[index] = points;
  Object.assign(points[0], { trace, t: {} });
  const subplot = plot._fullLayout._plots[trace.xaxis + trace.yaxis];
  trace._module.plot(plot, subplot, [points], subplot.plot.select(".scatterlayer"), { duration: 0 });
};

window.Plotly = Plotly;
