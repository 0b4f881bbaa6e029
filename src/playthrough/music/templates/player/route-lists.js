// The route in words, and its problems.

import { fill, h } from "./dom.js";
import { capitalised, counted, sentence } from "./words.js";

const MOST_ROWS = 200;

export function legList(player) {
  const element = h("section");
  const row = (leg) =>
    h(
      "li",
      {},
      h(
        "button.entry.step",
        { "data-leg": leg.index, style: { "--leg": leg.colour }, onclick: () => player.goTo(leg.firstVisit) },
        h("span.badge", {}, leg.index + 1),
        h("span", {}, h("strong", {}, capitalised(leg.bars)), ` ${leg.time}`, h("small", {}, capitalised(leg.why))),
      ),
    );

  function mark() {
    element.querySelector("[aria-current]")?.removeAttribute("aria-current");
    element
      .querySelector(`[data-leg="${player.route.visits[player.visit].leg}"]`)
      ?.setAttribute("aria-current", "step");
  }

  player.addEventListener("visit", mark);
  player.addEventListener("route", () => {
    const { legs, remarks } = player.route;
    const notes = remarks.map((remark) => h("p.note", {}, sentence(remark)));
    fill(
      element,
      h("h2", {}, "Playing order"),
      h("ol.rows", {}, legs.slice(0, MOST_ROWS).map(row)),
      rest(legs, "leg"),
      notes,
    );
    mark();
  });
  return element;
}

/** `onChoose(bar)` shows the bar of a problem. */
export function problemList(player, onChoose) {
  const element = h("section", { id: "problems" });
  const row = ({ letter, severity, place, message, bar }) =>
    h(
      "li",
      {},
      h(
        `button.entry.problem.${severity}`,
        { "data-letter": letter, onclick: () => onChoose(player.route.barsAt(bar)[0]) },
        h(`span.flag.${severity}`, { "aria-label": severity }, letter),
        h("span", {}, h("strong", {}, capitalised(place)), h("small", {}, sentence(message))),
      ),
    );
  player.addEventListener("route", () => {
    const { problems } = player.route;
    const hasError = problems.some(({ severity }) => severity === "error");
    element.hidden = !problems.length;
    fill(
      element,
      h("h2", {}, hasError ? "To put right" : "Worth a look"),
      h("ul.rows", {}, problems.slice(0, MOST_ROWS).map(row)),
      rest(problems, "problem"),
      hasError && h("p.note", {}, "The route ignores a sign that has an error, so it may not be what was meant."),
    );
  });
  return element;
}

function rest(items, thing) {
  return items.length > MOST_ROWS && h("p.note", {}, `And ${counted(items.length - MOST_ROWS, `more ${thing}`)}.`);
}
