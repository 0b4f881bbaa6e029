// Systems one under another, with the sounding bar lit.

import { fill, h } from "./dom.js";

export class Sheet {
  element = h(".sheet");
  light = h(".light");
  #views = [];
  #viewOf = new Map();

  /** `onBar(bar, event)` and `onLeg(index)` hear clicks. */
  constructor({ onBar, onLeg }) {
    this.element.addEventListener("click", (event) => {
      const view = this.#views.find((each) => each.music.contains(event.target));
      const bar = view?.barAt(event.clientX);
      const lane = event.target.closest(".lane");
      if (bar !== undefined) onBar(bar, event);
      else if (lane) onLeg(Number(lane.dataset.leg));
    });
  }

  setSystems(views) {
    this.#views = views;
    this.#viewOf = new Map(views.flatMap((view) => view.cells.map((cell) => [cell.bar, view])));
    const pageBreak = (view, index) =>
      index > 0 && view.page !== views[index - 1].page && h(".page-break", {}, `Page ${view.page}`);
    fill(
      this.element,
      views.map((view, index) => [pageBreak(view, index), view.element]),
    );
  }

  annotate(route, options) {
    const width = this.element.clientWidth;
    for (const view of this.#views) view.annotate(route, width, options);
  }

  shade(bars) {
    for (const view of this.#views) view.shade(bars);
  }

  /** The view that holds a bar, if any does. */
  viewOf(bar) {
    return this.#viewOf.get(bar);
  }

  lightUp({ bar, leg }) {
    const view = this.viewOf(bar);
    if (view) view.cover(bar, this.light);
    else this.light.remove();
    for (const lane of this.element.querySelectorAll(".lane.now")) lane.classList.remove("now");
    for (const lane of this.element.querySelectorAll(`.lane[data-leg="${leg}"]`)) lane.classList.add("now");
  }
}
