// One system on the screen: its music, with tags above and the route below.

import { across, fill, h, setStyle } from "./dom.js";
import { lanes } from "./lanes.js";
import { tags } from "./tags.js";

export class SystemView {
  #tags = h(".tags");
  #marks = h(".marks", { "aria-hidden": "true" });
  #shades = h(".marks");
  #lanes = h(".lanes", { "aria-hidden": "true" });

  /** Each cell is a bar with its `left`, `right`, `top` and `height`, in hundredths of the picture. */
  constructor(picture, cells, { share = 1, page = null } = {}) {
    this.cells = cells;
    this.share = share;
    this.page = page;
    this.music = h(".music", {}, picture, this.#marks, this.#shades);
    this.element = h(".system", { style: { width: `${100 * share}%` } }, this.#tags, this.music, this.#lanes);
  }

  /** Draw the route. `width` is that of the sheet, in pixels. */
  annotate(route, width, options) {
    const pixel = 100 / (width * this.share);
    fill(this.#tags, tags(route, this.cells, pixel, options));
    fill(this.#lanes, lanes(route, this.cells, pixel, options.shows !== "map"));
    const troubled = new Map(route.problems.map((problem) => [problem.bar, problem.severity]));
    const marks = this.cells.map((cell) => {
      const severity = troubled.get(route.bars[cell.bar].position);
      return [
        h(this.page ? ".bar.found" : ".bar", { style: boxOf(cell) }, this.page && h("span", {}, route.label(cell.bar))),
        !route.isPlayed(cell.bar) && h(".unplayed", { style: boxOf(cell) }),
        severity && h(`.troubled.${severity}`, { style: boxOf(cell) }),
      ];
    });
    fill(this.#marks, marks);
  }

  /** Mark the bars of a loop. */
  shade(bars) {
    fill(
      this.#shades,
      this.cells.map((cell) => bars.has(cell.bar) && h(".looped", { style: boxOf(cell) })),
    );
  }

  /** Put an element over a bar. */
  cover(bar, element) {
    setStyle(element, boxOf(this.cells.find((cell) => cell.bar === bar)));
    if (element.parentNode !== this.music) this.music.append(element);
  }

  barAt(clientX) {
    const { left, width } = this.music.getBoundingClientRect();
    const x = (100 * (clientX - left)) / width;
    return this.cells.find((cell) => cell.left <= x && x < cell.right)?.bar;
  }
}

function boxOf({ left, right, top, height }) {
  return { ...across(left, right), top: `${top}%`, height: `${height}%` };
}
