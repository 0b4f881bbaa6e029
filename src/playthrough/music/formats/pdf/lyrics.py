"""The lines of lyrics in each bar of a PDF."""

from collections import defaultdict

from playthrough.music.cuts.lyrics import Lyric, Lyrics
from playthrough.music.formats.pdf.reading.lyrics import lyrics_of
from playthrough.music.formats.pdf.structure import Layout


def read_lyrics(layout: Layout) -> Lyrics:
    """Those under the highest staff that has any. Notes are not read, so a line's words in a bar count as one."""
    texts: defaultdict[int, defaultdict[int, str]] = defaultdict(lambda: defaultdict(str))
    for page in layout.pages:
        lyrics = lyrics_of(page)
        for system in page.systems:
            sung = next((lyrics[staff] for staff in system.staves if staff in lyrics), [])
            for line, phrases in enumerate(sung):
                for phrase in phrases:
                    for letter in (letter for letter in phrase.letters if letter.text.isalpha()):
                        words = texts[layout.bars.span_at(system, letter.box.x).bar]
                        words[line] += " " * (letter is phrase.letters[0]) + letter.text
    return {bar: [Lyric(0, 0, 0, line, text) for line, text in sorted(texts[bar].items())] for bar in sorted(texts)}
