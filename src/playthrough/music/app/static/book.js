// The tunes of a book.

import { fill, h } from "../player/dom.js";
import { counted } from "../player/words.js";

const MOST_ROWS = 300;
const SEARCHED_FROM = 9;

export function bookSection(session, onChosen) {
  const heading = h("h2");
  const search = h("input.search", {
    type: "search",
    placeholder: "Find a tune",
    "aria-label": "Find a tune",
    oninput: draw,
  });
  const list = h("div");

  function row({ number, title, bars }) {
    const onclick = () => {
      if (number !== session.choices.piece) session.choose({ piece: number });
      onChosen();
    };
    const current = number === session.choices.piece && { "aria-current": "true" };
    const words = h("span.grow", {}, h("strong", {}, title || `Tune ${number}`), h("small", {}, counted(bars, "bar")));
    return h(
      "li",
      {},
      h("button.entry.tune", { "data-key": number, onclick, ...current }, h("span.number", {}, number), words),
    );
  }

  function draw() {
    const wanted = folded(search.value.trim());
    const found = session.pieces.filter(
      ({ number, title }) => folded(title).includes(wanted) || String(number) === wanted,
    );
    const rest =
      found.length > MOST_ROWS && `And ${counted(found.length - MOST_ROWS, "more tune")}; type a part of a title.`;
    heading.textContent = counted(session.pieces.length, "tune");
    search.hidden = session.pieces.length < SEARCHED_FROM;
    fill(
      list,
      h("ol.rows", {}, found.slice(0, MOST_ROWS).map(row)),
      h("p.note", {}, found.length ? rest : "No tune has that title."),
    );
  }

  session.addEventListener("open", () => (search.value = ""));
  session.addEventListener("piece", draw);
  return h("section", {}, heading, search, list);
}

function folded(text) {
  return text
    .normalize("NFD")
    .replace(/\p{Mark}/gu, "")
    .toLowerCase();
}
