// The bar along the top: open, undo, redo, and the stand.

import { h } from "../player/dom.js";
import { icon, iconButton } from "../player/icons.js";

export function masthead(session, { onOpen, onStand }) {
  const name = h("span.file-name");
  const undo = iconButton("undo", "Undo", () => session.travel(-1));
  const redo = iconButton("redo", "Redo", () => session.travel(1));

  session.addEventListener("change", () => {
    name.textContent = session.file.name;
    undo.disabled = !session.history.canMove(-1);
    redo.disabled = !session.history.canMove(1);
  });
  addEventListener("keydown", (event) => {
    const key = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
    if (!["z", "y"].includes(key) || event.target.matches("input:not([type=checkbox])")) return;
    event.preventDefault();
    session.travel(key === "y" || event.shiftKey ? 1 : -1);
  });

  return h(
    "header.masthead",
    {},
    h("span.brand", {}, h("img", { src: "static/mark.svg", alt: "" }), h("span", {}, "playthrough")),
    h("button.quiet", { onclick: onOpen }, icon("open"), "Open"),
    name,
    undo,
    redo,
    h(
      "button.primary",
      { onclick: onStand, title: "The written-out music on the whole screen" },
      icon("stand"),
      "Play from it",
    ),
  );
}
