// The player's keys. They give way to a control that has its own use for them.

export function listenToKeys({ player, barTools, panel, element }) {
  const actions = {
    ArrowRight: () => player.goTo(player.visit + 1),
    ArrowLeft: () => player.goTo(player.visit - 1),
    ArrowDown: () => player.goToNextLeg(),
    ArrowUp: () => player.goToLegStart(),
    Home: () => player.goTo(0),
    End: () => player.goTo(Infinity),
    " ": () => player.toggle(),
    l: () => player.silence || player.toggleLoop(),
    Enter: () => barTools.open(player.route.visits[player.visit].bar, { withFocus: true }),
    Escape: () => {
      barTools.cancel();
      panel.makeWay();
    },
  };
  addEventListener("keydown", (event) => {
    const isAtHand = player.route && !element.hidden && !document.querySelector("dialog[open]");
    if (!isAtHand || !actions[event.key] || event.altKey || event.ctrlKey || event.metaKey || isTaken(event)) return;
    event.preventDefault();
    actions[event.key]();
  });
}

function isTaken({ key, target }) {
  if (key === "Escape") return false;
  if (target.matches("input, select, textarea, pre")) return true;
  return (key === " " || key === "Enter") && target.matches("button, a, summary");
}
