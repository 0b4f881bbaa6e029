// The route in playing order as one coloured band, which is also the slider for moving along it.

import { across, clamp, fill, h } from "./dom.js";

const MOST_LEGS = 200;

export function ribbon(player) {
  const legs = h(".ribbon-legs");
  const ahead = h(".ribbon-ahead");
  const looped = h(".ribbon-loop");
  const properties = { role: "slider", tabIndex: 0, "aria-label": "Place in the route", "aria-valuemin": 1 };
  const element = h(".ribbon", properties, legs, ahead, looped);

  // Where there are no times, every bar is as long as the next.
  const startOf = (visit) => {
    const { seconds, length, visits } = player.route;
    return 100 * (length ? (seconds[visit] - seconds[0]) / length : visit / visits.length);
  };

  function seek({ clientX }) {
    const { left, width } = element.getBoundingClientRect();
    const share = clamp((clientX - left) / width, 0, 1);
    const { route } = player;
    const visit = route.length
      ? route.visitAt(route.seconds[0] + share * route.length)
      : Math.floor(share * route.visits.length);
    if (visit !== player.visit) player.goTo(visit);
  }

  element.onpointerdown = (event) => {
    element.setPointerCapture(event.pointerId);
    seek(event);
  };
  element.addEventListener("pointermove", (event) => element.hasPointerCapture(event.pointerId) && seek(event));

  player.addEventListener("route", () => {
    const band = (leg) =>
      h("span", { style: { ...across(startOf(leg.firstVisit), startOf(leg.stopVisit)), "--leg": leg.colour } });
    fill(legs, player.route.legs.slice(0, MOST_LEGS).map(band));
    element.setAttribute("aria-valuemax", player.route.visits.length);
  });
  player.addEventListener("time", () => {
    const { route, seconds, visit } = player;
    ahead.style.left = `${route.length ? clamp((100 * (seconds - route.seconds[0])) / route.length, 0, 100) : startOf(visit)}%`;
    if (player.isPlaying) return; // a screen reader would talk over the music
    element.setAttribute("aria-valuenow", visit + 1);
    element.setAttribute("aria-valuetext", route.describe(visit));
  });
  player.addEventListener("loop", () => {
    const { loop } = player;
    looped.hidden = !loop;
    if (loop) Object.assign(looped.style, across(startOf(loop.first), startOf(loop.last + 1)));
  });
  return element;
}
