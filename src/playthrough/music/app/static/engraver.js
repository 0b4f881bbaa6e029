// Keeps the desk supplied with an engraving of the piece, at a width that suits it. No choice of route touches that.

import { withProgress } from "./notices.js";

// In milliseconds.
const SETTLED_AFTER = 200; // without a change of width
const HEAD_START = 1500; // for which other work waits for the first page
const NEAR_ENOUGH = 1.12;

export class Engraver {
  firstPage = Promise.resolve(); // settles when that is on the screen, or is slow to come
  #onShown = () => {};
  #session;
  #desk;
  #width = 0;
  #isWhole = false; // the desk has all of the piece, at some width
  #controller = null;
  #timer = 0;

  constructor(session, desk) {
    this.#session = session;
    this.#desk = desk;
  }

  /** Begin anew, for another piece. */
  restart() {
    this.#isWhole = false;
    this.#desk.setEngraving(null);
    this.firstPage = new Promise((resolve) => {
      this.#onShown = () => setTimeout(resolve, SETTLED_AFTER);
      setTimeout(resolve, HEAD_START);
    });
    this.#engrave();
  }

  refit() {
    clearTimeout(this.#timer);
    const ratio = this.#desk.wantedWidth / this.#width;
    if (!this.#width || this.#session.format === "pdf" || Math.max(ratio, 1 / ratio) < NEAR_ENOUGH) return;
    this.#timer = setTimeout(() => this.#engrave(), SETTLED_AFTER);
  }

  async #engrave() {
    clearTimeout(this.#timer);
    this.#controller?.abort();
    const controller = (this.#controller = new AbortController());
    this.#width = this.#desk.wantedWidth;
    const fields = { width: this.#width, choices: { piece: this.#session.choices.piece }, within: undefined };
    const onNews = ({ opening }) => !this.#isWhole && opening?.systems.length && this.#show(opening);
    const work = ({ signal }) => this.#session.run("engrave", fields, { signal, onNews });
    const failed = (error) => ({
      systems: [],
      remark: error.name === "AbortError" ? "the engraving was cancelled" : error.message,
    });
    const engraving = await withProgress("Engraving the score", work, controller).catch(failed);
    if (controller !== this.#controller || (this.#isWhole && !engraving.systems.length)) return;
    this.#isWhole = engraving.systems.length > 0;
    this.#show(engraving);
  }

  #show(engraving) {
    this.#desk.setEngraving(engraving);
    this.#onShown();
  }
}
