// A figure from Python, made ready for one theme and one size of screen.
export const LEAST_TEXT = 11; // px
const [INK, PAPER] = ["#010203", "#fefdfc"]; // as in figures/style.py
const TYPES = {
  f4: Float32Array,
  f8: Float64Array,
  i1: Int8Array,
  i2: Int16Array,
  i4: Int32Array,
  u1: Uint8Array,
  u2: Uint16Array,
  u4: Uint32Array,
};

function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

// Arrays come in plotly.js's binary form. One with rows comes out flat.
export const numbers = (array) => (array?.bdata ? new TYPES[array.dtype](bytesOf(array.bdata).buffer) : array);

// A copy, since Plotly writes into what it is given, with the theme's colours and sizes scaled.
function adapt(part, look, key = "", parent = "") {
  if (Array.isArray(part)) return part.map((item) => adapt(item, look, key, parent));
  if (part && typeof part === "object") {
    if (key === "meta") return part;
    return Object.fromEntries(Object.entries(part).map(([name, item]) => [name, adapt(item, look, name, key)]));
  }
  if (key.includes("color")) return part === INK ? look.ink : part === PAPER ? look.paper : part;
  if (typeof part !== "number") return part;
  if (key === "size" && parent.endsWith("font")) return Math.max(LEAST_TEXT, part * look.text);
  if (key === "size" && parent === "marker") return part * look.markers;
  if (key === "width" && parent === "line") return part * look.lines;
  return parent === "margin" ? part * look.margins : part;
}

// Returns Plotly's data and layout, and apart from them what the chart draws itself.
export function fit(figure, { spec, theme }, size) {
  const { data = [], layout = {} } = figure;
  const { meta: given, title, template, ...rest } = layout; // the title is in the head, where it can wrap
  const meta = given?.constructor === Object ? given : {};
  let [zoom, look] = [1, { text: 1, markers: 1, lines: 1, margins: 1 }];
  if (meta.drawn_at) {
    zoom = Math.min(size.width / meta.drawn_at[0], size.height / meta.drawn_at[1]);
    look = { text: zoom, markers: zoom, lines: zoom, margins: zoom };
  } else if (spec.projector) {
    // Large type and thick lines for the back of the room.
    [zoom, look] = [1.35, { text: 1, markers: 1.4, lines: 1.8, margins: 1.35 }];
    rest.font = { ...rest.font, size: 18 };
  }
  look = { ...look, ...theme };
  const clear = "rgba(0,0,0,0)";
  const font = { family: theme.font, color: INK, size: 13, ...rest.font };
  const isCells = (trace) => trace.type === "image" && trace.meta?.shades;
  // Left to itself, Plotly shrinks a cell's digits until they fit, however small that is.
  const sized = (trace) =>
    trace.type === "heatmap" ? { ...trace, textfont: { size: font.size, ...trace.textfont } } : trace;
  const traces = data.filter((trace) => !isCells(trace)).map(sized);
  return {
    data: adapt(traces.length ? traces : [{ x: [], y: [] }], look),
    layout: { ...adapt({ paper_bgcolor: clear, plot_bgcolor: clear, ...rest, font }, look), ...size },
    cells: data.filter(isCells),
    handles: (meta.handles ?? []).map((handle) => ({
      ...handle,
      color: adapt(handle.color, look, "color"),
      inked: handle.color === INK,
    })),
    meta: { ...meta, columns: meta.columns && { ...meta.columns, order: numbers(meta.columns.order) } },
    zoom,
  };
}

// An axis: `range`, in logs if it is logarithmic, runs from pixel `from` to pixel `to` of the stage.
export function scale({ range, type }, from, to) {
  const [ahead, back] = type === "log" ? [Math.log10, (power) => 10 ** power] : [Number, Number];
  const perUnit = (to - from) / (range[1] - range[0]);
  return {
    low: Math.min(from, to),
    high: Math.max(from, to),
    pixel: (value) => from + (ahead(value) - range[0]) * perUnit,
    value: (pixel) => back(range[0] + (pixel - from) / perUnit),
  };
}

// In percentages of the stage, which paper scales with no chance to redraw.
export function position(element, { size }, box) {
  for (const [side, pixels] of Object.entries(box)) {
    element.style[side] = `${(100 * pixels) / (side === "left" || side === "width" ? size.width : size.height)}%`;
  }
}

export function pointOf({ stage }, { clientX, clientY }) {
  const { left, top } = stage.getBoundingClientRect();
  return { x: clientX - left, y: clientY - top };
}

export const isLocked = (element) => Boolean(element.closest("[inert], .pe-slot:has(> .pe-locked)"));
