"""Read the roadmap of a score."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from playthrough.music.builder.builder import RoadmapBuilder
from playthrough.music.formats.musescore.anchors import spanners_of_kind
from playthrough.music.formats.musescore.directions import words_of
from playthrough.music.formats.musescore.durations import Clock
from playthrough.music.formats.musescore.structure import Found, Sheet
from playthrough.music.formats.musescore.syntax import child, text_of, whole
from playthrough.music.formats.musescore.voltas import read_endings
from playthrough.music.formats.xml import Element
from playthrough.music.roadmap import Roadmap
from playthrough.music.signs import (
    Coda,
    Fine,
    Heading,
    Jump,
    MovementEnd,
    RepeatEnd,
    RepeatStart,
    Segno,
    ToCoda,
)
from playthrough.music.words.headings import opens_with_a_name
from playthrough.music.words.navigation import read_words

Role = type[Segno | Coda | ToCoda | Fine]
TEXTS = ("StaffText", "SystemText", "Expression", "RehearsalMark", "Tempo")
OPENING_BARLINES = frozenset({"start-repeat", "end-start-repeat"})
CLOSING_BARLINES = frozenset({"end-repeat", "end-start-repeat"})
REPEAT_BARLINES = OPENING_BARLINES | CLOSING_BARLINES
_FINAL_BARLINES = ("end", "double-heavy")
_USUAL_ROLES: dict[str, Role] = {
    "segno": Segno,
    "varsegno": Segno,
    "coda": ToCoda,
    "codab": Coda,
    "varcoda": Coda,
    "codetta": Coda,
    "fine": Fine,
}


class Signs:
    """Every sign of one sheet, found once for reading the roadmap and for removing them."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.clock = sheet, Clock(sheet)
        self.voltas = spanners_of_kind(sheet, "Volta")
        self.texts = [(each, words_of(each.element)) for each in sheet.find(*TEXTS)]
        self.barlines = [(each, text_of(each.element, "subtype")) for each in sheet.find("BarLine")]
        self._roles: defaultdict[str, dict[Role, None]] = defaultdict(dict)
        for each in self.sheet.find("Jump"):
            target, stop, coda = _labels(each.element)
            self._roles[target][Segno] = self._roles[stop][ToCoda if coda else Fine] = self._roles[coda][Coda] = None

    def roles(self, marker: Element) -> list[Role]:
        """What jumps use a marker for; if none names it, what its label or its words usually mean."""
        label = text_of(marker, "label")
        if label and self._roles.get(label):
            return list(self._roles[label])
        printed = [type(s) for s in read_words(words_of(marker)).signs if isinstance(s, Segno | Coda | ToCoda | Fine)]
        if label in _USUAL_ROLES and printed not in ([Fine], [ToCoda]):  # a bare symbol leaves its role open
            return [_USUAL_ROLES[label]]
        return printed

    def opens_movement(self, bar: int) -> bool:
        return bar in self._openings

    @cached_property
    def _openings(self) -> set[int]:
        metres = {each.bar for each in self.sheet.find("TimeSig") if self.clock.side(each) == "start"}
        return metres & {each.bar for each, _ in self.texts}

    def repeat_barlines(self) -> list[Found]:
        return [each for each, subtype in self.barlines if subtype in REPEAT_BARLINES]

    def inner_repeat_barlines(self) -> list[Found]:
        return [each for each in self.repeat_barlines() if self.clock.side(each) == "middle"]


def read_roadmap(signs: Signs, builder: RoadmapBuilder, labels: Sequence[str], positions: Sequence[int]) -> Roadmap:
    """`labels` are those of the written bars, and `positions` give the written bar of each one in the sheet."""
    sheet = signs.sheet
    for _, bar, _ in sheet.find("startRepeat"):
        builder.add(bar, RepeatStart())
    for _, bar, element in sheet.find("endRepeat"):
        builder.add(bar, RepeatEnd(max(whole(element, 2), 1)))
    for bar, ending in read_endings(signs.clock, signs.voltas):
        builder.add(bar, ending, "playback")
    for _, bar, element in sheet.find("Marker"):
        for role in signs.roles(element):
            builder.add(bar, _marker(element, role))
    for _, bar, element in sheet.find("Jump"):
        _add_jump(bar, element, builder)
    _add_frame_headings(sheet, builder)
    _add_words(signs, builder)
    for following in sheet.section_breaks.keys() - {sheet.size}:
        builder.add(following - 1, MovementEnd())
    _add_repeat_barlines(signs, builder)
    return builder.build(
        [labels[position - 1] for position in positions],
        double_bars=_closed_by(signs, ("double", *_FINAL_BARLINES)),
        final_bars=_closed_by(signs, _FINAL_BARLINES),
        fermatas=_barline_fermatas(signs) if builder.has_jumps else (),
        opens_movement=signs.opens_movement,
        positions=positions,
        title=_title(sheet),
    )


def _add_repeat_barlines(signs: Signs, builder: RoadmapBuilder) -> None:
    """A repeat barline counts though its bar lacks the flag that MuseScore plays by."""
    for bar in _closed_by(signs, CLOSING_BARLINES):
        builder.add(bar, RepeatEnd())
    for bar in _closed_by(signs, OPENING_BARLINES):
        builder.add(bar + 1, RepeatStart())
    for each in signs.inner_repeat_barlines():
        message = "this repeat sign cuts through a tuplet or a repeated bar, so it is only drawn; split the bar there"
        builder.report("programs-differ", each.bar, message)


