// What vendor_plotly.sh builds: plotly.js with scatter, bar and heatmap traces, and one shortcut.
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

window.Plotly = Plotly;
