// Taking it away: the downloads, and the commands that give the same files.

import { h } from "../player/dom.js";
import { icon } from "../player/icons.js";
import { tick } from "../player/tick.js";
import { sentence } from "../player/words.js";
import { complain, tell, withProgress } from "./notices.js";
import { section } from "./section.js";

const FORMATS = { musicxml: "MusicXML", musescore: "MuseScore", mei: "MEI", abc: "ABC", kern: "Humdrum kern" };
const KINDS = {
  pdf: { drawing: "page", title: "PDF", about: () => "Written out, to print or read on a tablet" },
  score: { drawing: "note", title: "Score", about: (format) => `Written out, in ${FORMATS[format]} format` },
  midi: { drawing: "sound", title: "MIDI file", about: () => "The route, with a track for each part" },
  page: { drawing: "people", title: "Rehearsal page", about: () => "One file for the whole choir, that opens offline" },
};

export function savingSections(session, synthesiser) {
  const offered = () => Object.keys(KINDS).filter((kind) => kind in session.view.downloads);
  const downloads = section(session, () => {
    const keep = (isKept) => session.choose({ ...session.choices, keep_repeats: isKept, keep_repeat: [] });
    const hasRepeats = session.route.signs.some((sign) => sign.kind === "end repeat" && sign.state !== "struck");
    const keeping = ["Keep all repeat signs", h("small", {}, "Write out only the jumps")];
    return [
      h("h2", {}, "Take it away"),
      offered().map((kind) => downloadButton(session, kind)),
      session.format !== "pdf" && printingChoices(session, synthesiser.sound?.parts ?? []),
      hasRepeats && tick("keep", keeping, Boolean(session.choices.keep_repeats), keep, { role: "switch" }),
    ];
  });
  const commands = section(session, (element) =>
    h(
      "details",
      { open: Boolean(element.querySelector("details")?.open) },
      h("summary", {}, "The same from a terminal"),
      offered().map((kind) => command(kind, session.view.downloads[kind].command)),
    ),
  );
  synthesiser.addEventListener("change", () => session.view && downloads.redraw());
  return [downloads, commands];
}

function printingChoices(session, parts) {
  const select = (name, label, entries, read) => {
    const option = ([value, text]) => h("option", { value, selected: value === session.choices[name] }, text);
    const onchange = ({ target }) => session.choose({ ...session.choices, [name]: read(target.value) || undefined });
    return h(
      "label.row",
      {},
      h("span.grow", {}, label),
      h("select", { "data-key": name, onchange }, entries.map(option)),
    );
  };
  const forPart = ["Part", h("small", {}, "Alone in the PDF, forward in the MIDI file")];
  return [
    parts.length > 1 &&
      select("part", forPart, [[0, "All"], ...parts.map(({ name }, index) => [index + 1, name])], Number),
    select(
      "paper",
      "Paper",
      [
        ["", "A4"],
        ["letter", "Letter"],
      ],
      String,
    ),
  ];
}

function downloadButton(session, kind) {
  const { drawing, title, about } = KINDS[kind];
  const words = h("span.grow", {}, h("strong", {}, title), h("small", {}, about(session.format)));
  return h(
    "button.download",
    { "data-key": kind, onclick: () => save(session, kind) },
    h("span.tile", {}, icon(drawing)),
    words,
    icon("save"),
  );
}

async function save(session, kind) {
  const { name } = session.view.downloads[kind];
  try {
    const { key, remarks } = await withProgress(`Making ${name}`, (progress) =>
      session.run("download", { kind }, progress),
    );
    h("a", { href: `files/${key}`, download: name }).click();
    tell([`${name} is in your downloads.`, ...remarks.slice(0, 3).map(sentence)].join(" "), {
      stays: remarks.length > 0,
    });
  } catch (error) {
    complain(`${name} could not be made`, error);
  }
}

function command(kind, text) {
  const copy = () => navigator.clipboard.writeText(text).then(() => tell("The command is copied."));
  const label = `Copy the command for the ${KINDS[kind].title}`;
  const button = navigator.clipboard && h("button.link", { "aria-label": label, onclick: copy }, "Copy");
  return h(
    ".command",
    {},
    h(".section-head", {}, h("small", {}, KINDS[kind].title), button),
    h("code", { "data-kind": kind }, text),
  );
}
