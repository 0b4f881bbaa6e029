// The small menu that opens at a bar: play from it, loop from it, and whatever the page adds.

import { clamp, fill, h } from "./dom.js";
import { icon } from "./icons.js";

const GAP = 6; // pixels

export class BarTools {
  #element = h(".bar-tools", { role: "toolbar" });
  #anchor = h(".chosen");
  #player;
  #desk;
  #extras;
  #loopStart = null; // the visit, while the other end is waited for

  /** `extras(bar, anchor)` gives further buttons. */
  constructor(player, desk, extras) {
    [this.#player, this.#desk, this.#extras] = [player, desk, extras];
    player.addEventListener("visit", () => this.close());
    player.addEventListener("route", () => this.cancel());
    this.#element.addEventListener("click", (event) => event.stopPropagation());
    addEventListener("pointerdown", (event) => this.#element.contains(event.target) || this.close());
  }

  /** A click goes to the bar. With Shift, or after "Loop from here", it ends a loop there. */
  click(bar, event) {
    const start = this.#loopStart ?? (event.shiftKey ? this.#player.visit : null);
    if (start !== null && this.#player.route.isPlayed(bar)) return this.#loopTo(start, bar);
    this.#player.goToBar(bar);
    if (!this.#player.isPlaying || !this.#player.route.isPlayed(bar)) this.open(bar);
  }

  open(bar, { withFocus = false } = {}) {
    const player = this.#player;
    const view = this.#desk.sheet.viewOf(bar) ?? this.#desk.overview.viewOf(bar);
    const button = (drawing, text, onclick) => h("button", { onclick }, icon(drawing), text);
    const canSound = !player.silence && player.route.visits[player.visit].bar === bar;
    const name = `Bar ${player.route.label(bar)}`;
    const loopButton =
      this.#loopStart === null
        ? button("loop", "Loop from here", () => this.#beginLoop())
        : button("loop", "Loop to here", () => this.#loopTo(this.#loopStart, bar));
    this.#element.setAttribute("aria-label", name);
    fill(
      this.#element,
      h("strong", {}, name),
      canSound && [button("play", "Play", () => player.play()), loopButton],
      this.#extras?.(bar, this.#anchor),
    );
    view.cover(bar, this.#anchor);
    this.#place();
    if (withFocus) this.#element.querySelector("button")?.focus();
  }

  close() {
    if (this.#element.contains(document.activeElement)) this.#desk.focus();
    this.#element.remove();
    this.#anchor.remove();
  }

  cancel() {
    this.#loopStart = null;
    this.close();
  }

  /** Over the bar, or inside it where the top of the view is too near. */
  #place() {
    const desk = this.#desk.element;
    desk.append(this.#element);
    const [frame, bar] = [desk.getBoundingClientRect(), this.#anchor.getBoundingClientRect()];
    const { offsetWidth: width, offsetHeight: height } = this.#element;
    const left = clamp(bar.left + bar.width / 2 - width / 2 - frame.left, GAP, desk.clientWidth - width - GAP);
    const top = Math.max(bar.top - frame.top - height - GAP, GAP) + desk.scrollTop;
    Object.assign(this.#element.style, { left: `${left}px`, top: `${top}px` });
  }

  #beginLoop() {
    this.#loopStart = this.#player.visit;
    this.#desk.focus();
    fill(this.#element, h("span", { role: "status" }, "Now choose the last bar of the loop"));
    this.#place();
  }

  #loopTo(start, bar) {
    const visits = this.#player.route.visitsOf(bar);
    const end = visits.find((visit) => visit >= start) ?? visits.at(-1);
    this.cancel();
    this.#player.setLoop({ first: Math.min(start, end), last: Math.max(start, end) });
  }
}
