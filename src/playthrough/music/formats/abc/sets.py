"""Tunes that are written out, joined into one: a set."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple

from playthrough.errors import PlaythroughError
from playthrough.files import decode
from playthrough.music.cuts.upbeats import Join, join
from playthrough.music.formats.abc.book import declared_charset, entries
from playthrough.music.formats.abc.breaks import VoiceText
from playthrough.music.formats.abc.restating import field, restated
from playthrough.music.formats.abc.scanner import scan
from playthrough.music.formats.abc.set_bars import INVISIBLE, SetBar, set_bars
from playthrough.music.formats.abc.state import DEFAULTS, KEY, METRE, TEMPO, UNIT, Key, opening_state
from playthrough.music.formats.abc.structure import Kind, Token

_CREDITS = "COSBDZ"  # composer, origin, source, book, disc and transcriber
_STAVES = re.compile(r"(?m)^(?:V:|%%score|%%staves).*\n")
_USUAL_TEMPO = "1/4=120"


class SetTune(NamedTuple):
    """One tune of a set, as the programme hands it over."""

    file: str
    title: str
    played: bytes  # a file with this tune alone, as it is played
    strains: Collection[Fraction]  # where each strain and round begins, in quarter notes
    tempo: str | None  # in place of its own


class _Tune:
    """A tune of a set, scanned again, with the bars of each voice."""

    def __init__(self, given: SetTune) -> None:
        self.given = given
        self.scanned = scan(next(entries(decode(given.played, declared_charset(given.played))[0])))
        self.voices = [voice for voice in self.scanned.voices if voice.bars]
        self.bars = [set_bars(self.scanned, voice) for voice in self.voices]
        tempo = {TEMPO: given.tempo} if given.tempo else {}
        self.openings = [opening_state(self.scanned, voice) | tempo for voice in self.voices]


def write_set(given: Sequence[SetTune]) -> tuple[bytes, list[str]]:
    """One tune in UTF-8, and a warning for each tune that loses an upbeat."""
    tunes = list(map(_Tune, given))
    _require_same_voices(tunes)
    warnings = list(dict.fromkeys(_join_strains(tunes)))
    voices = [_voice(tunes, number) for number in range(len(tunes[0].voices))]
    return "".join([_header(tunes), *voices]).encode(), warnings


def _require_same_voices(tunes: Sequence[_Tune]) -> None:
    for tune in tunes:
        title, file = tune.given.title, tune.given.file
        if len(tune.voices) != len(tunes[0].voices):
            counts = f"'{title}' has {len(tune.voices)}, and '{tunes[0].given.title}' has {len(tunes[0].voices)}"
            raise PlaythroughError(f"the tunes of a set need the same number of voices; {counts}", file=file)
        if len(set(map(len, tune.bars))) > 1:
            raise PlaythroughError(f"a voice of '{title}' stops early; fill it with rests", file=file)


def _join_strains(tunes: Sequence[_Tune]) -> Iterator[str]:
    """Make each upbeat complete the bar before it, in all voices alike."""
    before: Sequence[SetBar] = ()
    filled = Fraction()
    for tune in tunes:
        starts = accumulate((bar.length for bar in tune.bars[0]), initial=Fraction())
        for start, bars in zip(starts, zip(*tune.bars, strict=True), strict=False):
            lead, joined = bars[0], Join(shares_bar=bool(before) and before[0].barline in ("", INVISIBLE))
            if before and before[0].full and lead.full and (not start or start in tune.given.strains):
                joined = join(filled, before[0].full, min(bar.last_note for bar in before), lead.length, lead.full)
            for bar, following in zip(before, bars, strict=False):
                _close(bar, following, joined, ends_tune=not start)
            filled = lead.length + (filled - joined.shortened + joined.rest) * joined.shares_bar
            before = bars
            if joined.drops_upbeat:
                before = ()
                for bar in bars:
                    bar.silence()
                yield f"{tune.given.file}: an upbeat of '{tune.given.title}' is left out, where the bar before is full"


def _close(bar: SetBar, following: SetBar, joined: Join, *, ends_tune: bool) -> None:
    bar.shorten(joined.shortened)
    bar.add_rest(joined.rest)
    if joined.shares_bar:
        bar.run_on(following)
    elif ends_tune:
        bar.barline = "||"
    elif bar.barline in ("", "|]", INVISIBLE):
        bar.barline = "|"


def _header(tunes: Sequence[_Tune]) -> str:
    state = tunes[0].openings[0]
    titles = " / ".join(dict.fromkeys(tune.given.title for tune in tunes))
    fields = [f"{name}:{state[name, '']}\n" for name in "MLQ" if (name, "") in state]
    staves = _STAVES.findall(tunes[0].scanned.entry.header)
    return "".join(["X:1\n", f"T:{titles}\n", *fields, *staves, f"K:{state.get(KEY, 'none')}\n"])


def _voice(tunes: Sequence[_Tune], number: int) -> str:
    first = tunes[0].voices[number]
    lines = VoiceText(sorted({each.name for tune in tunes for each in tune.voices[number].underlays}))
    if first.declaration or len(tunes[0].voices) > 1:
        lines.add_bar([Token(Kind.LINE, f"V:{first.declaration or first.name}")], "", {})
    held: Mapping[Key, str] = {}
    for tune in tunes:
        bars = tune.bars[number]
        if number == 0:
            lines.add_bar(list(_heading(tune, is_first=tune is tunes[0])), "", {})
        _state_opening(bars, tune.openings[number], held, with_tempo=number == 0)
        for bar in bars:
            is_last = tune is tunes[-1] and bar is bars[-1]
            lines.add_bar(bar.tokens, "|]" if is_last else bar.barline, bar.rows)
            if bar.line_end and bar is not bars[-1]:
                lines.end_line(bar.line_end)
        lines.end_line()
        lines.add_bar([token for token in tune.voices[number].tail.tokens if token.name == "W"], "", {})
        held = tune.openings[number] | bars[-1].state
    return lines.text()


def _heading(tune: _Tune, *, is_first: bool) -> Iterator[Token]:
    if not is_first:
        yield Token(Kind.LINE, f"T:{tune.given.title}")
    yield from (Token(Kind.LINE, f"% {name}:{value}") for name, value in tune.scanned.fields if name in _CREDITS)


def _state_opening(
    bars: Sequence[SetBar], opening: Mapping[Key, str], held: Mapping[Key, str], *, with_tempo: bool
) -> None:
    """State a tune's key, metre and tempo, and undo what the tune before has set. The header has the first tune's."""
    state = {key: value for key, value in DEFAULTS.items() if key in held} | dict(opening)
    if not held:
        bars[0].tokens[:0] = restated(
            {k: v for k, v in state.items() if k not in (KEY, METRE, UNIT)}, state.get(KEY, "none")
        )
        return
    metre = state.pop(METRE, "none")
    tokens = restated(state, "none")
    if with_tempo and (TEMPO in state or TEMPO in held):
        tokens.append(field("Q", state.get(TEMPO, _USUAL_TEMPO)))
    # An upbeat belongs to a bar of the tune before, and so to its metre.
    waits = metre != held.get(METRE) and len(bars) > 1 and bars[0].length < (bars[0].full or 0)
    (bars[1].tokens if waits else tokens).insert(0, field("M", metre))
    bars[0].tokens[:0] = tokens
