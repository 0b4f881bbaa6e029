// Engraved systems as views. Each is shown as an image, in which nothing can act on the page.

import { h } from "./dom.js";
import { SystemView } from "./system.js";

export function picture({ svg, width, height }) {
  const source = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg)}`;
  return h("img", { alt: "", draggable: false, src: source, style: { "aspect-ratio": `${width} / ${height}` } });
}

export function widthOf(engraving) {
  return engraving.systems.reduce((widest, system) => Math.max(widest, system.width), 0);
}

/** `pictureOf` gives the element that shows a system. */
export function engravedSystems(engraving, route, pictureOf) {
  const widest = widthOf(engraving);
  let position = 0;
  return engraving.systems.map((system) => {
    const cells = system.bars.flatMap((box) => cellsIn(box, route.barsAt(++position)));
    return new SystemView(pictureOf(system), cells, { share: system.width / widest, page: system.page });
  });
}

/** The stretches of a split bar share its box. */
function cellsIn([left, top, width, height], bars) {
  const edge = (index) => left + (width * index) / bars.length;
  return bars.map((bar, index) => ({ bar, left: edge(index), right: edge(index + 1), top, height }));
}

/** A `pictureOf` that draws a system only when it comes near the view, since a movement has a hundred. */
export function lazyPictures(scroller) {
  const waiting = new WeakMap();
  const observer = new IntersectionObserver(
    (entries) => {
      for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
        observer.unobserve(target);
        target.append(picture(waiting.get(target)));
      }
    },
    { root: scroller, rootMargin: "120% 0px" },
  );
  return (system) => {
    const frame = h(".picture", { style: { "aspect-ratio": `${system.width} / ${system.height}` } });
    waiting.set(frame, system);
    observer.observe(frame);
    return frame;
  };
}
