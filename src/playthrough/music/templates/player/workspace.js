// The whole player, as the app and the rehearsal page share it.

import { BarTools } from "./bar-tools.js";
import { Desk } from "./desk.js";
import { clamp, h } from "./dom.js";
import { iconButton } from "./icons.js";
import { listenToKeys } from "./keys.js";
import { mixer } from "./mixer.js";
import { Panel } from "./panel.js";
import { Player } from "./player.js";
import { legList, problemList } from "./route-lists.js";
import { transport } from "./transport.js";

const ZOOM = { least: 0.5, most: 2, step: 1.2 };

export class Workspace {
  player = new Player();
  panel = new Panel();
  #onResize;

  /**
   * `onResize()` may give the desk an engraving of another width. `onSign(sign, button)` makes repeats and jumps
   * buttons, and `barExtras` adds to the menu of a bar.
   */
  constructor({ onResize, onSign, barExtras }) {
    const { player, panel } = this;
    this.#onResize = onResize;
    const onBar = (bar, event) => this.barTools.click(bar, event);
    this.desk = new Desk(player, { onBar, onSign, onProblem: (problem) => this.#showProblem(problem) });
    this.barTools = new BarTools(player, this.desk, barExtras);
    this.sections = {
      problems: problemList(player, (bar) => this.showBar(bar)),
      legs: legList(player),
      mixer: mixer(player),
    };
    const zoom = h(
      ".zoom",
      {},
      iconButton("smaller", "Smaller notes", () => this.setZoom(this.desk.zoom / ZOOM.step)),
      iconButton("larger", "Larger notes", () => this.setZoom(this.desk.zoom * ZOOM.step)),
    );
    this.desk.element.querySelector(".heading").append(zoom);
    this.element = h(".workspace", {}, this.desk.element, transport(player), panel.tabs, panel.element);
    listenToKeys(this);
    this.#watchWidth();
  }

  setZoom(zoom) {
    this.desk.zoom = clamp(zoom, ZOOM.least, ZOOM.most);
    this.#resize();
  }

  /** Go to a bar, and open its menu. */
  showBar(bar) {
    this.panel.makeWay();
    if (this.player.route.visits[this.player.visit].bar !== bar) this.player.goToBar(bar);
    this.desk.sheet.viewOf(bar)?.element.scrollIntoView({ block: "center", behavior: "instant" });
    this.barTools.open(bar, { withFocus: true });
  }

  #showProblem({ letter }) {
    this.panel.show("Route");
    this.sections.problems.querySelector(`[data-letter="${letter}"]`)?.focus();
  }

  #resize() {
    this.barTools.close();
    this.desk.redraw();
    this.#onResize();
  }

  #watchWidth() {
    let known = 0;
    const observer = new ResizeObserver(([{ contentRect }]) => {
      if (!contentRect.width || contentRect.width === known) return;
      known = contentRect.width;
      requestAnimationFrame(() => this.#resize());
    });
    observer.observe(this.desk.element);
  }
}
