// Plays the notes of `Sound.as_json`, scheduling them a little ahead of the audio clock.

import { Instrument } from "./instrument.js";
import { Room } from "./room.js";

// In seconds. A hidden tab's timers fire only once a second.
const AHEAD = { visible: 0.5, hidden: 2 };
const LEAD_IN = 0.08;
const FADE = 0.02;
const LEVELS = { muted: 0, behind: 0.3, even: 1, forward: 1.4 };
const STAGE_WIDTH = 0.7;
const CLICK = { program: 0, first: { pitch: 96, loudness: 95 }, other: { pitch: 89, loudness: 75 } };

export class Synthesiser extends EventTarget {
  sound = null;
  muted = new Set(); // of parts, by index
  forward = null;
  #room = null;
  #take = null; // all that belongs to one run of playing

  load(sound) {
    this.stop();
    this.sound = sound;
    this.dispatchEvent(new Event("change"));
  }

  mix({ muted = this.muted, forward = this.forward }) {
    this.muted = new Set(muted);
    this.forward = forward;
    this.#take?.parts.forEach(({ fader }, part) => fader.gain.setTargetAtTime(this.#level(part), this.#now, FADE));
    this.dispatchEvent(new Event("change"));
  }

  /** Browsers let sound begin only during a click or a key press, which may come before the notes do. */
  wake() {
    if (navigator.audioSession) navigator.audioSession.type = "playback"; // or a phone's silent switch mutes it
    this.#room ??= new Room(new AudioContext());
    this.#room.context.resume();
  }

  /** Play from a time of the score. `loop` is null or has a `start` and an `end`; `clicks` count it in. */
  start(from, rate, loop, clicks) {
    this.stop();
    this.wake();
    const parts = this.sound.parts.map((part, index) => this.#seat(part, index));
    this.#take = { rate, loop, end: loop?.end ?? this.sound.seconds, parts, laps: [], next: 0, sources: new Set() };
    const at = this.#now + LEAD_IN + (clicks[0]?.before ?? 0) / rate;
    this.#count(clicks, at);
    this.#beginLap(from, at);
    this.advance();
  }

  /** With `ringOn`, what has been struck dies away by itself. */
  stop(ringOn = false) {
    const take = this.#take;
    this.#take = null;
    if (!take || ringOn) return;
    for (const { fader } of take.parts) fader.gain.setTargetAtTime(0, this.#now, FADE);
    take.counter?.disconnect();
    for (const source of take.sources) source.stop(this.#now + 6 * FADE);
  }

  /** Schedule what is due, and give the time of the score that is heard now. */
  advance() {
    const { laps, rate, loop, end } = this.#take;
    const horizon = this.#now + AHEAD[document.hidden ? "hidden" : "visible"];
    for (;;) {
      const { from, at } = laps.at(-1);
      const reach = from + (horizon - at) * rate;
      this.#scheduleUntil(Math.min(reach, end));
      if (reach < end || !loop) break;
      this.#beginLap(loop.start, at + (end - from) / rate);
    }
    const heard = this.#now - (this.#room.context.outputLatency ?? 0);
    while (laps.length > 1 && laps[1].at <= heard) laps.shift();
    return laps[0].from + Math.max(heard - laps[0].at, 0) * rate;
  }

  get #now() {
    return this.#room.context.currentTime;
  }

  #level(part) {
    if (this.muted.has(part)) return LEVELS.muted;
    if (this.forward === null) return LEVELS.even;
    return this.forward === part ? LEVELS.forward : LEVELS.behind;
  }

  /** The parts sit from left to right. */
  #seat(part, index) {
    const { context, input } = this.#room;
    const count = this.sound.parts.length;
    const pan = count > 1 ? STAGE_WIDTH * (index / (count - 1) - 0.5) : 0;
    const fader = new GainNode(context, { gain: this.#level(index) });
    fader.connect(new StereoPannerNode(context, { pan })).connect(input);
    return { fader, instrument: new Instrument(this.#room, part) };
  }

  #count(clicks, at) {
    if (!clicks.length) return;
    const bell = new Instrument(this.#room, { program: CLICK.program });
    const fader = new GainNode(this.#room.context);
    fader.connect(this.#room.input);
    this.#take.counter = fader;
    for (const { before, isFirst } of clicks) {
      const start = at - before / this.#take.rate;
      bell.play(isFirst ? CLICK.first : CLICK.other, start, start, fader);
    }
  }

  /** A lap is one time through: `from` a time of the score, `at` a time of the audio clock. */
  #beginLap(from, at) {
    this.#take.laps.push({ from, at });
    this.#take.next = 0;
  }

  /** Notes that are held into the lap sound from its start. Those that a busy moment has made late are dropped. */
  #scheduleUntil(reach) {
    const take = this.#take;
    const { from, at } = take.laps.at(-1);
    const { notes } = this.sound;
    const onClock = (seconds) => at + (seconds - from) / take.rate;
    for (; take.next < notes.length && notes[take.next].start < reach - 1e-4; take.next++) {
      const note = notes[take.next];
      const start = Math.max(onClock(Math.max(note.start, from)), this.#now);
      const end = onClock(Math.min(note.end, take.end));
      if (end - start < 0.01) continue;
      const { instrument, fader } = take.parts[note.part];
      for (const source of instrument.play(note, start, end, fader)) {
        take.sources.add(source);
        source.addEventListener("ended", () => take.sources.delete(source));
      }
    }
  }
}
