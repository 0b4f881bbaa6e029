// Changing choices. They are the library's route options, with `within` for a time limit and `recording` for the
// key of one that is followed. Each function gives new choices, and none works out a route.

const WHOLE_ROUTE = ["within", "order", "recording"];
const NOT_OF_PLAYING = ["piece", "sign", "no_sign", "part", "paper"];
const AT_REPEATS = ["repeats", "times", "skip_jump", "after_jump"];

// A sign of each kind as it is typed, since a sign is struck out by its kind.
const TYPED = { ending: "ending 1", jump: "D.C." };

export const SIGNS = [
  ["start repeat", "Start repeat"],
  ["end repeat", "End repeat"],
  ["ending", "1st ending"],
  ["ending", "2nd ending"],
  ["ending", "3rd ending"],
  ["fine", "Fine"],
  ["segno", "Segno"],
  ["coda", "Coda"],
  ["to coda", "To Coda"],
  ["end of movement", "End of movement"],
  ["jump", "D.C."],
  ["jump", "D.S."],
  ["jump", "D.C. al Fine"],
  ["jump", "D.S. al Fine"],
  ["jump", "D.C. al Coda"],
  ["jump", "D.S. al Coda"],
].map(([kind, text]) => ({ kind, text }));

export function without(object = {}, ...names) {
  return Object.fromEntries(Object.entries(object).filter(([name]) => !names.includes(name)));
}

function toggled(list = [], item, isIn) {
  return [...list.filter((each) => each !== item), ...(isIn ? [item] : [])];
}

export function isAsWritten(choices) {
  const isEmpty = (value) => !value || (typeof value === "object" && !Object.keys(value).length);
  return Object.values(without(choices, ...NOT_OF_PLAYING)).every(isEmpty);
}

export function asWritten(choices) {
  return Object.fromEntries(NOT_OF_PLAYING.map((name) => [name, choices[name]]));
}

/** The choices with no time limit or recording to overrule the next one. What those decided is kept. */
export function byHand(choices, route) {
  if (!WHOLE_ROUTE.some((name) => choices[name])) return choices;
  const played = (kind) => route.signs.filter((sign) => sign.kind === kind && sign.times !== null);
  const name = (sign) => route.bars[sign.bar].name;
  return {
    ...without(choices, ...WHOLE_ROUTE),
    times: Object.fromEntries(
      played("end repeat")
        .filter((sign) => sign.times === 1)
        .map((sign) => [name(sign), 1]),
    ),
    skip_jump: played("jump")
      .filter((sign) => !sign.times)
      .map(name),
  };
}

/** Ticked verses set the passes themselves. */
export function withTimes(choices, bar, times) {
  return { ...without(choices, "sing"), times: { ...choices.times, [bar]: times } };
}

export function withJump(choices, bar, isTaken) {
  return { ...without(choices, "sing"), skip_jump: toggled(choices.skip_jump, bar, !isTaken) };
}

export function withKept(choices, bar, isKept) {
  return { ...choices, keep_repeat: toggled(choices.keep_repeat, bar, isKept) };
}

export function withRepeats(choices, areTaken) {
  return { ...without(choices, ...WHOLE_ROUTE, "times", "sing"), repeats: areTaken ? undefined : "none" };
}

export function withVerses(choices, verses) {
  return { ...without(choices, ...WHOLE_ROUTE, ...AT_REPEATS), sing: verses };
}

export function withLimit(choices, within) {
  return { ...without(choices, ...WHOLE_ROUTE, ...AT_REPEATS, "sing"), within };
}

/** A recording gives the whole route. */
export function withRecording({ piece, part, paper }, recording, order) {
  return { piece, part, paper, recording, order };
}

export function withSign(choices, bar, { kind, text }) {
  const cleared = withoutAdded(choices, bar, kind);
  return { ...cleared, sign: [...cleared.sign, `${bar}: ${text}`] };
}

/** An added sign is taken back, and a written one struck out. */
export function withoutSign(choices, bar, { kind, state }) {
  const cleared = withoutAdded(choices, bar, kind);
  return state === "added" ? cleared : { ...cleared, no_sign: toggled(choices.no_sign, struck(bar, kind), true) };
}

export function withSignRestored(choices, bar, { kind }) {
  return { ...withoutAdded(choices, bar, kind), no_sign: toggled(choices.no_sign, struck(bar, kind), false) };
}

function struck(bar, kind) {
  return `${bar}: ${TYPED[kind] ?? kind}`;
}

/** What was chosen at a repeat or a jump goes with its sign. */
function withoutAdded(choices, bar, kind) {
  const typed = SIGNS.filter((each) => each.kind === kind).map(({ text }) => `${bar}: ${text}`);
  const cleared = {
    ...without(choices, "order", "recording"),
    sign: (choices.sign ?? []).filter((each) => !typed.includes(each)),
  };
  if (kind === "end repeat") return { ...withKept(cleared, bar, false), times: without(choices.times, bar) };
  return kind === "jump" ? { ...cleared, skip_jump: toggled(choices.skip_jump, bar, false) } : cleared;
}
