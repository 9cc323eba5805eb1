// Touching a symbol of a formula lights its part of the picture, and the other way round.
// A symbol is \htmlData{symbol=NAME}{...}, and its part is the traces whose uid starts "-NAME-".

const REACH = 6; // pixels around a part that count as touching it

const partsOf = (symbol) => [symbol, ...document.querySelectorAll(`[class*="trace-${symbol.dataset.symbol}-"]`)];

function touches(element, { clientX: x, clientY: y }) {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  const reach = element.dataset.symbol ? 2 : REACH;
  return x > left - reach && x < right + reach && y > top - reach && y < bottom + reach;
}

function light(event) {
  const groups = [...document.querySelectorAll("[data-symbol]")].map(partsOf);
  const lit = groups.find((group) => group.some((element) => touches(element, event))) ?? [];
  for (const element of groups.flat()) element.classList.toggle("pe-lit", lit.includes(element));
  document.documentElement.classList.toggle("pe-lighting", lit.length > 0);
}

addEventListener("pointermove", light);
addEventListener("pointerdown", light);
