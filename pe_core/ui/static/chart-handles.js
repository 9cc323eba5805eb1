// Parts of a picture that can be dragged: see figures/handles.py. They lie over the plot, so they
// move at once, and the picture follows when the server has answered.
import { isLocked, numbers, pointOf, position } from "./chart-figure.js";
import { arrangeLabels, GRIP, widthOf } from "./chart-labels.js";
import { commit, hold, whenShown } from "./server.js";

const MARKUP = `<i class="pe-rule"></i><span class="pe-grip" role="slider" tabindex="0"></span><span class="pe-dot-label" aria-hidden="true"></span>`;
const kindOf = ({ track, word }) => (!track.x ? "row" : !track.y ? "column" : word ? "word" : "dot");

// The grips of rows and columns stand in the margins, where they hide no data.
export function roomForGrips({ layout, handles, zoom }) {
  const widen = (side, room) =>
    (layout.margin = { ...layout.margin, [side]: Math.max(layout.margin?.[side] ?? 0, room * zoom) });
  for (const handle of handles) {
    if (kindOf(handle) === "row")
      widen("r", handle.label ? Math.max(64, ...handle.label.split(" ").map(widthOf)) : GRIP + 6);
    if (kindOf(handle) !== "column") continue;
    widen("t", GRIP + 4);
    if (layout.legend?.y === 1) layout.legend.y += ((GRIP + 2) * zoom) / (layout.height - 100);
  }
}

// A handle in the hand has to stay the same element, though its place in the list may change.
function distance(old, fresh) {
  if (old.name !== fresh.name || old.word !== fresh.word || old.kind !== fresh.kind) return Infinity;
  const apart = old.word ? Math.abs(old.stop - fresh.index) : 0;
  return (
    (old.stops === fresh.stops ? 0 : 1e9) +
    (old.color === fresh.color ? 0 : 1e6) +
    1e3 * apart +
    Math.abs(old.order - fresh.order)
  );
}

function heldPoint(handle) {
  const { values, stop, held, points } = handle ?? {};
  if (held === undefined || values[stop] !== held) return undefined;
  return Object.fromEntries(Object.entries(points).map(([name, pixels]) => [name, pixels[stop]]));
}

export function placeHandles(chart) {
  const layer = chart.find(".pe-handles");
  const fresh = (chart.axes ? chart.figure.handles : []).map((handle, order) => {
    const points = Object.entries(handle.track).map(([name, values]) => [
      name,
      Array.from(numbers(values), chart.axes[name].pixel),
    ]);
    return {
      ...handle,
      order,
      kind: kindOf(handle),
      stops: handle.word && String(handle.values),
      points: Object.fromEntries(points),
    };
  });
  const inUse = ({ element, held }) => held !== undefined || element.contains(document.activeElement);
  const kept = [];
  const dragged = chart.handles.find(({ offset }) => offset);
  const was = heldPoint(dragged);
  for (const handle of chart.handles.sort((a, b) => inUse(b) - inUse(a))) {
    const [match] = fresh
      .filter((one) => distance(handle, one) < Infinity)
      .sort((a, b) => distance(handle, a) - distance(handle, b));
    if (match) kept.push(Object.assign(handle, ...fresh.splice(fresh.indexOf(match), 1)));
    else handle.element.remove();
  }
  for (const handle of fresh) {
    handle.element = Object.assign(document.createElement("div"), {
      className: `pe-handle pe-handle-${handle.kind}`,
      innerHTML: MARKUP,
    });
    handle.grip = handle.element.querySelector(".pe-grip");
    layer.append(handle.element);
  }
  chart.handles = [...kept, ...fresh];
  for (const handle of chart.handles) {
    if (handle.held === undefined || !handle.values.includes(handle.held)) handle.stop = handle.index;
    else if (handle.values[handle.stop] !== handle.held) handle.stop = handle.values.indexOf(handle.held);
    describe(handle);
  }
  // If the axes move under the pointer, the drag goes on from its value and does not run away.
  const now = heldPoint(dragged);
  for (const name in now && was) dragged.offset[name] += now[name] - was[name];
  arrange(chart);
}

function describe({ element, grip, name, values, label, word, color, dashed, inked, follow }) {
  const ends = typeof values[0] === "string" ? [0, values.length - 1] : [Math.min(...values), Math.max(...values)];
  Object.assign(element.dataset, { name, follow });
  element.style.setProperty("--pe-colour", color);
  element.classList.toggle("pe-dashed", dashed);
  element.classList.toggle("pe-inked", inked);
  grip.setAttribute("aria-label", word ? label || `Move “${word}”` : `${name.replaceAll("_", " ")}, in the picture`);
  grip.setAttribute("aria-orientation", follow === "y" ? "vertical" : "horizontal");
  grip.setAttribute("aria-valuemin", ends[0]);
  grip.setAttribute("aria-valuemax", ends[1]);
}

// Which way the track leaves the picture, for a value that lies past its end.
function arrow({ points, index, follow }) {
  const along = follow === "y" ? "y" : "x";
  const grows = points[along][index] > points[along][index ? index - 1 : 1];
  return { x: "←→", y: "↑↓" }[along][Number(grows)];
}

function labelAt({ label, counter, values, track, stop }) {
  if (!counter) return label;
  const [before, source, after] = counter;
  const number = (source === "values" ? values : numbers(track[source]))[stop];
  return before + number.toLocaleString("en") + after;
}

