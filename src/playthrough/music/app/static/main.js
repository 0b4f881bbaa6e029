// The app's page: the shared player, with the app's own parts put around it.

import { h } from "../player/dom.js";
import { icon } from "../player/icons.js";
import { Workspace } from "../player/workspace.js";
import { bookSection } from "./book.js";
import { Engraver } from "./engraver.js";
import { recordingSection, supplySound } from "./listening.js";
import { masthead } from "./masthead.js";
import { recall, remember, restore } from "./memory.js";
import { listenForFiles } from "./opening.js";
import { repeatsSection, versesSection } from "./route-choices.js";
import { savingSections } from "./saving.js";
import { firstFile } from "./server.js";
import { Session } from "./session.js";
import { openBarMenu, openChoiceMenu } from "./sign-menus.js";
import { openStand } from "./stand.js";

const session = new Session();
const backToScore = () => workspace.desk.focus();
const workspace = new Workspace({
  onResize: () => engraver.refit(),
  onSign: (sign, button) => openChoiceMenu(session, sign, button, backToScore),
  barExtras: (bar, anchor) =>
    h("button", { onclick: () => openBarMenu(session, bar, anchor, backToScore) }, icon("segno"), "Signs"),
});
const { player, desk, panel, sections } = workspace;
const engraver = new Engraver(session, desk);
const welcome = document.getElementById("welcome");

const tunesTab = panel.add(
  "Tunes",
  "book",
  bookSection(session, () => panel.makeWay()),
);
panel.add("Route", "route", sections.problems, versesSection(session), repeatsSection(session), sections.legs);
panel.add("Sound", "sound", sections.mixer, recordingSection(session));
panel.add("Save", "save", savingSections(session, player.synthesiser));

function showWelcome(isShown) {
  if (isShown) player.pause();
  welcome.hidden = !isShown;
  workspace.element.hidden = isShown;
  document.getElementById("back").hidden = !session.file;
  if (isShown && session.file) document.getElementById("choose").focus();
}

function playFromIt() {
  player.pause();
  openStand(session, desk.zoom, backToScore);
}

workspace.element.prepend(masthead(session, { onOpen: () => showWelcome(true), onStand: playFromIt }));
workspace.element.hidden = true;
document.body.prepend(workspace.element);
document.getElementById("back").onclick = () => showWelcome(false);

session.addEventListener("open", () => {
  showWelcome(false);
  tunesTab.hidden = session.pieces.length < 2;
  if (tunesTab.hidden) panel.reset();
  else panel.show("Tunes");
  backToScore();
});
session.addEventListener("piece", () => {
  document.title = `${session.route.title} · playthrough`;
  player.reset();
  desk.element.scrollTo({ top: 0, behavior: "instant" });
  engraver.restart();
});
session.addEventListener("change", () => player.setRoute(session.route));
supplySound(session, player, engraver);
listenForFiles(session);

const saved = recall();
if (saved) desk.zoom = saved.settings.zoom;
if (saved || firstFile) await session.resume(saved ?? { file: firstFile });
if (!session.file) showWelcome(true);
else if (saved) restore(saved.settings, player);
remember(session, workspace);
