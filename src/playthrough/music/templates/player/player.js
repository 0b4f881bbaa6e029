// Where in the route we are, and whether it sounds. The views listen for "route", "visit", "time", "loop" and "state".

import { clamp } from "./dom.js";
import { Synthesiser } from "./synthesiser.js";

const TICK = 40; // milliseconds
const SHORTEST_LOOP = 0.05; // seconds
export const RATES = { least: 0.3, most: 2, step: 0.05 };

export class Player extends EventTarget {
  synthesiser = new Synthesiser();
  route = null;
  visit = 0;
  seconds = 0;
  rate = 1;
  loop = null; // its first and its last visit
  isPlaying = false;
  countsIn = false;
  silence = ""; // why nothing can be heard
  source = null; // the synthesiser or a recording, once it is ready
  #timer = 0;
  #isFresh = false; // play has been pressed, and nothing has sounded yet

  /** Take another route, and stay at the same bar. If it was playing, it goes on once there is a source again. */
  setRoute(route) {
    const was = this.route?.visits[this.visit];
    this.#halt();
    const visits = was ? route.visitsOf(was.bar) : [];
    const loop = route.ranges === this.route?.ranges ? this.loop : null;
    Object.assign(this, { route, loop, source: null, silence: "" });
    this.visit = visits[Math.min(was?.hearing, visits.length) - 1] ?? 0;
    this.seconds = route.seconds?.[this.visit] ?? 0;
    this.#tell("route", "loop", "time", "state");
  }

  /** Forget the piece, before another comes. */
  reset() {
    this.pause();
    this.route = null;
    this.synthesiser.load(null);
    this.synthesiser.mix({ muted: [], forward: null });
  }

  setSound(sound) {
    this.synthesiser.load(sound);
    this.setSource(this.synthesiser);
  }

  /** A source has `start`, `advance` and `stop`, as the synthesiser does. */
  setSource(source) {
    this.#halt();
    this.source = source;
    this.#restart();
    this.#tell("time", "state");
  }

  setSilence(reason) {
    this.pause();
    this.silence = reason;
    this.synthesiser.load(null);
    this.#tell("state");
  }

  play() {
    if (this.silence || this.isPlaying) return;
    this.synthesiser.wake();
    this.isPlaying = true;
    this.#isFresh = true;
    this.goTo(this.visit);
    this.#tell("state");
  }

  pause() {
    this.#halt();
    this.isPlaying = false;
    this.#tell("state");
  }

  toggle() {
    if (this.isPlaying) this.pause();
    else this.play();
  }

  /** To go outside the loop is to leave it. */
  goTo(visit) {
    this.visit = clamp(visit, 0, this.route.visits.length - 1);
    this.seconds = this.route.seconds?.[this.visit] ?? 0;
    if (this.loop && (this.visit < this.loop.first || this.visit > this.loop.last)) {
      this.loop = null;
      this.#tell("loop");
    }
    this.#restart();
    this.#tell("visit", "time");
  }

  goToBar(bar) {
    const visit = this.route.visitMeant(bar, this.visit);
    if (visit !== undefined) this.goTo(visit);
  }

  goToNextLeg() {
    this.goTo(this.route.legOf(this.visit).stopVisit);
  }

  /** To the start of this leg, or from there to the start of the one before. */
  goToLegStart() {
    this.goTo(this.route.legOf(Math.max(this.visit - 1, 0)).firstVisit);
  }

  setLoop(loop) {
    this.loop = loop;
    this.#tell("loop");
    if (loop && !(this.isPlaying && loop.first <= this.visit && this.visit <= loop.last)) this.goTo(loop.first);
    else this.#restart();
  }

  /** Loop the current leg, or stop looping. */
  toggleLoop() {
    const leg = this.route.legOf(this.visit);
    this.setLoop(this.loop ? null : { first: leg.firstVisit, last: leg.stopVisit - 1 });
  }

  setCountIn(countsIn) {
    this.countsIn = countsIn;
    this.#tell("state");
  }

  setRate(rate) {
    this.rate = clamp(Math.round(100 * rate) / 100, RATES.least, RATES.most);
    this.#restart();
    this.#tell("state", "time");
  }

  #restart() {
    this.#halt();
    if (!this.isPlaying || !this.source) return;
    const { seconds } = this.route;
    const passage = this.loop && { start: seconds[this.loop.first], end: seconds[this.loop.last + 1] };
    const clicks = this.countsIn && this.#isFresh ? this.route.countIn(this.visit) : [];
    this.#isFresh = false;
    this.source.start(this.seconds, this.rate, passage?.end - passage?.start > SHORTEST_LOOP ? passage : null, clicks);
    this.#timer = setInterval(() => this.#tick(), TICK);
  }

  #halt(ringOn = false) {
    clearInterval(this.#timer);
    this.source?.stop(ringOn);
  }

  #tick() {
    this.seconds = this.source.advance();
    if (!this.loop && this.seconds >= this.route.seconds.at(-1)) {
      this.#halt(true);
      this.isPlaying = false;
      this.goTo(0);
      this.#tell("state");
      return;
    }
    const visit = clamp(this.route.visitAt(this.seconds), this.loop?.first ?? 0, this.loop?.last ?? Infinity);
    if (visit !== this.visit) {
      this.visit = visit;
      this.#tell("visit");
    }
    this.#tell("time");
  }

  #tell(...kinds) {
    for (const kind of kinds) this.dispatchEvent(new Event(kind));
  }
}
