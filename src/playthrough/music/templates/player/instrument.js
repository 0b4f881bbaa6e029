// Single notes, made of oscillators and noise.

import { clamp } from "./dom.js";
import { timbreOf } from "./timbres.js";

const LEVEL = 0.2;
const BREATH = 0.035; // seconds between two held notes, so that a repeated one is heard twice
const FADED = 6; // times the release, after which nothing is left to hear
const BASS_DRUMS = [35, 36];
const CYMBALS = [46, 49, 51, 52, 55, 57, 59];
const HI_HATS = [42, 44];

export class Instrument {
  #room;
  #timbre;
  #wave;

  constructor(room, { program, drums }) {
    this.#room = room;
    if (drums) return;
    this.#timbre = timbreOf(program);
    const sines = Float32Array.of(0, ...this.#timbre.partials);
    this.#wave = room.context.createPeriodicWave(new Float32Array(sines.length), sines);
  }

  /** Schedule a note between two times of the audio clock. Gives the sources that sound it. */
  play({ pitch, loudness }, start, end, output) {
    const peak = LEVEL * (loudness / 100) ** 1.5;
    return this.#timbre ? this.#tone(pitch, peak, start, end, output) : [this.#drum(pitch, peak, start, output)];
  }

  #tone(pitch, peak, start, end, output) {
    const { context, vibrato } = this.#room;
    const timbre = this.#timbre;
    const frequency = 440 * 2 ** ((pitch - 69) / 12);
    const letGo = Math.max(timbre.ring ? end : end - BREATH, start + timbre.attack + 0.01);
    const detunings = timbre.chorus ? [-timbre.chorus / 3, (2 * timbre.chorus) / 3] : [0];

    // Low notes keep more harmonics, or small speakers would not play them.
    const cutoff = clamp(frequency * timbre.brightness * (0.7 + 1.5 * peak), 900, 7000);
    const filter = new BiquadFilterNode(context, { frequency: cutoff, Q: -3 });
    const envelope = new GainNode(context, { gain: 0 });
    const top = peak * timbre.level * (timbre.chorus ? 0.75 : 1);
    envelope.gain.setValueAtTime(0, start).linearRampToValueAtTime(top, start + timbre.attack);
    if (timbre.ring) {
      const ring = timbre.ring * 2 ** ((60 - pitch) / 30);
      envelope.gain.setTargetAtTime(0, start + timbre.attack, ring);
      filter.frequency.setTargetAtTime(Math.max(frequency * 2, 500), start, ring / 2);
    } else {
      envelope.gain.setTargetAtTime(top * 0.85, start + timbre.attack, 0.4);
    }
    envelope.gain.setTargetAtTime(0, letGo, timbre.release);
    filter.connect(envelope).connect(output);

    // The second player is much softer: two that are equal would cancel each other at every beat.
    return detunings.map((detune, index) => {
      const oscillator = new OscillatorNode(context, { frequency, detune, periodicWave: this.#wave });
      (index ? oscillator.connect(new GainNode(context, { gain: 0.35 })) : oscillator).connect(filter);
      if (timbre.vibrato && letGo - start > 0.3 && !index) {
        vibrato.connect(oscillator.detune);
        oscillator.addEventListener("ended", () => vibrato.disconnect(oscillator.detune));
      }
      oscillator.start(start);
      oscillator.stop(letGo + FADED * timbre.release);
      return oscillator;
    });
  }

  #drum(pitch, peak, start, output) {
    const { context, noise } = this.#room;
    let [type, frequency, ring, level] = ["bandpass", 1500, 0.05, 2];
    if (BASS_DRUMS.includes(pitch)) [type, frequency, ring, level] = ["lowpass", 110, 0.08, 12];
    else if (CYMBALS.includes(pitch)) [type, frequency, ring, level] = ["highpass", 6000, 0.25, 0.4];
    else if (HI_HATS.includes(pitch)) [type, frequency, ring, level] = ["highpass", 7000, 0.02, 0.6];
    const source = new AudioBufferSourceNode(context, { buffer: noise });
    const envelope = new GainNode(context, { gain: 0 });
    envelope.gain.setValueAtTime(peak * level, start).setTargetAtTime(0, start, ring);
    source.connect(new BiquadFilterNode(context, { type, frequency })).connect(envelope).connect(output);
    source.start(start);
    source.stop(start + FADED * ring);
    return source;
  }
}
