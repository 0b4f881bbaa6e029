// The controls along the foot of the page.

import { h } from "./dom.js";
import { icon, iconButton } from "./icons.js";
import { lyricsLine } from "./lyrics.js";
import { RATES } from "./player.js";
import { ribbon } from "./ribbon.js";
import { clock, sentence } from "./words.js";

export function transport(player) {
  const play = h("button.round.play", { onclick: () => player.toggle() });
  const loop = iconButton("loop", "Loop", () => player.toggleLoop());
  const status = h("span", { id: "status", role: "status" });
  const time = h("span", { id: "time" });
  const rate = h("button.rate", { title: "Back to the written tempo", onclick: () => player.setRate(1) });
  const slower = iconButton("minus", "Slower", () => player.setRate(player.rate - RATES.step));
  const faster = iconButton("plus", "Faster", () => player.setRate(player.rate + RATES.step));
  const pace = h(".pace", {}, loop, h(".tempo", { role: "group", "aria-label": "Tempo" }, slower, rate, faster));
  const steps = h(
    ".steps",
    {},
    iconButton("legBack", "Previous leg", () => player.goToLegStart()),
    iconButton("back", "Previous bar", () => player.goTo(player.visit - 1)),
    play,
    iconButton("on", "Next bar", () => player.goTo(player.visit + 1)),
    iconButton("legOn", "Next leg", () => player.goToNextLeg()),
  );

  player.addEventListener("state", () => {
    const label = player.isPlaying ? "Pause" : "Play";
    play.replaceChildren(icon(label.toLowerCase()));
    play.setAttribute("aria-label", label);
    play.title = player.silence ? sentence(player.silence) : `${label} (Space)`;
    for (const button of [play, loop, slower, rate, faster]) button.disabled = Boolean(player.silence);
    rate.textContent = `${Math.round(100 * player.rate)}%`;
    rate.setAttribute("aria-label", `Tempo ${rate.textContent}; reset`);
    status.setAttribute("aria-live", player.isPlaying ? "off" : "polite");
  });
  player.addEventListener("loop", () => loop.setAttribute("aria-pressed", Boolean(player.loop)));
  player.addEventListener("time", () => {
    const { route, seconds, visit } = player;
    const elapsed = route.seconds && Math.max(seconds - route.seconds[0], 0);
    setText(status, route.describe(visit));
    setText(time, route.length ? `${clock(elapsed / player.rate)} / ${clock(route.length / player.rate)}` : "");
  });

  const place = h(".place", {}, status, time);
  return h(
    "footer.transport",
    { "aria-label": "Player" },
    ribbon(player),
    steps,
    h(".now-playing", {}, lyricsLine(player), place),
    pace,
  );
}

function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
