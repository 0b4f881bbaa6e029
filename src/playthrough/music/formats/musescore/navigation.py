"""Take the signs out of the bars."""

from copy import deepcopy
from html import escape

from playthrough.music.builder.builder import RoadmapBuilder
from playthrough.music.formats.musescore.directions import remove_words, runs, words_of
from playthrough.music.formats.musescore.edits import Edit, Edits, markup_of
from playthrough.music.formats.musescore.signs import Signs
from playthrough.music.formats.musescore.structure import Found
from playthrough.music.formats.musescore.syntax import child
from playthrough.music.words.navigation import read_words, without

# A text that also steers playback stays, without its words.
_PLAYBACK = ("tempo", "swing", "channelSwitch")


def remove_signs(edits: Edits, signs: Signs, builder: RoadmapBuilder) -> None:
    markers = [each for each in edits.sheet.find("Marker") if signs.roles(each.element)]
    barlines = [each for each in signs.repeat_barlines() if signs.clock.side(each) != "middle"]
    voltas = [each for line in signs.voltas for each in line.pieces]
    for each in (*edits.sheet.find("startRepeat", "endRepeat", "Jump", "PlayCountText"), *markers, *barlines, *voltas):
        edits.drop(each)
    for each in edits.sheet.find("Jump"):
        _keep_other_words(edits, each, builder)
    for each, words in signs.texts:
        if spans := builder.navigation_in(each.bar, words):
            _reword(edits, each, words, list(spans))


def _keep_other_words(edits: Edits, jump: Found, builder: RoadmapBuilder) -> None:
    """What a jump's text says besides, or all of it if it names a dance that is not here, stays as staff text."""
    words = words_of(jump.element)
    if read_words(words).spans and (kept := without(words, builder.navigation_in(jump.bar, words))):
        edits.always(jump, Edit("first", None, f"<StaffText><text>{escape(kept)}</text></StaffText>"))


def _reword(edits: Edits, found: Found, words: str, spans: list[tuple[int, int]]) -> None:
    edits.drop(found)
    if not without(words, spans) and next(found.element.iterchildren(*_PLAYBACK), None) is None:
        return
    copy = deepcopy(found.element)
    if (text := child(copy, "text")) is not None:
        remove_words(runs(text), spans)
    edits.always(found, Edit("before", found.element, markup_of(copy)))
