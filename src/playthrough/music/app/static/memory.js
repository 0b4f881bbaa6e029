// What a reload brings back. It is kept for each tab alone, and for this run of the app alone.

const KEY = `playthrough ${location.pathname}`;

export function recall() {
  try {
    return JSON.parse(sessionStorage.getItem(KEY));
  } catch {
    return null; // the browser allows no storage
  }
}

/** Keep the session and the player's settings whenever the page may be about to go. */
export function remember(session, { player, desk }) {
  function keep() {
    if (!session.file) return;
    const { visit, rate, loop, countsIn, synthesiser } = player;
    const settings = {
      visit,
      rate,
      loop,
      countsIn,
      muted: [...synthesiser.muted],
      forward: synthesiser.forward,
      zoom: desk.zoom,
    };
    try {
      sessionStorage.setItem(KEY, JSON.stringify({ ...session.saved, settings }));
    } catch (error) {
      console.warn("A reload will begin afresh.", error);
    }
  }
  session.addEventListener("change", keep);
  addEventListener("pagehide", keep);
  document.addEventListener("visibilitychange", keep);
}

export function restore({ visit, rate, loop, countsIn, muted, forward }, player) {
  player.setRate(rate);
  player.setCountIn(countsIn);
  player.synthesiser.mix({ muted, forward });
  if (loop?.last < player.route.visits.length) player.setLoop(loop);
  if (visit) player.goTo(visit);
}
