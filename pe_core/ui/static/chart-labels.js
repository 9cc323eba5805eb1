// Keeps the handles' labels off the data, off each other and inside the picture.
export const GRIP = 22; // px: the height of a grip with one line of text

// Measuring text would make the browser lay the page out at every move.
export const widthOf = (text) => 6.1 * text.length + 14;

// Pushes grips apart along their margin, each as little as it can.
function spread(handles, along, sizeOf, room) {
  const grips = handles
    .map((handle) => ({ handle, at: handle[along], half: sizeOf(handle) / 2 + 1 }))
    .sort((a, b) => a.at - b.at);
  for (let pass = 0; pass < 4 * grips.length; pass++) {
    grips.forEach((grip, i) => {
      const next = grips[i + 1];
      const overlap = next ? Math.max(0, grip.at + grip.half + next.half - next.at) : 0;
      grip.at = Math.max(grip.half, Math.min(room - grip.half, grip.at - overlap / 2));
      if (next) next.at += overlap / 2;
    });
  }
  for (const { handle, at } of grips) handle.element.style.setProperty("--pe-nudge", `${at - handle[along]}px`);
}

// biome-ignore format: one line shows the order in which the sides are preferred
const SIDES = [[0, -1], [1, -1], [-1, -1], [1, 0], [-1, 0], [0, 1], [1, 1], [-1, 1]];

// Puts each dot's label on the side of it that covers least.
function chooseSides({ handles, axes, size, figure: { zoom } }) {
  const dots = handles.filter(({ kind }) => kind === "dot").sort((a, b) => a.order - b.order);
  const taken = handles.map(({ x, y }) => ({ x, y, width: GRIP * zoom, height: GRIP * zoom }));
  for (const dot of dots.filter(({ text }) => text)) {
    const [width, height] = [widthOf(dot.text) * zoom, 16 * zoom];
    const boxes = SIDES.map(([across, down], order) => {
      const reach = (across && down ? 11 : 14) * zoom;
      const box = { x: dot.x + across * (reach + width / 2), y: dot.y + down * (reach + height / 2), width, height };
      const covers = (x, y, other = { width: 4, height: 4 }) =>
        2 * Math.abs(x - box.x) < width + other.width && 2 * Math.abs(y - box.y) < height + other.height;
      const outside = [axes.x.low + width / 2 - box.x, box.x + width / 2 - size.width];
      const beyond = Math.max(0, ...outside, height / 2 - box.y, box.y + height / 2 - axes.y.high);
      const crossed = dots.flatMap(({ points }) => [...points.x.filter((x, i) => covers(x, points.y[i]))]).length;
      const hidden = taken.filter((other) => covers(other.x, other.y, other)).length;
      return { ...box, cost: 100 * beyond + 1000 * hidden + crossed + order / 10 };
    });
    const best = boxes.reduce((a, b) => (b.cost < a.cost ? b : a));
    taken.push(best);
    Object.assign(dot.element.lastChild.style, { left: `${best.x - dot.x}px`, top: `${best.y - dot.y}px` });
  }
}

export function arrangeLabels(chart) {
  const {
    handles,
    size,
    axes,
    figure: { zoom },
  } = chart;
  if (!handles.length) return;
  const those = (wanted) => handles.filter(({ kind }) => kind === wanted);
  const margin = size.width - axes.x.high;
  const lines = ({ text }) => Math.min(text.split(" ").length, Math.ceil((widthOf(text) * zoom) / margin));
  for (const { element } of those("row")) element.style.setProperty("--pe-margin", `${margin - 2}px`);
  spread(those("row"), "y", (handle) => (GRIP + 11 * (lines(handle) - 1)) * zoom, size.height);
  spread(those("column"), "x", ({ text }) => (widthOf(text) + 10) * zoom, size.width);
  chooseSides(chart);
}
