// The offline page: unpack what it holds, and hand that to the player.

import { widthOf } from "./pictures.js";
import { Route } from "./route.js";
import { Workspace } from "./workspace.js";

const SHRINKS_BY = 1.35; // an engraving may be this much wider than would read best

async function unpacked(base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

const { route, engravings, sound, silence } = await unpacked(document.getElementById("content").textContent);
const workspace = new Workspace({ onResize: showEngraving });
const { player, desk, panel, sections } = workspace;
let shown = null;

/** The engravings come widest first. */
function showEngraving() {
  const drawn = engravings.filter((each) => each.systems.length);
  const fitting = drawn.find((each) => widthOf(each) <= desk.wantedWidth * SHRINKS_BY) ?? drawn.at(-1) ?? engravings[0];
  if (fitting !== shown) desk.setEngraving((shown = fitting));
}

panel.add("Route", "route", sections.problems, sections.legs);
panel.add("Sound", "sound", sections.mixer);
panel.reset();
document.body.prepend(workspace.element);
player.setRoute(new Route(route));
showEngraving();
if (sound) player.setSound(sound);
else player.setSilence(silence);
