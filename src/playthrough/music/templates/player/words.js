// Numbers and messages as people read them.

const SUFFIXES = { one: "st", two: "nd", few: "rd", other: "th" };
const ORDINALS = new Intl.PluralRules("en", { type: "ordinal" });

// The library names its options, where a page has controls.
const CONTROLS = {
  sing: "the list of verses",
  sign: "the menu of the bar",
  no_sign: "the menu of the bar",
  tempo: "the tempo control",
  piece: "the list of tunes",
  keep_repeat: "the menu of the repeat",
  within: "the time limit",
};

export function ordinal(number) {
  return number + SUFFIXES[ORDINALS.select(number)];
}

/** `4:30`, or `1:02:30` from an hour on. */
export function clock(seconds) {
  const whole = Math.round(seconds);
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const padded = (number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${padded(minutes)}` : minutes}:${padded(whole % 60)}`;
}

export function counted(number, thing) {
  return `${number.toLocaleString("en")} ${thing}${number === 1 ? "" : "s"}`;
}

export function timesInWords(times) {
  return ["never", "once", "twice"][times] ?? `${times} times`;
}

export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** A message of the library as a sentence. */
export function sentence(message) {
  const control = (_, name) => CONTROLS[name] ?? `“${name.replaceAll("_", " ")}”`;
  const text = message.replace(/the `(\w+)` option/g, control).replace(/ \[[a-z-]+\]$/, "");
  return capitalised(text) + (/[.?!]$/.test(text) ? "" : ".");
}
