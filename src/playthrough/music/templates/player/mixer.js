// The parts, each of which can be muted or brought forward, and the count-in.

import { fill, h } from "./dom.js";
import { tick } from "./tick.js";
import { sentence } from "./words.js";

export function mixer(player) {
  const element = h("section");
  const { synthesiser } = player;

  function row({ name }, part) {
    const { muted, forward } = synthesiser;
    const toggle = (text, label, isOn, onclick) =>
      h("button.chip", { "aria-label": label, "data-key": `${text} ${part}`, "aria-pressed": isOn, onclick }, text);
    const others = [...muted].filter((each) => each !== part);
    const mute = () => synthesiser.mix({ muted: muted.has(part) ? others : [...muted, part] });
    const bring = () => synthesiser.mix({ muted: others, forward: forward === part ? null : part });
    return h(
      "li.row",
      {},
      h("span.grow", {}, name),
      synthesiser.sound.parts.length > 1 && toggle("Forward", `Bring ${name} forward`, forward === part, bring),
      toggle("Mute", `Mute ${name}`, muted.has(part), mute),
    );
  }

  function show() {
    const parts = synthesiser.sound?.parts ?? [];
    element.hidden = player.source !== null && player.source !== synthesiser;
    fill(
      element,
      h("h2", {}, "Parts"),
      player.silence && h("p.note", {}, sentence(player.silence)),
      h("ul.rows", {}, parts.map(row)),
      parts.length > 1 && h("p.note", {}, "Bring your part forward to learn it. Mute it to sing it alone."),
      parts.length > 0 &&
        tick("count-in", "Count a bar in", player.countsIn, (isOn) => player.setCountIn(isOn), { role: "switch" }),
    );
  }

  synthesiser.addEventListener("change", show);
  player.addEventListener("state", show);
  return element;
}
