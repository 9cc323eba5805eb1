// What a reader can do to a chart: pick a cell, play it, save it, print it.
import { commit } from "./settings.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export function enablePicking(chart) {
  const { plot } = chart;
  function pick(point) {
    const { xaxis, yaxis } = plot._fullLayout;
    const inside = (axis, value) => (value - axis.range[0]) * (value - axis.range[1]) < 0;
    if (!inside(xaxis, point[0]) || !inside(yaxis, point[1])) return;
    const { picks } = chart.spec;
    Object.keys(picks).forEach((name, i) => (picks[name] = point[i])); // quick presses add up
    commit(picks);
  }
  plot.addEventListener("click", (event) => {
    if (!chart.spec.picks) return;
    const { xaxis, yaxis } = plot._fullLayout;
    const { left, top } = plot.getBoundingClientRect();
    const at = (axis, pixel) => Math.round(axis.p2d(pixel - axis._offset));
    pick([at(xaxis, event.clientX - left), at(yaxis, event.clientY - top)]);
  });
  plot.addEventListener("keydown", (event) => {
    if (!chart.spec.picks || !ARROWS[event.key]) return;
    event.preventDefault();
    const stride = event.shiftKey ? 10 : 1;
    pick(Object.values(chart.spec.picks).map((at, i) => at + ARROWS[event.key][i] * stride));
  });
}

// The frames came with the figure, so playing asks nothing of the server.
export function play(chart) {
  if (chart.stop) return chart.stop();
  const { spec, find, plot } = chart;
  const { frames } = spec.figure;
  const [stride, pause] = matchMedia("(prefers-reduced-motion: reduce)").matches ? [4, 1000] : [1, 80];
  const timer = setInterval(() => {
    spec.moment = ((spec.moment ?? 0) + stride) % frames.length;
    const { name, traces, data } = frames[spec.moment];
    Plotly.restyle(plot, { x: data.map((d) => d.x), y: data.map((d) => d.y) }, traces);
    find("b").textContent = name;
  }, pause);
  find(".pe-play").textContent = "Pause";
  chart.stop = () => {
    clearInterval(timer);
    find(".pe-play").textContent = "Play";
    chart.stop = null;
  };
}

// A slide needs the title, the colour key and a background inside the picture.
export function save({ spec, paper, find }, format) {
  const { data, layout } = structuredClone(spec.figure);
  const title = document.createElement("p");
  title.textContent = find("b").textContent;
  layout.title = { text: title.innerHTML, x: 0.02, y: 0.97 };
  layout.font.size = 17;
  layout.margin = { l: 90, r: 40, t: 84, b: 70 };
  layout.paper_bgcolor = paper;
  if (layout.coloraxis) {
    layout.coloraxis.showscale = true;
    const marker = { color: [0], coloraxis: "coloraxis" };
    data.push({ type: "scatter", x: [null], y: [null], marker, showlegend: false });
  }
  const size = { width: 1200, height: 675, scale: format === "png" ? 2 : 1 };
  Plotly.downloadImage({ data, layout }, { format, filename: "positional-encoding", ...size });
}

// Paper is laid out with no chance to redraw, so each picture scales to the room that it gets.
const drawings = () => document.querySelectorAll(".pe-plot .main-svg");
addEventListener("beforeprint", () => {
  for (const svg of drawings()) {
    svg.setAttribute("viewBox", `0 0 ${svg.getAttribute("width")} ${svg.getAttribute("height")}`);
  }
});
addEventListener("afterprint", () => drawings().forEach((svg) => svg.removeAttribute("viewBox")));
