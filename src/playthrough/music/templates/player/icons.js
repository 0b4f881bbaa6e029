// Small drawings on a square of 24.

import { h } from "./dom.js";

const SVG = "http://www.w3.org/2000/svg";
const DRAWINGS = {
  play: { solid: "M8.5 5.6v12.8L19 12z" },
  pause: { solid: "M7.5 6H10v12H7.5zM14 6h2.5v12H14z" },
  back: { line: "M14.5 6l-6 6 6 6" },
  on: { line: "M9.5 6l6 6-6 6" },
  legBack: { line: "M6.5 6v12", solid: "M17.5 6.5v11L10 12z" },
  legOn: { line: "M17.5 6v12", solid: "M6.5 6.5v11L14 12z" },
  loop: { line: "M17 3l3 3-3 3M4 12v-2a4 4 0 0 1 4-4h12M7 21l-3-3 3-3M20 12v2a4 4 0 0 1-4 4H4" },
  minus: { line: "M6 12h12" },
  plus: { line: "M6 12h12M12 6v12" },
  smaller: { line: "M4 10.5a6.5 6.5 0 1 0 13 0 6.5 6.5 0 1 0-13 0M15.5 15.5L20 20M8 10.5h5" },
  larger: { line: "M4 10.5a6.5 6.5 0 1 0 13 0 6.5 6.5 0 1 0-13 0M15.5 15.5L20 20M8 10.5h5M10.5 8v5" },
  close: { line: "M6 6l12 12M18 6L6 18" },
  undo: { line: "M9 5l-5 5 5 5M4 10h10a5 5 0 0 1 0 10h-3" },
  redo: { line: "M15 5l5 5-5 5M20 10H10a5 5 0 0 0 0 10h3" },
  route: { line: "M4 6h12a3 3 0 0 1 0 6H8a3 3 0 0 0 0 6h12M17 15l3 3-3 3" },
  sound: { line: "M4 10v4h3.5l4.5 4V6l-4.5 4zM15.5 9a4 4 0 0 1 0 6M18 6.5a7.5 7.5 0 0 1 0 11" },
  save: { line: "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14" },
  open: { line: "M3 18V6h6l2 2.5h10V18a1 1 0 0 1-1 1H4a1 1 0 0 1-1-1z" },
  book: { line: "M12 7c-2-2-5-2-8-2v13c3 0 6 0 8 2 2-2 5-2 8-2V5c-3 0-6 0-8 2v13" },
  stand: { line: "M4 4h16v10H4zM12 14v4M8 21l4-3 4 3" },
  page: { line: "M6 3h8l4 4v14H6zM14 3v4h4M9 12h6M9 16h6" },
  people: { line: "M6 8a3 3 0 1 0 6 0 3 3 0 1 0-6 0M3 20a6 6 0 0 1 12 0M16 5.5a3 3 0 0 1 0 5M18 15a6 6 0 0 1 3 5" },
  note: {
    line: "M9.5 17V6l10-2v11",
    solid: "M5.5 17.5a2 1.7 0 1 0 4 0 2 1.7 0 1 0-4 0M15.5 15.5a2 1.7 0 1 0 4 0 2 1.7 0 1 0-4 0",
  },
  "start repeat": { line: "M11 4v16M15.5 9.5v.01M15.5 14.5v.01", solid: "M6 4h1.5v16H6z" },
  "end repeat": { line: "M13 4v16M8.5 9.5v.01M8.5 14.5v.01", solid: "M16.5 4H18v16h-1.5z" },
  segno: {
    line: "M12 6c3-4-2-5.5-4.5-2.5C4.5 8 9.5 10 12 12s7.5 4 4.5 8.5C14 23.5 9 22 12 18M19 3L5 21M5 14v.01M19 10v.01",
  },
  coda: { line: "M7 12a5 6.5 0 1 0 10 0 5 6.5 0 1 0-10 0M12 2v20M3 12h18" },
};

export function hasIcon(name) {
  return name in DRAWINGS;
}

export function icon(name) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.classList.add("icon");
  for (const [kind, outline] of Object.entries(DRAWINGS[name])) {
    const path = svg.appendChild(document.createElementNS(SVG, "path"));
    path.setAttribute("d", outline);
    path.classList.add(kind);
  }
  return svg;
}

/** A button that shows a drawing alone, and speaks its label. */
export function iconButton(name, label, onclick) {
  return h("button.round", { "aria-label": label, "data-key": label, title: label, onclick }, icon(name));
}
