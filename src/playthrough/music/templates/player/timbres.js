// What each family of instruments sounds like. All are kept mellow, to lie under a voice.
//
// partials: the strength of each harmonic. attack, release: seconds. ring: the seconds in which middle C fades to a
// third, for a note that is struck. brightness: the harmonic above which it is dulled. chorus: cents between two players.

const falling = (count, slope) => Array.from({ length: count }, (_, index) => 1 / (index + 1) ** slope);

const PIANO = {
  partials: [1, 0.5, 0.26, 0.16, 0.09, 0.06, 0.02, 0.02],
  attack: 0.005,
  release: 0.09,
  ring: 1.3,
  brightness: 8,
  chorus: 2.5,
  level: 1,
};
const BELLS = {
  partials: [1, 0.02, 0.05, 0.3, 0, 0, 0.04],
  attack: 0.003,
  release: 0.3,
  ring: 0.8,
  brightness: 9,
  level: 1,
};
const PLUCKED = { partials: falling(10, 1.3), attack: 0.004, release: 0.12, ring: 0.8, brightness: 8, level: 1.1 };
const ORGAN = {
  partials: [1, 0.55, 0.2, 0.25, 0, 0.08, 0, 0.07],
  attack: 0.025,
  release: 0.06,
  brightness: 9,
  chorus: 3,
  level: 0.55,
};
const STRINGS = {
  partials: falling(16, 1.15),
  attack: 0.045,
  release: 0.08,
  brightness: 6,
  chorus: 6,
  vibrato: true,
  level: 0.7,
};
const VOICE = {
  partials: [1, 0.42, 0.24, 0.1, 0.05, 0.03],
  attack: 0.05,
  release: 0.08,
  brightness: 5,
  chorus: 5,
  vibrato: true,
  level: 0.8,
};
const BRASS = { partials: falling(10, 1), attack: 0.04, release: 0.06, brightness: 3.5, level: 0.65 };
const REED = {
  partials: [1, 0.18, 0.45, 0.12, 0.2, 0.05, 0.07],
  attack: 0.03,
  release: 0.05,
  brightness: 6,
  level: 0.65,
};
const FLUTE = {
  partials: [1, 0.25, 0.08, 0.02],
  attack: 0.04,
  release: 0.06,
  brightness: 5,
  vibrato: true,
  level: 0.7,
};

// Each with the first General MIDI program, from 0, that it no longer stands for.
const FAMILIES = [
  [PIANO, 6],
  [PLUCKED, 8],
  [BELLS, 16],
  [ORGAN, 24],
  [PLUCKED, 40],
  [STRINGS, 45],
  [PLUCKED, 48],
  [STRINGS, 52],
  [VOICE, 55],
  [BRASS, 64],
  [REED, 72],
  [FLUTE, 80],
  [ORGAN, 104],
  [PLUCKED, 109],
  [REED, 110],
  [STRINGS, 111],
  [REED, 112],
  [BELLS, Infinity],
];

export function timbreOf(program) {
  return FAMILIES.find(([, stop]) => program < stop)[0];
}
