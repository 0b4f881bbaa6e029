// The music stand: the written-out music on the whole screen, a screenful at a time.

import { clamp, fill, h } from "../player/dom.js";
import { iconButton } from "../player/icons.js";
import { picture, widthOf } from "../player/pictures.js";
import { complain, withProgress } from "./notices.js";
import { Refusal } from "./server.js";

// Pedals send one of these pairs, as they are set.
const TURNS = {
  ArrowRight: 1,
  ArrowDown: 1,
  PageDown: 1,
  " ": 1,
  Enter: 1,
  ArrowLeft: -1,
  ArrowUp: -1,
  PageUp: -1,
  Backspace: -1,
  Home: -Infinity,
};
const BACK_EDGE = 0.15; // the share of the screen, on the left, in which a tap turns back
const SCALE = { phone: 3.4, desk: 4.6 }; // pixels a millimetre
const PHONE = 560; // pixels
const GAP = 3; // millimetres under each system
const TALLEST_WORDS = 40; // millimetres
const SQUEEZE = 0.82; // a screenful may shrink to this, to take one more system

export async function openStand(session, zoom, onClose) {
  const stand = new Stand(session.route.title);
  const controller = new AbortController();
  stand.element.addEventListener("close", () => controller.abort());
  stand.element.addEventListener("close", onClose);
  await stand.open();
  const scale = (innerWidth < PHONE ? SCALE.phone : SCALE.desk) * zoom;
  const width = clamp(Math.round(innerWidth / scale), 60, 500);
  try {
    const work = (progress) => session.run("write_out", { width }, progress);
    const engraving = await withProgress("Writing the music out", work, controller);
    if (!engraving.systems.length) throw new Refusal(engraving.remark);
    stand.show(engraving);
  } catch (error) {
    stand.element.close();
    complain("The music could not be written out", error);
  }
}

class Stand {
  #page = h(".stand-page");
  #count = h("span", { id: "stand-count", role: "status" });
  #engraving = null;
  #screens = [];
  #first = 0; // the system at the top of the screen

  constructor(title) {
    const leave = iconButton("close", "Leave the stand", () => this.element.close());
    const hint = h("span.hint", {}, "Tap, or press a pedal, to turn");
    const foot = h(".stand-foot", {}, h("span.grow", {}, title), hint, this.#count, leave);
    this.element = h("dialog.stand", { "aria-label": `${title}, written out`, tabIndex: -1 }, this.#page, foot);
    this.#page.onclick = ({ clientX }) => this.#turn(clientX < BACK_EDGE * innerWidth ? -1 : 1);
    this.element.onkeydown = (event) => {
      if (!(event.key in TURNS) || (event.target === leave && [" ", "Enter"].includes(event.key))) return;
      event.preventDefault();
      if (!event.repeat) this.#turn(TURNS[event.key]); // a foot may rest on the pedal
    };
  }

  /** Where the whole screen, or keeping it awake, is not to be had, the window does. */
  async open() {
    const onFullscreenChange = () => document.fullscreenElement || this.element.close();
    const observer = new ResizeObserver(() => this.#layOut());
    await document.documentElement.requestFullscreen?.().catch(() => {});
    const awake = navigator.wakeLock?.request().catch(() => {});
    document.addEventListener("fullscreenchange", onFullscreenChange);
    this.element.addEventListener("close", async () => {
      document.removeEventListener("fullscreenchange", onFullscreenChange);
      observer.disconnect();
      this.element.remove();
      if (document.fullscreenElement) document.exitFullscreen();
      (await awake)?.release();
    });
    document.body.append(this.element);
    this.element.showModal();
    this.element.focus();
    observer.observe(this.#page);
  }

  show(engraving) {
    this.#engraving = engraving;
    this.#layOut();
  }

  get #current() {
    return this.#screens.findLastIndex((screen) => screen.first <= this.#first);
  }

  #turn(by) {
    if (!this.#screens.length) return;
    this.#first = this.#screens[clamp(this.#current + by, 0, this.#screens.length - 1)].first;
    this.element.classList.add("turned");
    this.#draw();
  }

  #layOut() {
    const { clientWidth, clientHeight } = this.#page;
    if (!this.#engraving || !clientWidth) return;
    this.#screens = screensOf(this.#engraving.systems, clientWidth / widthOf(this.#engraving), clientHeight);
    this.#draw();
  }

  #draw() {
    const { systems, scale } = this.#screens[this.#current];
    const sized = (system) => {
      const image = picture(system);
      image.style.width = `${system.width * scale}px`;
      image.style.marginBottom = `${GAP * scale}px`;
      return image;
    };
    fill(this.#page, systems.map(sized));
    const isLast = this.#current === this.#screens.length - 1;
    this.#count.textContent = `${this.#current + 1} of ${this.#screens.length}${isLast ? ", the end" : ""}`;
  }
}

/** The systems in groups that fit the screen, each with its pixels a millimetre. */
function screensOf(systems, scale, room) {
  const screens = [];
  systems.forEach((system, index) => {
    const last = screens.at(-1);
    const isTooMuch = last && (last.height + system.height + GAP) * scale * SQUEEZE > room;
    const isLastWords = index === systems.length - 1 && !isMusic(system);
    if (!last || (isTooMuch && last.systems.some(isMusic) && !isLastWords))
      screens.push({ first: index, systems: [], height: 0 });
    screens.at(-1).systems.push(system);
    screens.at(-1).height += system.height + GAP;
  });
  return screens.map((screen) => ({ ...screen, scale: Math.min(scale, room / screen.height) }));
}

/** A PDF's heading or footer is not worth a turn of its own. */
function isMusic({ page, bars, height }) {
  return page === null || bars.length > 0 || height > TALLEST_WORDS;
}
