"""Ties at a cut. ABC marks only one end of a tie, so any note of its pitch takes it up."""

import re
from collections.abc import Collection, Sequence
from functools import partial
from typing import NamedTuple

from playthrough.music.cuts.ties import EdgeNote, Side, TieJoin, accidentals_due, ties_along
from playthrough.music.formats.abc.pitches import Place, alteration_of, place_of, signature
from playthrough.music.formats.abc.structure import Kind, Token, Voice
from playthrough.music.formats.abc.syntax import TIES, note_indexes, pieces
from playthrough.music.order import PlayOrder

_PITCH = re.compile(r"([\^_=]*+)([A-Ga-g])([,']*)[\d/]*(\.?-)?")
_TIE_FIRST = re.compile(r"[^A-Ga-g]*-")
_TIE_LAST = re.compile(r"(?>.*-)(?:[^A-Ga-g]*+$|.*[\]}])")  # no note follows the last tie, or one in a chord or grace
_ACCIDENTALS = {-2: "__", -1: "_", 0: "=", 1: "^", 2: "^^"}


class Head(NamedTuple):
    """One note of a chord, or a single one."""

    place: Place
    accidental: str
    is_tied: bool  # over the barline beside it


def tie_joins(voice: Voice, order: PlayOrder) -> dict[int, TieJoin[Head]]:
    """The ties that need mending, by the visit that follows them."""
    joins = ties_along(order, partial(_tied, voice), partial(_sounding, voice), marks_one_end=True)
    return {visit: join for visit, join in joins if any(join)}


def mend_ties(join: TieJoin[Head], left: list[Token], entered: list[Token]) -> None:
    """Remove the ties that join nothing. Both lists are `pieces`, and either may be empty."""
    clashing = [(start, stop) for start, stop in join.joined if _differ(start, stop)]
    if loose := [*join.loose_out, *(start for start, _ in clashing)]:
        _untie_last(left, {head.place for head in loose})
    if len(clashing) == len(join.joined):
        first = next(iter(note_indexes(entered)), 0)
        entered[:first] = [each for each in entered[:first] if each.text not in TIES]


def held_accidentals(voice: Voice, bar: int, join: TieJoin[Head] | None) -> dict[Place, str]:
    """The accidentals that ties bring into a bar as it is written, less those that `join` still brings."""
    joined = {stop.place for _, stop in join.joined} if join else set()
    bar = _first_ending(voice, bar)
    places = [note.ref.place for note in _tied(voice, bar - 1, "last")] if bar else []
    return {place: sign for place in places if place not in joined and (sign := _accidental_held(voice, bar, place))}


def _first_ending(voice: Voice, bar: int) -> int:
    """For a bar that opens a later ending, the one that opens the first: the same bar leads to both. Else itself."""
    if not voice.bar(bar).ending:
        return bar
    return next((earlier for earlier in range(bar, -1, -1) if 1 in voice.bar(earlier).ending), bar)


def show_accidental(entered: list[Token], place: Place, accidental: str, key: str) -> None:
    """Print the accidental that the first note of these `pieces` had through its tie."""
    indexes = note_indexes(entered)
    heads = [(at, found) for at in indexes for found in _PITCH.finditer(entered[at].text)]
    on_step = [(at, found) for at, found in heads if _place(found)[0] == place[0]]  # it reaches every octave
    if not on_step or on_step[0][0] != indexes[0]:
        return
    in_key = signature(key)[place[0]]
    alterations = [alteration_of(accidental)]
    for at, found in on_step[:-1]:
        is_tied_on = bool(found[4]) or _holds_tie(entered[at + 1 : at + 3])
        alterations.append(alterations[-1] if is_tied_on else in_key)
    notes = [(alteration, bool(found[1])) for alteration, (_, found) in zip(alterations, on_step, strict=True)]
    for index in reversed(accidentals_due(in_key, notes)):
        at, found = on_step[index]
        text, sign = entered[at].text, _ACCIDENTALS.get(alterations[index], accidental)
        entered[at] = Token(Kind.NOTES, text[: found.start()] + sign + text[found.start() :])


def _tied(voice: Voice, bar: int, side: Side) -> list[EdgeNote[Head]]:
    """The notes with a tie between them and one barline of their bar."""
    if not (_TIE_FIRST if side == "first" else _TIE_LAST).match(voice.bar(bar).notes):
        return []
    return [note for note in _sounding(voice, bar, side) if note.ref.is_tied]


def _sounding(voice: Voice, bar: int, side: Side) -> list[EdgeNote[Head]]:
    tokens = pieces(voice.bar(bar).tokens)
    if not (indexes := note_indexes(tokens)):
        return []
    at = indexes[0 if side == "first" else -1]
    is_all_tied = _holds_tie(tokens[:at] if side == "first" else tokens[at:])
    heads = [
        Head(_place(found), found[1], is_all_tied or (side == "last" and bool(found[4])))
        for found in _PITCH.finditer(tokens[at].text)
    ]
    return [EdgeNote(head.place, None, None, head) for head in heads]


def _place(pitch: re.Match[str]) -> Place:
    return place_of(pitch[2], pitch[3])


def _holds_tie(tokens: Sequence[Token]) -> bool:
    return any(each.text in TIES for each in tokens)


def _differ(start: Head, stop: Head) -> bool:
    """Whether two notes on one line or space are printed with different accidentals."""
    return bool(start.accidental and stop.accidental) and start.accidental != stop.accidental


def _untie_last(tokens: list[Token], loose: Collection[Place]) -> None:
    """Take the ties off some notes of the last chord. A tie on the whole chord moves to the notes that keep it."""
    for last in note_indexes(tokens)[-1:]:
        chord_tie = next((each.text for each in tokens[last:] if each.text in TIES), "")
        chord = _PITCH.sub(partial(_retied, loose, chord_tie), tokens[last].text)
        tokens[last:] = [Token(Kind.NOTES, chord), *(each for each in tokens[last + 1 :] if each.text not in TIES)]


def _retied(loose: Collection[Place], chord_tie: str, pitch: re.Match[str]) -> str:
    tie = "" if _place(pitch) in loose else pitch[4] or chord_tie
    return pitch[0].rstrip(".-") + tie


def _accidental_held(voice: Voice, bar: int, place: Place) -> str:
    """The accidental of the note that is tied into a bar, which may stand several tied bars back."""
    for earlier in range(bar - 1, -1, -1):
        if place not in (note.pitch for note in _tied(voice, earlier, "last")):
            break
        heads = [found for found in _PITCH.finditer(voice.bar(earlier).notes) if _place(found)[0] == place[0]]
        if printed := [found[1] for found in heads if found[1]]:
            return printed[-1]
        if len(heads) > 1:
            break
    return ""
