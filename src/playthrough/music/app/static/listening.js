// What the player sounds: the notes of the route, or a recording that the score follows.

import { fill, h } from "../player/dom.js";
import { icon } from "../player/icons.js";
import { asWritten, withRecording } from "./choices.js";
import { complain, tell, withProgress } from "./notices.js";
import { Recording } from "./recording.js";
import { upload } from "./server.js";

export const RECORDING_SUFFIXES = [
  ".wav",
  ".flac",
  ".mp3",
  ".ogg",
  ".oga",
  ".opus",
  ".m4a",
  ".aiff",
  ".aif",
  ".mid",
  ".midi",
];

/** Give the player its source whenever the route changes. The notes are fetched for the latest route only. */
export function supplySound(session, player, engraver) {
  let fetching = Promise.resolve();

  async function supply(route) {
    const isLatest = () => route === session.route;
    const recording =
      isLatest() && session.recording && (await Recording.open(session.choices.recording).catch(() => null));
    if (!isLatest()) return;
    if (recording) return player.setSource(recording);
    try {
      const sound = await session.run("sound");
      if (isLatest())
        player.setSound(session.recording ? asPerformed(sound, session.view.route.seconds, route) : sound);
    } catch (error) {
      if (isLatest()) player.setSilence(error.message);
    }
  }

  session.addEventListener("change", () => {
    const { route } = session;
    if (route.seconds) fetching = Promise.all([fetching, engraver.firstPage]).then(() => supply(route));
    else player.setSilence(route.remarks[0]);
  });
}

/** A browser plays no MIDI file, so the score's own notes stand in for one, moved to its times. */
function asPerformed(sound, written, { seconds }) {
  function moved(time) {
    const visit = Math.min(
      written.findLastIndex((start) => start <= time),
      written.length - 2,
    );
    const share = (time - written[visit]) / (written[visit + 1] - written[visit] || 1);
    return seconds[visit] + share * (seconds[visit + 1] - seconds[visit]);
  }
  return {
    ...sound,
    seconds: seconds.at(-1),
    notes: sound.notes.map((note) => ({ ...note, start: moved(note.start), end: moved(note.end) })),
    lyrics: sound.lyrics.map((lyric) => ({ ...lyric, start: moved(lyric.start) })),
  };
}

export async function follow(session, file) {
  const { file: score, choices } = session;
  const work = async ({ signal, onProgress }) => {
    const key = await upload(file, "recording", { signal, onProgress });
    const onNews = ({ progress }) => progress !== undefined && onProgress(progress);
    const route = await session.run("match", { recording: key, within: undefined }, { signal, onNews });
    if (session.file !== score) return;
    session.recordings[key] = { name: file.name, route };
    session.choose(withRecording(choices, key, route.ranges));
    tell(`The score now follows ${file.name}.`);
  };
  await withProgress(`Listening to ${file.name}`, work).catch((error) =>
    complain(`${file.name} could not be followed`, error),
  );
}

export function recordingSection(session) {
  const element = h("section");
  const input = h("input", { type: "file", id: "recording-input", accept: RECORDING_SUFFIXES.join(), hidden: true });
  input.onchange = () => {
    if (input.files[0]) follow(session, input.files[0]);
    input.value = "";
  };
  session.addEventListener("change", () => {
    const { recording } = session;
    const leave = () => session.choose(asWritten(session.choices));
    element.hidden = !session.route.seconds;
    fill(
      element,
      h("h2", {}, "Recording"),
      recording
        ? h(
            ".row",
            {},
            icon("note"),
            h("strong.grow", {}, recording.name),
            h("button.chip", { "data-key": "recording", onclick: leave }, "Stop following"),
          )
        : h(
            "button.wide",
            { "data-key": "recording", onclick: () => input.click() },
            icon("note"),
            "Follow a recording",
          ),
      h(
        "p.note",
        {},
        recording
          ? "Click a bar to hear the recording from there."
          : "Or drop one on the page. The score finds the repeats that it takes, and follows it bar by bar.",
      ),
      input,
    );
  });
  return element;
}
