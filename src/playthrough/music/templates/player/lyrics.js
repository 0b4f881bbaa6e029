// The line that is being sung, with the words that are reached lit.

import { fill, h } from "./dom.js";

const SHORTEST_LINE = 16; // letters
const LONGEST_LINE = 38;
const LONG_REST = 4; // seconds
const READ_AHEAD = 0.25;

export function lyricsLine(player) {
  const element = h("p.lyrics", { "aria-hidden": "true", hidden: true });
  const { synthesiser } = player;
  let lines = [];
  let shown = null;

  function show() {
    element.hidden = !lines.length || (player.source !== null && player.source !== synthesiser);
    const line = lines.findLast(([first]) => first.start - READ_AHEAD <= player.seconds) ?? lines[0] ?? [];
    if (line !== shown)
      fill(
        element,
        line.map(({ text, ends_word }) => h("span", {}, ends_word ? `${text} ` : text)),
      );
    shown = line;
    line.forEach(({ start }, index) =>
      element.children[index].classList.toggle("sung", player.isPlaying && start <= player.seconds),
    );
  }

  synthesiser.addEventListener("change", () => {
    lines = inLines(wordsToFollow(synthesiser));
    show();
  });
  player.addEventListener("time", show);
  return element;
}

/** Those of the part that is brought forward, or else of the highest part that has any. */
function wordsToFollow({ sound, forward }) {
  const lyrics = sound?.lyrics ?? [];
  const singers = new Set(lyrics.map((each) => each.part));
  const part = singers.has(forward) ? forward : Math.min(...singers);
  return lyrics.filter((each) => each.part === part);
}

function inLines(syllables) {
  const lines = [];
  let letters = 0;
  syllables.forEach((syllable, index) => {
    const before = syllables[index - 1];
    const endsPhrase = letters >= SHORTEST_LINE && /[,.;:!?]\W*$/.test(before.text);
    if (
      !before ||
      (before.ends_word && (endsPhrase || letters >= LONGEST_LINE || syllable.start - before.start > LONG_REST))
    ) {
      lines.push([]);
      letters = 0;
    }
    lines.at(-1).push(syllable);
    letters += syllable.text.length + (syllable.ends_word ? 1 : 0);
  });
  return lines;
}
