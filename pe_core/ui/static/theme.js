// Streamlit gives its theme's colours to components alone; the page's styles and charts need them.

let theme;

// It also remembers a choice of theme under the path that the tab first loaded, and no other.
function shareChoice() {
  const key = (address) => `stActiveTheme-${new URL(address).pathname}-v2`;
  try {
    const choice = localStorage.getItem(key(performance.getEntriesByType("navigation")[0].name));
    for (const { href } of choice ? document.querySelectorAll(".pe-menu a") : []) localStorage.setItem(key(href), choice);
  } catch {} // a frame on another site may be refused storage
}
addEventListener("pagehide", shareChoice);

export function readTheme(element) {
  // The variables are in a class that changes with them, and computing styles costs a layout.
  const source = element.closest("[data-testid=stBidiComponentRegular]")?.parentElement.className;
  if (theme && source && source === readTheme.source) return theme;
  readTheme.source = source;
  const style = getComputedStyle(element);
  const colour = (name) => style.getPropertyValue(`--st-${name}-color`);
  if (theme?.paper === colour("background") || !colour("background")) return theme;
  for (const name of ["background", "secondary-background", "text", "link"]) {
    document.documentElement.style.setProperty(`--pe-${name}`, colour(name));
  }
  if (theme) shareChoice();
  theme = { ink: colour("text"), paper: colour("background"), font: style.fontFamily };
  return theme;
}
