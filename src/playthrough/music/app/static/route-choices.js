// The panel's choices for the whole route: verses, repeats and jumps, and a time limit.

import { h } from "../player/dom.js";
import { isChoice } from "../player/tags.js";
import { tick } from "../player/tick.js";
import { clock } from "../player/words.js";
import { asWritten, isAsWritten, withLimit, withRepeats, withVerses, without } from "./choices.js";
import { jumpSwitch, repeatStepper, stepper } from "./controls.js";
import { section } from "./section.js";

const MOST_ROWS = 6; // of repeats and jumps, before the list is folded

export function versesSection(session) {
  return section(session, () => {
    const { verses } = session.view;
    if (verses.length < 2) return null;
    // Until verses are ticked, each hearing has the next.
    const hearings =
      session.route.visits.reduce((most, { hearing }) => Math.max(most, hearing), 0) / (session.choices.rounds ?? 1);
    const sung = session.choices.sing ?? verses.slice(0, hearings).map((verse) => verse.number);
    const toggle = (number) => (isSung) => {
      const chosen = session.choices.sing ?? sung;
      const numbers = verses
        .map((verse) => verse.number)
        .filter((each) => (each === number ? isSung : chosen.includes(each)));
      session.choose(withVerses(session.choices, numbers));
    };
    const row = ({ number, first_words: words }) => {
      const isSung = sung.includes(number);
      // A PDF tells its syllables, but not which of them make a word.
      const label =
        session.format === "pdf"
          ? `Verse ${number}`
          : [h("strong", {}, number), " ", h("em", {}, words.replace(/[,.;:]*$/, "…"))];
      return tick(`verse ${number}`, label, isSung, toggle(number), { disabled: isSung && sung.length === 1 });
    };
    return [h("h2", {}, "Verses"), h(".verses", { role: "group", "aria-label": "Verses" }, verses.map(row))];
  });
}

export function repeatsSection(session) {
  return section(session, (element) => {
    const { route, choices } = session;
    const signs = route.signs.filter(isChoice);
    const rows = signs.map((sign) =>
      sign.kind === "jump"
        ? jumpSwitch(session, sign, `${sign.text} in bar ${route.label(sign.bar)}`)
        : h(".row", {}, h("span.grow", {}, `Repeat in bar ${route.label(sign.bar)}`), repeatStepper(session, sign)),
    );
    const open = Boolean(element.querySelector("details")?.open);
    const reset = h("button.link", { onclick: () => session.choose(asWritten(choices)) }, "Back to as written");
    const areTaken = choices.repeats !== "none";
    const repeats = signs.filter((sign) => sign.kind === "end repeat");
    const rounds = () => session.choices.rounds ?? 1;
    const setRounds = (count) =>
      session.choose({ ...without(session.choices, "order", "recording"), rounds: count > 1 ? count : undefined });
    return [
      h(".section-head", {}, h("h2", {}, "Repeats and jumps"), !isAsWritten(choices) && reset),
      repeats.length > 1 &&
        tick("repeats", "Take the repeats", areTaken, (on) => session.choose(withRepeats(session.choices, on)), {
          role: "switch",
        }),
      rows.length > MOST_ROWS
        ? h("details", { open }, h("summary", {}, `Choose at each of ${rows.length} signs`), rows)
        : rows,
      h(".row", {}, h("span.grow", {}, "The whole piece"), stepper("The whole piece", rounds(), rounds, setRounds)),
      route.seconds && repeats.length > 0 && timeLimit(session),
    ];
  });
}

function timeLimit(session) {
  const { within = "" } = session.choices;
  const onchange = ({ target }) =>
    target.isConnected && session.choose(withLimit(session.choices, target.value.trim() || undefined));
  const input = h("input.time", {
    "data-key": "within",
    value: within,
    placeholder: "m:ss",
    autocomplete: "off",
    onchange,
  });
  return [
    h("label.row", {}, h("span.grow", {}, "Time limit"), input),
    within && h("p.note", { role: "status" }, `It fits, at ${clock(session.route.length)}.`),
  ];
}
