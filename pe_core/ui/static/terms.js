// A term's definition, on tap, hover or focus.

const card = Object.assign(document.createElement("div"), { className: "pe-meaning", role: "tooltip", hidden: true });
card.innerHTML = "<span></span> <a>See it</a>";
let term;
let timer;

function open(target) {
  clearTimeout(timer);
  term = target;
  card.firstChild.textContent = term.getAttribute("aria-description");
  card.lastChild.setAttribute("href", term.dataset.link);
  document.querySelector(".stApp").append(card);
  card.hidden = false;
  const { left, top, bottom } = term.getClientRects()[0];
  const { offsetWidth: width, offsetHeight: height } = card;
  card.style.left = `${Math.max(8, Math.min(left, innerWidth - width - 8))}px`;
  card.style.top = `${bottom + height + 8 < innerHeight ? bottom + 4 : top - height - 4}px`;
}

const close = () => (card.hidden = true);

for (const type of ["click", "focusin", "pointerover"]) {
  addEventListener(type, ({ target, pointerType, buttons }) => {
    if (type === "pointerover" && (pointerType !== "mouse" || buttons)) return;
    clearTimeout(timer);
    if (target.matches?.(".pe-term")) open(target);
    else if (type === "click" || !card.contains(target)) timer = setTimeout(close, type === "pointerover" ? 250 : 0);
  });
}

addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches(".pe-term")) {
    event.preventDefault();
    open(event.target);
    card.lastChild.focus();
  }
  if (card.contains(event.target) && (event.key === "Escape" || event.key === "Tab")) term.focus();
  if (event.key === "Escape") close();
});
addEventListener("scroll", () => (document.activeElement === term && !card.hidden ? open(term) : close()), true);
addEventListener("pe-leave", close);
