// The controls of a repeat and of a jump, as the menus and the panel both show them.

import { h } from "../player/dom.js";
import { iconButton } from "../player/icons.js";
import { tick } from "../player/tick.js";
import { timesInWords } from "../player/words.js";
import { byHand, withJump, withTimes } from "./choices.js";

const MOST_TIMES = 99;

export function nameOf(session, sign) {
  return session.route.bars[sign.bar].name;
}

export function setTimes(session, sign, times) {
  session.choose(withTimes(byHand(session.choices, session.route), nameOf(session, sign), times));
}

/** `now()` is asked at each click, since a second may come before the answer to the first. */
export function stepper(what, shown, now, set) {
  const step = (by) => () => now() + by >= 1 && now() + by <= MOST_TIMES && set(now() + by);
  return h(
    ".stepper",
    { role: "group", "aria-label": what },
    iconButton("minus", `${what}: fewer times`, step(-1)),
    h("output", {}, timesInWords(shown)),
    iconButton("plus", `${what}: more times`, step(1)),
  );
}

export function repeatStepper(session, sign) {
  const now = () => session.choices.times?.[nameOf(session, sign)] ?? sign.times;
  return stepper(`Repeat in bar ${session.route.label(sign.bar)}`, sign.times, now, (times) =>
    setTimes(session, sign, times),
  );
}

export function jumpSwitch(session, sign, label) {
  const take = (isTaken) =>
    session.choose(withJump(byHand(session.choices, session.route), nameOf(session, sign), isTaken));
  return tick(`jump ${sign.bar}`, label, sign.times > 0, take, { role: "switch" });
}
