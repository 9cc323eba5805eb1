// Touching a symbol of a formula lights its part of the picture, and the other way round.
// A symbol is \htmlData{symbol=NAME}{...}, and its part is the traces whose uid starts "-NAME-".

const REACH = 12; // pixels around a symbol or a part that count as touching it, so that an i is easy to hit

/** @param {Element} symbol */
const partsOf = (symbol) => [
  symbol,
  ...document.querySelectorAll(`[class*="trace-${symbol.getAttribute("data-symbol")}-"]`),
];

/** @param {Element} element @param {PointerEvent} pointer */
function distance(element, { clientX: x, clientY: y }) {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  return Math.max(left - x, x - right, top - y, y - bottom, 0);
}

/** @param {PointerEvent} event */
function light(event) {
  const groups = [...document.querySelectorAll("[data-symbol]")].map(partsOf);
  const distances = groups.map((group) => Math.min(...group.map((element) => distance(element, event))));
  const lit = groups[distances.indexOf(Math.min(REACH, ...distances))] ?? [];
  for (const element of groups.flat()) element.classList.toggle("pe-lit", lit.includes(element));
  document.documentElement.classList.toggle("pe-lighting", lit.length > 0);
}

addEventListener("pointermove", light);
addEventListener("pointerdown", light);
