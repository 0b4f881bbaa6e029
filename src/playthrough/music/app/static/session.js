// The open file and what is chosen for it. It tells of "open", "piece", "change", and of a "refusal" to change.

import { Route } from "../player/route.js";
import { without } from "./choices.js";
import { History } from "./history.js";
import { clearComplaints, complain, withProgress } from "./notices.js";
import { job, upload } from "./server.js";

export class Session extends EventTarget {
  file = null; // its key and its name
  format = "";
  pieces = [];
  history = new History();
  recordings = {}; // by key: the name of each, and the route that it takes
  view = null; // the server's answer to the choices that are shown
  route = null;
  #shown = null; // the history that the view belongs to
  #opening = null;
  #isAsking = false;

  get choices() {
    return this.history.current;
  }

  get recording() {
    return this.recordings[this.#shown?.current.recording];
  }

  /** All that a reload needs. */
  get saved() {
    const used = Object.entries(this.recordings).filter(([key]) =>
      this.history.steps.some((step) => step.recording === key),
    );
    return { file: this.file, history: this.history, recordings: Object.fromEntries(used) };
  }

  /** Open a file of the user's. If that fails, what was open stays. */
  open(file) {
    return this.#load(file.name, async (progress) => ({
      file: { key: await upload(file, "score", progress), name: file.name },
    }));
  }

  /** Open a file that the server holds. */
  resume(saved) {
    return this.#load(saved.file.name, async () => saved);
  }

  /** Run a job with the choices that are shown. */
  run(name, fields, options) {
    return job(name, this.file, { ...requestFor(this.#shown.current), ...fields }, options);
  }

  choose(choices) {
    this.#go(this.history.with(choices));
  }

  /** Undo by -1, or redo by 1. */
  travel(by) {
    if (this.history.canMove(by)) this.#go(this.history.move(by));
  }

  async #load(name, obtain) {
    this.#opening?.abort();
    this.#opening = new AbortController();
    clearComplaints();
    const work = async (progress) => {
      const { file, history, recordings = {} } = await obtain(progress);
      const { format, pieces } = await job("pieces", file, {}, progress);
      const steps = new History(history ?? { steps: [pieces.length > 1 ? { piece: 1 } : {}] });
      const view = await job("route", file, requestFor(steps.current), progress);
      Object.assign(this, { file, format, pieces, recordings, history: steps });
      this.#shown = null;
      this.dispatchEvent(new Event("open"));
      this.#show(steps, view);
    };
    await withProgress(`Opening ${name}`, work, this.#opening).catch((error) =>
      complain(`${name} could not be opened`, error),
    );
  }

  /** One question is under way at a time. Choices that are refused, or cancelled, are taken back. */
  async #go(history) {
    this.history = history;
    if (this.#isAsking) return;
    this.#isAsking = true;
    clearComplaints();
    while (this.history !== this.#shown) {
      const asked = this.history;
      try {
        const view = await withProgress("Working out the route", (progress) =>
          this.run("route", requestFor(asked.current), progress),
        );
        if (asked === this.history) this.#show(asked, view);
      } catch (error) {
        if (asked !== this.history) continue;
        complain("That choice was not made", error);
        this.history = this.#shown;
        this.dispatchEvent(new Event("refusal"));
      }
    }
    this.#isAsking = false;
  }

  #show(history, view) {
    const isAnotherPiece = !this.#shown || this.#shown.current.piece !== history.current.piece;
    this.#shown = history;
    this.view = view;
    const { keep_repeat: kept = [], keep_repeats: areAllKept } = history.current;
    this.route = new Route(this.recording?.route ?? view.route);
    this.route.signs = this.route.signs.map((sign) => ({
      ...sign,
      kept: areAllKept || kept.includes(this.route.bars[sign.bar].name),
    }));
    if (isAnotherPiece) this.dispatchEvent(new Event("piece"));
    this.dispatchEvent(new Event("change"));
  }
}

function requestFor(choices) {
  return { choices: without(choices, "within", "recording"), within: choices.within };
}
