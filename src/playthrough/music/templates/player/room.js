// Where all parts meet: a small warm hall, and a limiter that keeps a full chord from clipping.

const REVERBERATION = 1.9; // seconds
const WET = 0.3;
const VIBRATO = { hertz: 5.2, cents: 11 };

export class Room {
  constructor(context) {
    this.context = context;
    this.input = new GainNode(context);
    const limiter = new DynamicsCompressorNode(context, {
      threshold: -12,
      knee: 10,
      ratio: 12,
      attack: 0.003,
      release: 0.2,
    });
    const hall = new ConvolverNode(context, { buffer: echo(context) });
    this.input.connect(limiter);
    this.input
      .connect(hall)
      .connect(new GainNode(context, { gain: WET }))
      .connect(limiter);
    limiter.connect(new GainNode(context, { gain: 0.85 })).connect(context.destination);

    const sway = new OscillatorNode(context, { frequency: VIBRATO.hertz });
    this.vibrato = sway.connect(new GainNode(context, { gain: VIBRATO.cents }));
    sway.start();
    this.noise = filledBuffer(context, 1, 2, () => 2 * Math.random() - 1);
  }
}

/** Noise that dies away, and grows duller as it does. */
function echo(context) {
  let smoothed = 0;
  return filledBuffer(context, 2, REVERBERATION, (share) => {
    smoothed += (2 * Math.random() - 1 - smoothed) * (0.45 - 0.4 * share);
    return share < 0.008 ? 0 : smoothed * Math.exp(-6.5 * share);
  });
}

/** `sampleAt` is given the share of the buffer that lies behind. */
function filledBuffer(context, channels, seconds, sampleAt) {
  const length = Math.round(seconds * context.sampleRate);
  const buffer = context.createBuffer(channels, length, context.sampleRate);
  for (let channel = 0; channel < channels; channel++) {
    const samples = buffer.getChannelData(channel);
    for (let index = 0; index < length; index++) samples[index] = sampleAt(index / length);
  }
  return buffer;
}
