// The route under a system: a numbered line for each leg that passes through it.

import { across, h } from "./dom.js";
import { inRows } from "./rows.js";

const MOST_LEGS = 100;
const MOST_ROWS = 8;
const BADGE = 20; // pixels

/** `pixel` is the width of one in hundredths of the system. A lane says where to go on if `withOnward`. */
export function lanes(route, cells, pixel, withOnward) {
  if (route.legs.length < 2) return [];
  const spans = route.legs.slice(0, MOST_LEGS).flatMap((leg) => spanOf(leg, cells, pixel));
  const draw = (span) => lane(span, route, withOnward && span.end - span.left > 130 * pixel);
  return inRows(spans, MOST_ROWS).map((row) => h(".lane-row", {}, row.map(draw)));
}

function spanOf(leg, cells, pixel) {
  const covered = cells.filter(({ bar }) => leg.start <= bar && bar < leg.stop);
  if (!covered.length) return [];
  const [first, last] = [covered[0], covered.at(-1)];
  const right = Math.max(last.right, first.left + BADGE * pixel);
  return [
    { leg, left: first.left, end: last.right, right, begins: first.bar === leg.start, ends: last.bar === leg.stop - 1 },
  ];
}

function lane({ leg, left, end, begins, ends }, route, withOnward) {
  const next = route.legs[leg.index + 1];
  const onward = next ? `then bar ${route.label(next.start)}` : "end";
  const element = h(
    ".lane",
    { "data-leg": leg.index, style: { ...across(left, end), "--leg": leg.colour } },
    h("span.badge", {}, leg.index + 1),
    h("span.line"),
    ends && withOnward && [h("span.onward", {}, onward), h("span.line.stub")],
  );
  element.classList.toggle("begins", begins);
  element.classList.toggle("ends", ends);
  return element;
}
