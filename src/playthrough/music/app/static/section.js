// A part of the panel that follows the choices.

import { fill, h } from "../player/dom.js";

/** `content(element)` is asked anew whenever choices are answered. Without content, the section is hidden. */
export function section(session, content) {
  const element = h("section");
  element.redraw = () => {
    const children = content(element);
    element.hidden = !children;
    fill(element, children);
  };
  session.addEventListener("change", element.redraw);
  session.addEventListener("refusal", element.redraw);
  return element;
}
