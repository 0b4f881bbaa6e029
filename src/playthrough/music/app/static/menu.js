// A small dialog beside what was clicked. On a phone it rises from the foot of the screen.

import { clamp, fill, h, setStyle } from "../player/dom.js";
import { iconButton } from "../player/icons.js";

const GAP = 8; // pixels

/** `content(close)` gives what it holds, and is asked again whenever the route changes. */
export function openMenu(session, anchor, title, content, onClose) {
  const close = () => dialog.close();
  const body = h(".menu-body");
  const heading = h(".row", {}, h("h2.grow", {}, title), iconButton("close", "Close", close));
  const dialog = h("dialog.menu", { "aria-label": title }, h(".menu-card", {}, heading, body));
  const draw = () => fill(body, content(close));
  const place = anchor.getBoundingClientRect();

  const listening = new AbortController();
  for (const kind of ["change", "refusal"]) session.addEventListener(kind, draw, { signal: listening.signal });
  session.addEventListener("piece", () => (listening.abort(), close()), { signal: listening.signal });
  dialog.addEventListener("click", (event) => event.target === dialog && close());
  dialog.onclose = () => {
    listening.abort();
    dialog.remove();
    if (document.activeElement === document.body) onClose();
  };

  draw();
  document.body.append(dialog);
  dialog.showModal();
  body.querySelector("button:enabled, input")?.focus();
  const { offsetWidth: width, offsetHeight: height } = dialog;
  const below = Math.min(place.bottom, place.top + 60) + GAP;
  setStyle(dialog, {
    "--left": `${clamp(place.left + place.width / 2 - width / 2, GAP, innerWidth - width - GAP)}px`,
    "--top": `${clamp(below, GAP, innerHeight - height - GAP)}px`,
  });
}
