// The menu of a repeat or a jump, and that of the signs of a bar.

import { h } from "../player/dom.js";
import { hasIcon, icon } from "../player/icons.js";
import { tick } from "../player/tick.js";
import { capitalised, clock, counted, sentence } from "../player/words.js";
import { SIGNS, withKept, withSign, withSignRestored, withoutSign } from "./choices.js";
import { jumpSwitch, nameOf, repeatStepper, setTimes } from "./controls.js";
import { openMenu } from "./menu.js";

export function openChoiceMenu(session, { bar, kind, text }, anchor, onClose) {
  const content = () => {
    const { route } = session;
    const sign = route.signs.find((each) => each.bar === bar && each.kind === kind && each.times !== null);
    const length = [route.length && clock(route.length), counted(route.visits.length, "bar")]
      .filter(Boolean)
      .join(", ");
    return [
      sign && (kind === "jump" ? jumpSwitch(session, sign, `Take the ${text}`) : repeatControls(session, sign)),
      h("p.note", { role: "status" }, `The piece is now ${length}.`),
    ];
  };
  openMenu(
    session,
    anchor,
    `${kind === "jump" ? "Jump" : "Repeat"} in bar ${session.route.label(bar)}`,
    content,
    onClose,
  );
}

function repeatControls(session, sign) {
  const take = (isTaken) => setTimes(session, sign, isTaken ? 2 : 1);
  const keep = (isKept) => session.choose(withKept(session.choices, nameOf(session, sign), isKept));
  const keeping = ["Keep the repeat sign", h("small", {}, "It is not written out in what you save")];
  return [
    tick("take", "Take the repeat", sign.times > 1, take, { role: "switch" }),
    h(".row", {}, h("span.grow", {}, "Play it"), repeatStepper(session, sign)),
    tick("keep", keeping, sign.kept, keep, { role: "switch", disabled: Boolean(session.choices.keep_repeats) }),
  ];
}

export function openBarMenu(session, bar, anchor, onClose) {
  const content = (close) => {
    const { route } = session;
    const { name, position } = route.bars[bar];
    const change = (how, sign) => () => {
      session.choose(how(session.choices, name, sign));
      close();
    };
    const present = route.signs.filter((sign) => sign.bar === bar && sign.kind !== "heading");
    const problems = route.problems.filter((problem) => problem.bar === position);
    return [
      problems.map(({ severity, message }) => h(`p.advice.${severity}`, {}, sentence(message))),
      h(
        "ul.rows",
        {},
        present.map((sign) => presentSign(sign, change)),
      ),
      h("p.note", {}, "Add a sign"),
      h(
        ".palette",
        {},
        SIGNS.map((sign) => h("button.chip", { onclick: change(withSign, sign) }, drawing(sign), sign.text)),
      ),
    ];
  };
  openMenu(session, anchor, `Signs in bar ${session.route.label(bar)}`, content, onClose);
}

function presentSign(sign, change) {
  const text = sign.kind === "ending" && sign.state !== "struck" ? `Ending ${sign.text}` : capitalised(sign.text);
  const [action, how] = sign.state === "struck" ? ["Put back", withSignRestored] : ["Remove", withoutSign];
  const button = h("button.chip", { "aria-label": `${action} ${text}`, onclick: change(how, sign) }, action);
  return h("li.row", {}, drawing(sign), h(sign.state === "struck" ? "s.grow" : "strong.grow", {}, text), button);
}

function drawing({ kind }) {
  return hasIcon(kind) && icon(kind);
}
