"""What the rarer rules change in a score. Each is loaded only if one look shows that there is something for it."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from playthrough.music.formats.musicxml.state import State
from playthrough.music.formats.musicxml.structure import Part, Parts
from playthrough.music.formats.musicxml.survey import IN_DIRECTIONS, ON_NOTES, SET_UPS
from playthrough.music.order import PlayOrder
from playthrough.music.problems import Finding

if TYPE_CHECKING:
    from playthrough.music.formats.musicxml.bar_repeats import Restyling
    from playthrough.music.formats.musicxml.pass_words import Rewording
    from playthrough.music.formats.musicxml.restating import Needless, Openings
    from playthrough.music.formats.musicxml.spanners import SpannerChange

_MARKINGS = ("words", "dynamics", "wedge", "metronome", "sound", "harmony", *SET_UPS)


def restatements(score: Parts, states: Sequence[State], order: PlayOrder) -> tuple[list["Openings"], list["Needless"]]:
    """For each part, the markings that its bars need after a cut, and those that they need not say again."""
    if not any(part.has(*_MARKINGS) for part in score.parts):
        return [{} for _ in score.parts], [{} for _ in score.parts]
    from playthrough.music.formats.musicxml.restating import openings

    return openings(score, states, order)


def spanner_changes(part: Part, order: PlayOrder) -> tuple[Mapping[int, Sequence["SpannerChange"]], list[Finding]]:
    if not _has_spanners(part):
        return {}, []
    from playthrough.music.formats.musicxml.spanners import Spanners

    spanners = Spanners(part, order)
    return spanners.changes, spanners.findings


def _has_spanners(part: Part) -> bool:
    """Whatever starts and stops on notes is one, except a tie and a tuplet."""
    if part.has(*ON_NOTES, *IN_DIRECTIONS):
        return True
    marks = (each for notations in part.element.iter("notations") for each in notations.iter("*"))
    return any(each.tag not in ("tied", "tuplet") and each.get("type") in ("start", "stop") for each in marks)


def word_changes(part: Part, order: PlayOrder) -> tuple[Mapping[int, Sequence["Rewording"]], list[Finding]]:
    if not part.has("words", "dynamics"):
        return {}, []
    from playthrough.music.cuts.pass_words import Wordings
    from playthrough.music.formats.musicxml.pass_words import rewordings

    wordings = Wordings(order)
    return rewordings(part, order, wordings), wordings.findings


def style_changes(part: Part, order: PlayOrder) -> Mapping[int, Sequence["Restyling"]]:
    if not part.has("measure-style"):
        return {}
    from playthrough.music.formats.musicxml.bar_repeats import restylings

    return restylings(part.found["attributes"], order)