def _closed_by(signs: Signs, subtypes: Collection[str]) -> set[int]:
    return _bars_closed(signs, [each for each, subtype in signs.barlines if subtype in subtypes])


def _barline_fermatas(signs: Signs) -> set[int]:
    """Version 2 keeps such a fermata in its barline; later ones put it after the last note."""
    if not signs.sheet.flat:
        return {each.bar for each in signs.sheet.find("Fermata") if signs.clock.side(each) == "end"}
    barlines = signs.sheet.find("BarLine")
    return _bars_closed(
        signs, [each for each in barlines if "fermata" in each.element.findtext("Articulation/subtype", "")]
    )


def _bars_closed(signs: Signs, barlines: Sequence[Found]) -> set[int]:
    sides = [(each.bar, signs.clock.side(each)) for each in barlines]
    return {bar if side == "end" else bar - 1 for bar, side in sides if side != "middle"}


def _marker(element: Element, role: Role) -> Segno | Coda | ToCoda | Fine:
    sign = role(text_of(element, "label") or None)
    times = [each.time for each in read_words(words_of(element)).signs if isinstance(each, ToCoda | Fine)]
    return replace(sign, time=times[0]) if times and isinstance(sign, ToCoda | Fine) else sign


def _add_jump(bar: int, element: Element, builder: RoadmapBuilder) -> None:
    words = words_of(element)
    if not text_of(element, "jumpTo"):
        builder.add_words(bar, words)
    elif any(isinstance(sign, Jump) for sign in read_words(words).signs):
        builder.add_words(bar, words, [_jump(element)])
    else:
        builder.add(bar, _jump(element), "playback")


def _add_frame_headings(sheet: Sheet, builder: RoadmapBuilder) -> None:
    """A frame may head a dance or its trio. The title of the whole file is no such heading."""
    for bar, frames in sheet.frames.items():
        for text in (text for frame in frames for text in frame.iter("Text")):
            if (bar or text_of(text, "style").lower() != "title") and opens_with_a_name(words_of(text)):
                for sign in read_words(words_of(text)).signs:
                    if isinstance(sign, Heading):
                        builder.add(bar, sign, "words")


def _labels(jump: Element) -> tuple[str, str, str]:
    return text_of(jump, "jumpTo"), text_of(jump, "playUntil"), text_of(jump, "continueAt")


def _jump(element: Element) -> Jump:
    target, stop, coda = _labels(element)
    plays_on = stop in ("end", "")
    return Jump(
        to="start" if target == "start" else "segno",
        label=None if target == "start" else target,
        until=None if plays_on else "coda" if coda else "fine",
        stop=None if plays_on else stop,
        coda=None if plays_on else coda or None,
        repeats=bool(whole(child(element, "playRepeats"))) or None,
        stored_without_stop=plays_on,
    )


def _add_words(signs: Signs, builder: RoadmapBuilder) -> None:
    for each, words in signs.texts:
        drawn_coda = any(isinstance(sign, Coda) for sign in read_words(words).signs)
        late = drawn_coda and 2 * signs.clock.event(each).offset >= signs.sheet.length(each.bar)
        builder.add_words(each.bar, words, late=late)
        if each.element.tag == "RehearsalMark":
            builder.add_section(each.bar, words)


def restarts(sheet: Sheet) -> set[int]:
    """The bars at which MuseScore counts from 1 again."""
    breaks = sheet.section_breaks.items()
    return {0, *(bar for bar, element in breaks if whole(child(element, "startWithMeasureOne"), 1))}


def uncounted_bars(sheet: Sheet) -> set[int]:
    return {bar for _, bar, element in sheet.find("irregular") if whole(element, 1)}


def bar_labels(sheet: Sheet) -> list[str]:
    """A bar left out of the count is 0 as an upbeat, and elsewhere X1, X2, as in MuseScore's own exports."""
    uncounted = uncounted_bars(sheet)
    offsets = {bar: whole(element) for _, bar, element in sheet.find("noOffset")}
    firsts, labels, number, extras = restarts(sheet), [], 0, 0
    for bar in range(sheet.size):
        number = (0 if bar in firsts else number) + offsets.get(bar, 0) + (bar not in uncounted)
        is_extra = bar in uncounted and bar not in firsts
        extras += is_extra
        labels.append(f"X{extras}" if is_extra else str(number))
    return labels


def _title(sheet: Sheet) -> str:
    return next((" ".join(title.split()) for title in _titles(sheet) if title.strip()), "")


def _titles(sheet: Sheet) -> Iterator[str]:
    """The printed ones, and then those that the file only stores."""
    for frame in sheet.frames.get(0, ()):
        yield from (words_of(text) for text in frame.iter("Text") if text_of(text, "style").lower() == "title")
    tags = {tag.get("name"): tag.text or "" for tag in sheet.score.iterchildren("metaTag")}
    yield from (tags.get("movementTitle", ""), tags.get("workTitle", ""))
