// What stands over a system: signs, with what is chosen at each, and the flags of problems.

import { across, clamp, h } from "./dom.js";
import { hasIcon, icon } from "./icons.js";
import { inRows } from "./rows.js";
import { capitalised, sentence, timesInWords } from "./words.js";

const LETTER = 7; // pixels, generously, since the reader's fonts are unknown
const MOST_ROWS = 5;

/** A repeat or a jump with its outcome: "Play twice", "D.C. left out". */
export function outcome({ kind, text, times, kept }) {
  if (kind === "end repeat") return `Play ${timesInWords(times)}${kept ? ", sign kept" : ""}`;
  if (times === 0) return `${text} left out`;
  return times > 1 ? `${text} ${timesInWords(times)}` : text;
}

export function isChoice(sign) {
  return sign.times !== null;
}

/**
 * The rows of tags, lowest first. `shows` is "map" for a small chart, "all" where no engraving vouches for the signs,
 * and "choices" where one does. With `onSign`, a repeat or a jump is a button.
 */
export function tags(route, cells, pixel, { shows, onSign, onProblem }) {
  const cellOf = new Map(cells.map((cell) => [cell.bar, cell]));
  const signs = route.signs.filter((sign) => isShown(sign, shows));
  const isBracket = (sign) => sign.kind === "ending" && sign.state !== "struck";
  const brackets = signs.filter(isBracket).flatMap((sign) => bracket(sign, cells));
  const taken = new Map(); // the room that is used up at each edge of a bar
  const place = (element, cell, atEnd) => {
    const edge = `${cell.bar} ${atEnd}`;
    const tag = placed(element, atEnd ? cell.right : cell.left, atEnd, taken.get(edge) ?? 0, pixel);
    taken.set(edge, (taken.get(edge) ?? 0) + tag.right - tag.left);
    return tag;
  };
  const words = signs
    .filter((sign) => !isBracket(sign) && cellOf.has(sign.bar))
    .map((sign) => place(signTag(sign, route, shows, onSign), cellOf.get(sign.bar), sign.at_end));
  const flags = route.problems.flatMap((problem) => {
    const cell = cellOf.get(route.barsAt(problem.bar)[0]);
    return cell ? [place(flag(problem, onProblem), cell, false)] : [];
  });
  const rows = inRows([...brackets, ...words, ...flags], MOST_ROWS);
  return rows.map((row) =>
    h(
      ".tag-row",
      {},
      row.map((each) => each.element),
    ),
  );
}

function isShown(sign, shows) {
  if (shows === "choices") return isChoice(sign) || sign.state !== "written";
  if (shows === "all") return true;
  const isInBarline = sign.kind.endsWith("repeat") || sign.kind === "end of movement";
  return sign.state !== "struck" && (!isInBarline || (isChoice(sign) && sign.times !== 2));
}

function bracket(sign, cells) {
  const covered = cells.filter(({ bar }) => sign.bar <= bar && bar < sign.bar + sign.bars);
  if (!covered.length) return [];
  const [left, right] = [covered[0].left, covered.at(-1).right];
  const element = h(`.bracket.${sign.state}`, { style: across(left, right) }, covered[0].bar === sign.bar && sign.text);
  return [{ element, left, right }];
}

function signTag(sign, route, shows, onSign) {
  const kind = sign.kind.replaceAll(" ", "-");
  const drawing = hasIcon(sign.kind) && icon(sign.kind);
  if (shows === "map") {
    const words = sign.kind === "end repeat" ? `${sign.times}×` : drawing || sign.text;
    return h(`span.tag.${kind}${sign.times === 0 ? ".struck" : ""}`, { title: sign.text }, words);
  }
  if (!isChoice(sign)) return h(`span.tag.pill.${sign.state}`, {}, drawing, capitalised(sign.text));
  const isLeftOut = sign.times === (sign.kind === "jump" ? 0 : 1);
  const classes = `tag.pill.choice${isLeftOut ? ".left-out" : ""}`;
  if (!onSign) return h(`span.${classes}`, {}, drawing, outcome(sign));
  const properties = {
    "aria-label": `${outcome(sign)}: ${sign.kind === "jump" ? "jump" : "repeat"} in bar ${route.label(sign.bar)}`,
    "aria-haspopup": "dialog",
    "data-key": `${kind} ${sign.bar}`,
    onclick: (event) => onSign(sign, event.currentTarget),
  };
  return h(`button.${classes}`, properties, drawing, outcome(sign));
}

function flag(problem, onProblem) {
  const text = sentence(problem.message);
  const properties = { title: text, "aria-label": `${problem.severity} ${problem.letter}: ${text}` };
  return h(`button.tag.flag.${problem.severity}`, { ...properties, onclick: () => onProblem(problem) }, problem.letter);
}

/** Inside its bar, `inset` from one of its edges, and never past an edge of the system. */
function placed(element, edge, atEnd, inset, pixel) {
  const padding = element.matches(".pill") ? 22 : element.matches(".flag, .heading") ? 16 : 6;
  const width = (element.textContent.length * LETTER + (element.querySelector("svg") ? 18 : 0) + padding) * pixel;
  const left = clamp(atEnd ? edge - inset - width : edge + inset, 0, Math.max(100 - width, 0));
  if (atEnd) element.style.right = `${Math.max(100 - left - width, 0)}%`;
  else element.style.left = `${left}%`;
  return { element, left, right: left + width };
}
