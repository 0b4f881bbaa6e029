// A route as `RouteMap.as_json` gives it, with the look-ups that the views need. Bars and visits count from 0.

import { ordinal } from "./words.js";

const COLOURS = 6;
const LONGEST_COUNT = 10; // seconds

export class Route {
  #barsAt = new Map();

  constructor(outline) {
    Object.assign(this, outline);
    this.visits = [];
    const heard = this.bars.map(() => 0);
    this.legs = outline.legs.map((leg, index) => {
      const firstVisit = this.visits.length;
      for (let bar = leg.start; bar < leg.stop; bar++) this.visits.push({ bar, leg: index, hearing: ++heard[bar] });
      return { ...leg, index, firstVisit, stopVisit: this.visits.length, colour: `var(--leg-${index % COLOURS})` };
    });
    this.isPlayed = (bar) => heard[bar] > 0;
    this.bars.forEach(({ position }, bar) => this.#barsAt.set(position, [...this.barsAt(position), bar]));
  }

  /** The bars at a position: one, unless a sign splits it. */
  barsAt(position) {
    return this.#barsAt.get(position) ?? [];
  }

  /** What people call a bar: its printed number, with a letter if it is half of one. */
  label(bar) {
    const { label, name } = this.bars[bar];
    return name.startsWith("@") && label ? label : name;
  }

  /** The seconds that it lasts, or null where there are no times. */
  get length() {
    return this.seconds && this.seconds.at(-1) - this.seconds[0];
  }

  legOf(visit) {
    return this.legs[this.visits[visit].leg];
  }

  visitsOf(bar) {
    return this.visits.flatMap((each, visit) => (each.bar === bar ? [visit] : []));
  }

  /** The visit that a click on a bar means: the one in the current leg, and on another click the next. */
  visitMeant(bar, current) {
    const visits = this.visitsOf(bar);
    const nearby = visits.find((visit) => visit !== current && this.visits[visit].leg === this.visits[current].leg);
    return nearby ?? visits.find((visit) => visit > current) ?? visits[0];
  }

  visitAt(seconds) {
    let [low, high] = [0, this.visits.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (this.seconds[middle] <= seconds + 1e-4) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  /** The clicks that lead into a visit: a whole bar, and the rest of an upbeat's. Their times are before its start. */
  countIn(visit) {
    const [counted, held] = this.beats[this.visits[visit].bar];
    const beat = (this.seconds[visit + 1] - this.seconds[visit]) / held;
    if (!(beat > 0 && beat * counted < LONGEST_COUNT)) return [];
    const lead = counted + Math.max(counted - held, 0);
    return Array.from({ length: Math.ceil(lead - 1e-6) }, (_, index) => ({
      before: (lead - index) * beat,
      isFirst: index % counted === 0,
    }));
  }

  describe(visit) {
    const { bar, leg, hearing } = this.visits[visit];
    const { label, name } = this.bars[bar];
    const spoken = name.startsWith("@") && label ? `${label} (${name})` : name;
    return `Leg ${leg + 1} of ${this.legs.length}: bar ${spoken}, ${ordinal(hearing)} time`;
  }
}
