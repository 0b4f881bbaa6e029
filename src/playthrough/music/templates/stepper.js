"use strict";
// legs: [first bar, bar after the last]. bars: [name, system, left, width, position].
// boxes, one a position: [page, left, top, width, height], in hundredths of the page.
const { legs, bars, boxes, staffHeight } = JSON.parse(document.getElementById("data").textContent);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const systems = all(".system"), pages = all(".page"), sheet = document.querySelector(".sheet");

const visits = [], legStarts = [], heard = bars.map(() => 0);
legs.forEach(([first, stop], leg) => {
  legStarts.push(visits.length);
  for (let bar = first; bar < stop; bar++) visits.push({ bar, leg, hearing: ++heard[bar] });
});

function set(element, attributes) {
  for (const name in attributes) element.setAttribute(name, attributes[name]);
  return element;
}

function draw(parent, tag, attributes) {
  return parent.appendChild(set(document.createElementNS(sheet.namespaceURI, tag), attributes));
}

const cursor = draw(sheet, "g", { id: "cursor", class: "screen-only", fill: "#ffd43b", stroke: "#b38600" });
const frame = draw(cursor, "rect", { height: staffHeight, "fill-opacity": 0.4, "stroke-width": 1.5 });
const dot = draw(cursor, "circle", {});
const DOT = { r: 5.5, fill: "#ffd43b", stroke: "#b38600", "stroke-width": 1 };
const RING = { r: 11.5, fill: "none", stroke: "#f2b705", "stroke-width": 3.5 };
const light = set(document.createElement("div"), { id: "light" });
let now = 0;

function ordinal(number) {
  const suffixes = { one: "st", two: "nd", few: "rd", other: "th" };
  return number + suffixes[new Intl.PluralRules("en", { type: "ordinal" }).select(number)];
}

function show(visit) {
  now = Math.max(0, Math.min(visit, visits.length - 1));
  const { bar, leg, hearing } = visits[now];
  const [name, system, left, width, position] = bars[bar];
  const lane = systems[system].querySelector(`.lane[data-leg="${leg + 1}"]`);
  set(frame, { x: left, y: systems[system].dataset.y, width: Math.max(width, 2) });
  // Over the leg's number, the dot becomes a ring around it.
  const badge = Number(lane?.querySelector("circle").getAttribute("cx")), middle = left + width / 2;
  set(dot, { cy: lane?.dataset.y ?? 0, visibility: lane ? "visible" : "hidden" });
  set(dot, middle < badge + 15 ? { ...RING, cx: badge } : { ...DOT, cx: middle });
  for (const step of all(".step")) step.classList.toggle("now", Number(step.dataset.leg) === leg + 1);
  document.getElementById("status").textContent =
    `Leg ${leg + 1} of ${legs.length}: bar ${name}, ${ordinal(hearing)} time`;
  if (boxes[position - 1]) lightUp(...boxes[position - 1]);
  return lane ?? frame;
}

function lightUp(page, left, top, width, height) {
  Object.assign(light.style, { left: `${left}%`, top: `${top}%`, width: `${width}%`, height: `${height}%` });
  pages[page].append(light);
  const score = document.getElementById("score");
  const spare = Math.max(score.clientHeight - light.offsetHeight, 0);
  score.scrollTop = pages[page].offsetTop + light.offsetTop - spare / 2;
}

// The dock covers the foot of the window, so the browser's own scrolling into view would not do.
function go(visit) {
  const lane = show(visit).getBoundingClientRect();
  const hidden = lane.bottom + 12 - document.getElementById("dock").getBoundingClientRect().top;
  const above = frame.getBoundingClientRect().top - 50;
  if (hidden > 0 || above < 0) scrollBy(0, Math.max(hidden, Math.min(above, 0)));
}

// Each click on a bar goes to its next hearing.
function goToBar(isMeant) {
  const hearings = visits.flatMap(({ bar }, visit) => (isMeant(bars[bar]) ? [visit] : []));
  if (hearings.length) go(hearings.find((visit) => visit > now) ?? hearings[0]);
}

const KEYS = {
  ArrowRight: () => now + 1,
  ArrowLeft: () => now - 1,
  ArrowDown: () => legStarts[visits[now].leg + 1] ?? visits.length,
  ArrowUp: () => legStarts[visits[Math.max(now - 1, 0)].leg],
  Home: () => 0,
  End: () => visits.length,
};

function listen() {
  addEventListener("keydown", (event) => {
    if (!KEYS[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    go(KEYS[event.key]());
  });
  for (const button of all("button")) button.onclick = () => go(KEYS[button.dataset.key]());
  for (const each of all("[data-leg]")) each.onclick = () => go(legStarts[each.dataset.leg - 1]);
  all(".staff").forEach((staff, index) => {
    staff.onclick = (event) => {
      const { x } = new DOMPoint(event.clientX, event.clientY).matrixTransform(sheet.getScreenCTM().inverse());
      goToBar(([, system, left, width]) => system === index && left <= x && x < left + width);
    };
  });
  pages.forEach((page, index) => {
    page.onclick = (event) => {
      const edges = page.getBoundingClientRect();
      const x = (100 * (event.clientX - edges.left)) / edges.width, y = (100 * (event.clientY - edges.top)) / edges.height;
      const holds = ([on, left, top, width, height]) =>
        on === index && left <= x && x < left + width && top <= y && y < top + height;
      const position = boxes.findIndex(holds) + 1;
      goToBar((bar) => bar[4] === position);
    };
  });
}

if (visits.length) {
  show(0);
  listen();
}
