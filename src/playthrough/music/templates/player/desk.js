// The scrolling page: the title, the piece at a glance, and the score, which follows the player.

import { chartSystems, overviewSystems } from "./chart.js";
import { clamp, fill, h } from "./dom.js";
import { engravedSystems, lazyPictures, widthOf } from "./pictures.js";
import { Sheet } from "./sheet.js";
import { clock, counted, sentence } from "./words.js";

// Pixels for a millimetre of the engraving.
const SCALE = { phone: 3.3, desk: 4.1, least: 2.9, leastOfPdf: 3.2, mostOfPdf: 4.4 };
const PHONE = 560; // pixels
const WORTH_SCROLLING = 1.08;
const MARGIN = 12;
const KEYS_HELP = "Score. The arrow keys step by bar and by leg, Space plays, and Enter opens the menu of the bar.";

export class Desk {
  #title = h("h1");
  #summary = h("p.summary", { id: "summary" });
  #remark = h("p.note", { id: "remark" });
  #frame = h(".score", { id: "score", tabIndex: 0, role: "group", "aria-label": KEYS_HELP });
  #player;
  #options;
  #engraving = null; // null while there is none yet
  #laidOut = "";
  zoom = 1;

  constructor(player, { onBar, onSign, onProblem }) {
    this.#player = player;
    this.#options = { onSign, onProblem };
    const onLeg = (index) => player.goTo(player.route.legs[index].firstVisit);
    this.overview = new Sheet({ onBar: (bar) => player.goToBar(bar), onLeg });
    this.sheet = new Sheet({ onBar, onLeg });
    this.#frame.append(this.sheet.element);
    const overview = h(".overview", { role: "group", "aria-label": "The piece at a glance" }, this.overview.element);
    const paper = h(".paper", {}, h(".heading", {}, this.#title, this.#summary), overview, this.#remark, this.#frame);
    this.element = h("main.desk", {}, paper);
    player.addEventListener("route", () => this.redraw());
    player.addEventListener("loop", () => this.#shade());
    player.addEventListener("visit", () => this.#light(true));
  }

  /** The width in millimetres at which an engraving would read best. */
  get wantedWidth() {
    const pixels = this.#frame.clientWidth;
    const scale = (pixels < PHONE ? SCALE.phone : SCALE.desk) * this.zoom;
    return clamp(10 * Math.round(pixels / scale / 10), 60, 500);
  }

  setEngraving(engraving) {
    this.#engraving = engraving;
    this.#laidOut = "";
    this.redraw();
  }

  focus() {
    this.#frame.focus({ preventScroll: true });
  }

  redraw() {
    const { route } = this.#player;
    if (!route) return;
    this.#title.textContent = route.title;
    fill(
      this.#summary,
      summary(route).map((fact) => h("span", {}, fact)),
    );
    this.#remark.textContent = this.#engraving?.remark ? sentence(this.#engraving.remark) : "";
    this.overview.setSystems(overviewSystems(route, this.overview.element.clientWidth || 1));
    this.overview.annotate(route, { ...this.#options, shows: "map" });
    this.#layOut(route);
    this.#shade();
    this.#light(false);
  }

  /** Bring a bar's system into view, as high as leaves room to read ahead. */
  reveal(bar) {
    const view = this.sheet.viewOf(bar);
    if (!view) return;
    const [window, system] = [this.element.getBoundingClientRect(), view.element.getBoundingClientRect()];
    const floor = window.bottom - parseFloat(getComputedStyle(this.element).paddingBottom);
    const ahead = this.#player.isPlaying ? Math.min(system.height / 2, 120) : 0;
    if (system.top < window.top || system.bottom + ahead > floor) {
      const above = clamp(floor - window.top - 2 * system.height, MARGIN, window.height / 5);
      const distance = system.top - window.top - above;
      this.element.scrollBy({ top: distance, behavior: Math.abs(distance) > 2 * window.height ? "instant" : "auto" });
    }
    const cell = view.cells.find((each) => each.bar === bar);
    const [left, right] = [cell.left, cell.right].map((edge) => (edge * system.width) / 100);
    const { scrollLeft, clientWidth } = this.#frame;
    if (left < scrollLeft || right > scrollLeft + clientWidth) this.#frame.scrollTo({ left: left - 2 * MARGIN });
  }

  /** The pictures stay while only the route changes. */
  #layOut(route) {
    const engraving = this.#engraving;
    const isDrawn = engraving?.systems.length > 0;
    const isPdf = isDrawn && engraving.systems[0].page !== null;
    const room = this.#frame.clientWidth;
    this.sheet.element.style.width = isDrawn
      ? `${Math.floor(this.#sheetWidth(widthOf(engraving), room, isPdf))}px`
      : "";
    this.#frame.classList.toggle("waiting", engraving === null);
    const bars = `${route.bars.length} bars`;
    if (!isDrawn) this.sheet.setSystems(engraving ? chartSystems(route, room) : []);
    else if (this.#laidOut !== bars)
      this.sheet.setSystems(engravedSystems(engraving, route, lazyPictures(this.element)));
    this.#laidOut = bars;
    this.sheet.annotate(route, { ...this.#options, shows: isDrawn && !isPdf ? "choices" : "all" });
  }

  /** An engraving fills the room, unless its notes would be too small to read. A PDF cannot be set anew, so it zooms. */
  #sheetWidth(millimetres, room, isPdf) {
    if (isPdf) return clamp(room, millimetres * SCALE.leastOfPdf, millimetres * SCALE.mostOfPdf) * this.zoom;
    const least = millimetres * SCALE.least * this.zoom;
    return least > room * WORTH_SCROLLING ? least : room;
  }

  #shade() {
    const { route, loop } = this.#player;
    const bars = new Set(loop ? route.visits.slice(loop.first, loop.last + 1).map((visit) => visit.bar) : []);
    this.overview.shade(bars);
    this.sheet.shade(bars);
  }

  #light(andReveal) {
    const visit = this.#player.route.visits[this.#player.visit];
    if (!visit) return;
    this.overview.lightUp(visit);
    this.sheet.lightUp(visit);
    if (andReveal) this.reveal(visit.bar);
  }
}

function summary(route) {
  const bars = `${counted(route.bars.at(-1).position, "bar")} written, ${route.visits.length.toLocaleString("en")} played`;
  return route.length === null ? [bars] : [clock(route.length), bars];
}
