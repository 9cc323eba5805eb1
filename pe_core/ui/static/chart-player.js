// Plays a figure's frames: see figures/frames.py. They came with it, so the server is not asked.
import { isLocked } from "./chart-figure.js";
import { dragging } from "./server.js";

const players = new Set();
const lessMotion = matchMedia("(prefers-reduced-motion: reduce)");
const count = (chart) => chart.spec.figure.frames?.length ?? 0;
const options = (chart) => ({ seconds: 0.08, start: 0, loop: true, ...chart.spec.figure.layout?.meta?.play });
// Charts with as many frames as each other are views of one run, and play as one.
const together = (chart) => [...players].filter((other) => count(other) === count(chart));

export function currentFigure({ spec: { figure }, moment }) {
  const frame = figure.frames?.[moment];
  if (!frame) return figure;
  const data = [...figure.data];
  frame.data?.forEach((change, i) => {
    const trace = frame.traces?.[i] ?? i;
    data[trace] = { ...data[trace], ...change };
  });
  return { data, layout: { ...figure.layout, ...frame.layout } };
}

function showMoment(chart, moment) {
  chart.moment = moment;
  const scrubber = chart.find(".pe-player input");
  scrubber.value = moment;
  scrubber.setAttribute(
    "aria-valuetext",
    currentFigure(chart).layout?.title?.text || `${moment + 1} of ${count(chart)}`,
  );
}

function seek(chart, moment) {
  for (const one of together(chart)) {
    showMoment(one, moment);
    one.redraw();
  }
}

function setTimer(charts, timer) {
  for (const chart of charts) {
    clearInterval(chart.timer);
    chart.timer = timer;
    chart.waitsToPlay = false;
    chart.find(".pe-play").textContent = timer ? "Pause" : "Play";
  }
}

const pause = (chart) =>
  setTimer([...players].filter((other) => other === chart || (chart.timer && other.timer === chart.timer)));

function play(chart) {
  const { seconds, loop } = options(chart);
  const last = count(chart) - 1;
  // With less motion it takes as long, in a step a second.
  const stride = lessMotion.matches ? Math.max(1, Math.min(Math.round(1 / seconds), Math.ceil(last / 4))) : 1;
  if (chart.moment === last) seek(chart, 0);
  function step() {
    seek(chart, chart.moment === last ? 0 : Math.min(last, chart.moment + stride));
    if (chart.moment === last && !loop) pause(chart);
  }
  setTimer(together(chart), setInterval(step, 1000 * (lessMotion.matches ? Math.max(1, seconds) : seconds)));
}

export function enablePlayer(chart) {
  const player = chart.find(".pe-player");
  chart.find(".pe-play").onclick = () => isLocked(player) || (chart.timer ? pause(chart) : play(chart));
  player.oninput = ({ target }) => {
    pause(chart);
    seek(chart, Number(target.value));
  };
  chart.inView = new IntersectionObserver(
    (entries) => entries.at(-1).isIntersecting && chart.waitsToPlay && play(chart),
    { threshold: 0.5 },
  );
}

// A new figure starts from its own first moment.
export function load(chart) {
  unload(chart);
  chart.find(".pe-player").hidden = count(chart) < 2;
  if (count(chart) < 2) return;
  // Of the charts that play as one, the first has the buttons.
  const follows = (other) => other.holder.compareDocumentPosition(chart.holder) & Node.DOCUMENT_POSITION_FOLLOWING;
  chart.find(".pe-player").hidden = together(chart).some((other) => other.holder.isConnected && follows(other));
  players.add(chart);
  chart.find(".pe-player input").max = count(chart) - 1;
  const { start, autoplay } = options(chart);
  showMoment(chart, start);
  chart.waitsToPlay = autoplay && !lessMotion.matches && !dragging();
  if (chart.waitsToPlay) chart.inView.observe(chart.holder);
}

export function unload(chart) {
  pause(chart);
  players.delete(chart);
  chart.inView.disconnect();
  chart.moment = undefined;
}
