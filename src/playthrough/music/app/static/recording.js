// A recording as the player's source, in place of the synthesiser.

import { Refusal } from "./server.js";

export class Recording {
  #audio;
  #loop = null;

  /** Fails if this browser cannot play the file. */
  static open(key) {
    return new Promise((resolve, reject) => {
      const audio = new Audio(`files/${key}`);
      audio.onloadedmetadata = () => resolve(new Recording(audio));
      audio.onerror = () => reject(new Refusal("this browser cannot play the file"));
    });
  }

  constructor(audio) {
    this.#audio = audio;
  }

  start(from, rate, loop) {
    this.#loop = loop;
    Object.assign(this.#audio, { currentTime: from, playbackRate: rate });
    this.#resume();
  }

  stop() {
    this.#audio.pause();
  }

  advance() {
    const audio = this.#audio;
    if (this.#loop && (audio.ended || audio.currentTime >= this.#loop.end)) {
      audio.currentTime = this.#loop.start;
      this.#resume();
    }
    return audio.ended ? Infinity : audio.currentTime;
  }

  #resume() {
    this.#audio.play().catch(() => {}); // it fails if it is paused again before it has begun
  }
}
