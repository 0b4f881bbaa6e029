// Bars drawn as plain boxes: the whole piece at a glance, and the score where nothing could engrave it.

import { across, h } from "./dom.js";
import { SystemView } from "./system.js";

// In pixels.
const LEAST_BLOCK = 26;
const USUAL_BLOCK = 46; // room for a number between two repeat signs
const NUMBER = 26;
const CHART_BAR = 100;
const ROUND_NUMBERS = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000];
const MOST_LINES = 8;

/** The piece in as few lines as fit. A short passage between signs gets more than its share of the room. */
export function overviewSystems(route, width) {
  const blocks = blocksOf(route);
  const count = Math.min(Math.ceil((blocks.length * USUAL_BLOCK) / width), MOST_LINES);
  return inGroups(blocks, Math.ceil(blocks.length / count)).map((line) => {
    const spare = Math.max(width - line.length * LEAST_BLOCK, 0);
    const bars = line.flat().length;
    const room = (block) => (LEAST_BLOCK + (spare * block.length) / bars) / block.length;
    return chartLine(
      route,
      line.flatMap((block) => block.map((bar) => [bar, room(block)])),
      width,
      line.map(([bar]) => bar),
    );
  });
}

/** The piece with a box for every bar. */
export function chartSystems(route, width) {
  const perLine = width < 8 * CHART_BAR ? 4 : 8;
  return inGroups([...route.bars.keys()], perLine).map((bars) =>
    chartLine(
      route,
      bars.map((bar) => [bar, 1]),
      width,
      bars,
      bars.length / perLine,
    ),
  );
}

/** Runs of bars with no sign and no cut between them. */
function blocksOf(route) {
  const edges = new Set([0, ...route.legs.flatMap((leg) => [leg.start, leg.stop])]);
  for (const sign of route.signs) edges.add(sign.bar + (sign.at_end ? 1 : 0));
  const blocks = [];
  for (const bar of route.bars.keys()) {
    if (edges.has(bar)) blocks.push([]);
    blocks.at(-1).push(bar);
  }
  return blocks;
}

function inGroups(items, size) {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
}

/** `weighted` holds each bar with its relative width, and `firsts` the bars that open a block. */
function chartLine(route, weighted, width, firsts, share = 1) {
  const total = weighted.reduce((sum, [, weight]) => sum + weight, 0);
  let edge = 0;
  const cells = weighted.map(([bar, weight]) => ({
    bar,
    left: edge,
    right: (edge += (100 * weight) / total),
    top: 0,
    height: 100,
  }));
  const pixel = 100 / (width * share);
  const opens = new Set(firsts);
  const numbered = landmarks(route, cells, opens, pixel);
  const repeated = new Set(route.signs.filter((sign) => sign.kind === "start repeat").map((sign) => sign.bar));
  const box = (cell) => {
    const classes = `.box${opens.has(cell.bar) ? ".opens" : ""}${repeated.has(cell.bar) ? ".after-repeat" : ""}`;
    return h(classes, { style: across(cell.left, cell.right) }, numbered.has(cell) && route.label(cell.bar));
  };
  const boxes = cells.filter((cell) => numbered.has(cell) || opens.has(cell.bar)).map(box);
  return new SystemView(h(".chart", { "aria-hidden": "true" }, boxes, barlines(route, cells)), cells, { share });
}

/** The cells that show their number: the first of each block, then round numbers as often as there is room. */
function landmarks(route, cells, opens, pixel) {
  const narrowest = cells.reduce((least, cell) => Math.min(least, cell.right - cell.left), 100);
  const step = ROUND_NUMBERS.find((each) => each * narrowest >= (each > 1 ? 1.4 : 1) * NUMBER * pixel);
  const isRound = (cell) => Number(route.bars[cell.bar].label) % step === 0 && cell.left + NUMBER * pixel <= 100.1;
  const chosen = [];
  for (const cell of [...cells.filter((each) => opens.has(each.bar)), ...cells.filter(isRound)]) {
    if (chosen.every((other) => Math.abs(other.left - cell.left) >= (NUMBER - 1) * pixel)) chosen.push(cell);
  }
  return new Set(chosen);
}

function barlines(route, cells) {
  return route.signs.flatMap(({ kind, bar, state }) => {
    const cell = cells[bar - cells[0].bar];
    if (!cell || state === "struck" || !(kind.endsWith("repeat") || kind === "end of movement")) return [];
    return h(`.barline.${kind.replaceAll(" ", "-")}`, {
      style: { left: `${kind === "start repeat" ? cell.left : cell.right}%` },
    });
  });
}
