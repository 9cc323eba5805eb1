// Streamlit gives its theme's colours to components alone; the page's styles and charts need them.
import { shareTheme, themeColour, themeStamp } from "./streamlit.js";

/** @type {{ink: string, paper: string, font: string} | undefined} */
let theme;
/** @type {string | undefined} */
let stamp;

const shareChoice = () => shareTheme(Array.from(document.querySelectorAll(".pe-menu a"), ({ href }) => href));
addEventListener("pagehide", shareChoice);

/** @param {Element} element */
export function readTheme(element) {
  if (theme && stamp && stamp === themeStamp(element)) return theme;
  stamp = themeStamp(element);
  const style = getComputedStyle(element);
  const paper = themeColour(style, "background");
  if (theme?.paper === paper || !paper) return theme;
  for (const name of ["background", "secondary-background", "text", "link"]) {
    document.documentElement.style.setProperty(`--pe-${name}`, themeColour(style, name));
  }
  if (theme) shareChoice();
  theme = { ink: themeColour(style, "text"), paper, font: style.fontFamily };
  return theme;
}
