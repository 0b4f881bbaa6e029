// Keeps the desk supplied with an engraving of the piece, at a width that suits it. No choice of route touches that.

import { withProgress } from "./notices.js";

const SETTLED_AFTER = 200; // milliseconds without a change of width
const NEAR_ENOUGH = 1.12;

export class Engraver {
  #session;
  #desk;
  #width = 0;
  #controller = null;
  #timer = 0;

  constructor(session, desk) {
    this.#session = session;
    this.#desk = desk;
  }

  /** Begin anew, for another piece. */
  restart() {
    this.#desk.setEngraving(null);
    this.#engrave(true);
  }

  refit() {
    clearTimeout(this.#timer);
    const ratio = this.#desk.wantedWidth / this.#width;
    if (!this.#width || this.#session.format === "pdf" || Math.max(ratio, 1 / ratio) < NEAR_ENOUGH) return;
    this.#timer = setTimeout(() => this.#engrave(false), SETTLED_AFTER);
  }

  async #engrave(isFirst) {
    clearTimeout(this.#timer);
    this.#controller?.abort();
    const controller = (this.#controller = new AbortController());
    this.#width = this.#desk.wantedWidth;
    const fields = { width: this.#width, choices: { piece: this.#session.choices.piece }, within: undefined };
    const onNews = ({ opening }) => isFirst && opening?.systems.length && this.#desk.setEngraving(opening);
    const work = ({ signal }) => this.#session.run("engrave", fields, { signal, onNews });
    const failed = (error) => ({ systems: [], remark: error.name === "AbortError" ? "the engraving was cancelled" : error.message });
    const engraving = await withProgress("Engraving the score", work, controller).catch(failed);
    if (controller === this.#controller && (isFirst || engraving.systems.length)) this.#desk.setEngraving(engraving);
  }
}
