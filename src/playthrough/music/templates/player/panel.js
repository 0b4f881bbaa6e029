// Tabs beside the score. On a narrow screen they lie along its foot, and each opens a drawer.

import { h } from "./dom.js";
import { icon } from "./icons.js";

const BESIDE = matchMedia("(min-width: 1000px)");

export class Panel {
  element = h("aside.panel", { hidden: true });
  tabs = h("nav.tabs", { "aria-label": "Panels" });
  #pages = new Map();
  #open = null;

  constructor() {
    BESIDE.addEventListener("change", () => this.reset());
  }

  /** Add a tab, and give the button that opens it. */
  add(name, drawing, ...sections) {
    const onclick = () => this.show(this.#open === name && !BESIDE.matches ? null : name);
    const button = h("button", { onclick }, icon(drawing), name);
    const page = h(".panel-page", { role: "region", "aria-label": name }, sections);
    this.#pages.set(name, { button, page });
    this.tabs.append(button);
    this.element.append(page);
    return button;
  }

  show(name) {
    if (name !== this.#open) this.element.scrollTop = 0;
    this.#open = name;
    this.element.hidden = name === null;
    for (const [each, { button, page }] of this.#pages) {
      page.hidden = each !== name;
      button.setAttribute("aria-expanded", each === name);
    }
  }

  reset() {
    this.show(BESIDE.matches ? "Route" : null);
  }

  /** Close it if it covers the score. */
  makeWay() {
    if (!BESIDE.matches) this.show(null);
  }
}
