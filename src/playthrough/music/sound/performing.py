"""A routed piece as sound, timed by its timeline."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence

from playthrough.music.explanation import legs_in_words
from playthrough.music.formats.notes import INSTANT, Notes
from playthrough.music.formats.parts import Part, part_names
from playthrough.music.order import PlayOrder
from playthrough.music.routed import RoutedPiece
from playthrough.music.sound.events import Beats, Lyric, Marker, PlayedNote, PlayedPart
from playthrough.music.sound.instruments import INSTRUMENTS, program_of
from playthrough.music.sound.loudness import Loudness, loudness_of_parts
from playthrough.music.sound.lyrics import sung
from playthrough.music.sound.singers import find_singers
from playthrough.music.sound.sound import Sound
from playthrough.music.sound.walk import Struck, sounding
from playthrough.music.timeline.timeline import Timeline, make_timeline

_GRACE_SECONDS = 0.06


def make_sound(routed: RoutedPiece, tempo: float | str | None) -> Sound:
    timeline = make_timeline(routed, tempo=tempo, seconds=None)
    document, piece, order = routed.document, routed.piece, routed.order
    notes, parts, times = document.notes(piece), document.parts(piece), document.timing(piece)
    clock = _Clock(timeline)
    struck = sounding(order, notes, [float(each.length) for each in times])
    loudness = loudness_of_parts(order, notes, [row.start_quarters for row in timeline.rows], len(parts))
    names = part_names(parts)
    find_singers(struck, names)
    played = sorted(
        (_played_note(each, start, end, loudness[each.note.part]), each.singers)
        for each, start, end in _timed(struck, clock)
        if end > start
    )
    return Sound(
        routed.roadmap.title,
        timeline.seconds,
        tuple(map(_played_part, names, parts)),
        tuple(note for note, _ in played),
        tuple(sorted(_lyrics(order, notes, timeline, clock), key=lambda lyric: (lyric.start, lyric.part))),
        tuple(_markers(order, timeline)),
        timeline.problems,
        timeline.notes,
        routed.roadmap.bar_count,
        len(order.bars),
        tuple(Beats(times[bar].metre, strides) for bar, strides in zip(order.bars, timeline._strides, strict=True)),
        tuple(singers for _, singers in played),
    )


def _played_note(struck: Struck, start: float, end: float, loudness: Loudness) -> PlayedNote:
    return PlayedNote(round(start, 6), round(end, 6), struck.note.pitch, loudness.at(struck.start), struck.note.part)


class _Clock:
    """From quarter notes along the route to seconds."""

    def __init__(self, timeline: Timeline) -> None:
        self._quarters: list[float] = []  # where each stride begins
        self._strides: list[tuple[float, float, float]] = []  # its start in seconds, and its length in both units
        for row, strides in zip(timeline.rows, timeline._strides, strict=True):
            quarters, seconds = row.start_quarters, row.start_seconds
            for stride in strides:
                if stride.quarters:
                    self._quarters.append(quarters)
                    self._strides.append((seconds, stride.quarters, stride.seconds))
                quarters, seconds = quarters + stride.quarters, seconds + stride.seconds

    def seconds(self, quarters: float, *, ending: bool = False) -> float:
        """Where a silence parts two movements, what ends at their barline ends before it."""
        if not self._strides:
            return 0.0
        index = max(bisect_right(self._quarters, quarters + (-INSTANT if ending else INSTANT)) - 1, 0)
        start, length, lasting = self._strides[index]
        return start + lasting * min(max((quarters - self._quarters[index]) / length, 0.0), 1.0)


def _timed(struck: Sequence[Struck], clock: _Clock) -> Iterator[tuple[Struck, float, float]]:
    """Each note with its start and end in seconds. Grace notes come just before their beat, and move nothing."""
    groups: defaultdict[object, list[Struck]] = defaultdict(list)
    for each in struck:
        if each.note.grace:
            groups[each.visit, each.start, each.note.part, each.note.voice].append(each)
        else:
            yield each, clock.seconds(each.start), clock.seconds(each.end, ending=True)
    for group in groups.values():
        places = {grace: place for place, grace in enumerate(sorted({each.note.grace for each in group}))}
        first = max(clock.seconds(group[0].start) - len(places) * _GRACE_SECONDS, 0.0)
        for each in group:
            start = first + places[each.note.grace] * _GRACE_SECONDS
            is_tied = each.end > each.start
            yield each, start, clock.seconds(each.end, ending=True) if is_tied else start + _GRACE_SECONDS


def _played_part(name: str, part: Part) -> PlayedPart:
    program = program_of(part)
    return PlayedPart(name, "drums" if part.drums else INSTRUMENTS[program], program, part.drums)


def _lyrics(order: PlayOrder, notes: Notes, timeline: Timeline, clock: _Clock) -> Iterator[Lyric]:
    for visit, syllable in sung(order, notes):
        start = clock.seconds(timeline.rows[visit].start_quarters + syllable.offset)
        yield Lyric(round(start, 6), syllable.text, syllable.ends_word, syllable.part)


def _markers(order: PlayOrder, timeline: Timeline) -> Iterator[Marker]:
    visit = 0
    for leg, (bars, time, _) in zip(order.legs, legs_in_words(order), strict=True):
        yield Marker(round(timeline.rows[visit].start_seconds, 6), f"{bars}, {time}")
        visit += len(leg.bars)