function arrange(chart) {
  const { x, y } = chart.axes ?? {};
  for (const handle of chart.handles) {
    const { element, grip, points, stop, kind, rest, values } = handle;
    const resting = handle.held === undefined || !values.includes(handle.held);
    const [value, beyond] = resting ? [handle.at, handle.beyond] : [handle.held, false];
    const pixel = (name) => (resting ? chart.axes[name].pixel(rest[name]) : points[name][stop]);
    handle.x = kind === "row" ? x.high : pixel("x");
    handle.y = kind === "column" ? y.low : pixel("y");
    // A dot whose value is out of view waits at the edge, where it cannot be read as a point of the curve.
    if (beyond && kind === "dot" && handle.follow === "x") handle.y = y.low;
    const label = resting ? handle.label : labelAt(handle);
    handle.text = handle.word || (beyond ? `${label} ${arrow(handle)}` : label);
    const length =
      kind === "row" ? { left: x.low, width: x.high - x.low } : kind === "column" ? { height: y.high - y.low } : {};
    position(element, chart, { left: handle.x, top: handle.y, ...length });
    element.classList.toggle("pe-beyond", beyond);
    const holder = kind === "dot" ? element.lastChild : grip;
    if (holder.textContent !== handle.text) holder.textContent = handle.text;
    grip.setAttribute("aria-valuenow", typeof value === "string" ? stop : value);
    grip.setAttribute("aria-valuetext", (!beyond && handle.spoken?.[stop]) || value);
  }
  arrangeLabels(chart);
}

// The stop nearest to a point. A path is walked from where the handle is, so it keeps to its turn.
function nearest({ points, follow, stop, values }, to) {
  const axes = follow in points ? [follow] : Object.keys(points);
  const gap = (i) => axes.reduce((sum, name) => sum + (points[name][i] - to[name]) ** 2, 0);
  if (follow !== "path") return values.reduce((best, _, i) => (gap(i) < gap(best) ? i : best), 0);
  const [back, ahead] = [-1, 1].map((step) => {
    let i = Math.round(stop);
    while (gap(i + step) <= gap(i)) i += step;
    return i;
  });
  return gap(ahead) < gap(back) ? ahead : back;
}

function stopAfterKey({ points, follow, stop, values }, { key, shiftKey }) {
  const last = values.length - 1;
  // An arrow along the track moves the handle that way on the screen.
  const onScreen = (name) => Math.sign(points[name][last] - points[name][0]);
  const [right, up] = [follow === "x" ? onScreen("x") : 1, follow === "y" ? -onScreen("y") : 1];
  const step = { ArrowRight: right, ArrowLeft: -right, ArrowUp: up, ArrowDown: -up, Home: -Infinity, End: Infinity }[
    key
  ];
  if (step === undefined) return undefined;
  const from = step > 0 ? Math.floor(stop) : Math.ceil(stop);
  return Math.max(0, Math.min(last, from + step * (shiftKey ? 10 : 1)));
}

export function enableHandles(chart) {
  chart.handles = [];
  const layer = chart.find(".pe-handles");
  let drag = null; // { handle, pointerId, moved }

  function move(handle, stop, tell) {
    Object.assign(handle, { stop, held: handle.values[stop] });
    arrange(chart);
    tell({ [handle.name]: handle.held });
  }

  function settle(handle) {
    whenShown(() => {
      if (drag?.handle === handle) return;
      handle.held = undefined;
      chart.redraw();
    });
  }

  layer.addEventListener("pointerdown", (event) => {
    if (drag || event.button || isLocked(layer)) return;
    event.preventDefault();
    // A finger's worth of room round each grip may overlap the next, so the nearest one wins.
    const gap = ({ grip }) => {
      const { x, y, width, height } = grip.getBoundingClientRect();
      return Math.hypot(
        Math.max(x - event.clientX, event.clientX - x - width, 0),
        Math.max(y - event.clientY, event.clientY - y - height, 0),
      );
    };
    const touched = chart.handles.find(({ element }) => element.contains(event.target));
    const handle = event.target.matches(".pe-rule")
      ? touched
      : chart.handles.reduce((a, b) => (gap(b) < gap(a) ? b : a), touched);
    const { x, y } = pointOf(chart, event);
    drag = { handle, pointerId: event.pointerId };
    handle.offset = { x: handle.x - x, y: handle.y - y };
    layer.setPointerCapture(event.pointerId);
    handle.element.classList.add("pe-held");
    handle.grip.focus({ preventScroll: true, focusVisible: false });
  });

  layer.addEventListener("pointermove", (event) => {
    if (event.pointerId !== drag?.pointerId) return;
    const { handle } = drag;
    const { x, y } = pointOf(chart, event);
    const stop = nearest(handle, { x: x + handle.offset.x, y: y + handle.offset.y });
    if (stop === handle.stop) return;
    drag.moved = true;
    move(handle, stop, hold);
  });

  function release() {
    if (!drag) return;
    const { handle, moved } = drag;
    drag = handle.offset = null;
    handle.element.classList.remove("pe-held");
    if (moved) commit({ [handle.name]: handle.held });
    settle(handle);
  }
  for (const type of ["pointerup", "pointercancel"]) {
    layer.addEventListener(type, ({ pointerId }) => pointerId === drag?.pointerId && release());
  }
  chart.release = release; // for a chart that leaves the page in the middle of a drag

  layer.addEventListener("keydown", (event) => {
    const handle = chart.handles.find(({ grip }) => grip === event.target);
    const stop = stopAfterKey(handle, event);
    if (stop === undefined || event.altKey || isLocked(layer)) return;
    event.preventDefault();
    move(handle, stop, commit);
    settle(handle);
  });
}
