"""The tokens of one voice for each visit: navigation removed, and cuts mended."""

from collections.abc import Callable, Iterator, Sequence

from playthrough.music.cuts.cut import Cut, cuts
from playthrough.music.cuts.pass_words import Wordings
from playthrough.music.cuts.state import StateLog
from playthrough.music.formats.abc.directions import signs_in
from playthrough.music.formats.abc.markings import Openings
from playthrough.music.formats.abc.pass_words import reworded, rewordings
from playthrough.music.formats.abc.restating import restated
from playthrough.music.formats.abc.signs import Reading
from playthrough.music.formats.abc.spanners import Spanners
from playthrough.music.formats.abc.state import DEFAULTS, KEY, Key, settings
from playthrough.music.formats.abc.structure import Kind, Token, Tune, Voice
from playthrough.music.formats.abc.syntax import pieces
from playthrough.music.formats.abc.ties import held_accidentals, mend_ties, show_accidental, tie_joins
from playthrough.music.options import Style
from playthrough.music.order import PlayOrder

_SOUNDING_FIELDS = frozenset("KLMPQUVm")


def cleaned(reading: Reading, voice: Voice, index: int) -> list[Token]:
    """A bar's tokens without its navigation."""
    tokens = voice.bar(index).tokens
    if index in voice.worded:
        tokens = list(tokens)
        for words in signs_in(voice, index):
            value = tokens[words.token].value
            if (kept := reading.less_navigation(words.bar, value)) != value:
                tokens[words.token] = Token(Kind.WORDS, kept)
    return _with_labels(reading.tune, voice, index, tokens) if len(reading.tune.voices) > 1 else tokens


def _with_labels(tune: Tune, voice: Voice, index: int, tokens: list[Token]) -> list[Token]:
    """The label of a part may be written in any voice, but goes above the first."""
    if voice is not tune.voices[0]:
        return [each for each in tokens if each.name != "P"]
    if any(each.name == "P" for each in tokens):
        return tokens
    labels = [t for other in tune.voices if index in other.changed for t in other.bar(index).tokens if t.name == "P"]
    return [*labels[:1], *tokens]


def _first_hearings(
    reading: Reading, voice: Voice, order: PlayOrder, rest: Callable[[int], list[Token]]
) -> dict[int, list[Token]]:
    """The tokens of each bar that is played. Only words and fields need cleaning."""
    bars = voice.bars
    tokens = {index: bars[index].tokens if index < len(bars) else rest(index) for index in order.totals}
    for index in voice.worded.union(*(each.changed for each in reading.tune.voices)):
        if index < len(bars) and index in tokens:
            tokens[index] = cleaned(reading, voice, index)
    return tokens


class VoiceEditor:
    """Makes the tokens of one voice's bars as they are played.

    `rest` gives the tokens for a bar that this voice does not reach.
    """

    def __init__(
        self,
        reading: Reading,
        voice: Voice,
        log: StateLog[Key, str],
        openings: Openings,
        order: PlayOrder,
        style: Style,
        rest: Callable[[int], list[Token]],
    ) -> None:
        self._voice, self._log, self._order, self._style = voice, log, order, style
        self._openings = openings
        self._first = _first_hearings(reading, voice, order, rest)
        self._again = {
            index: [kept for token in tokens if (kept := self._heard_again(token))]
            for index, tokens in self._first.items()
            if len(tokens) > 1  # a token on its own is notes
        }
        if style.numbers == "played":
            for index in voice.changed & self._first.keys():
                self._first[index] = [each for each in self._first[index] if not each.value.startswith("setbarnb")]
        self._cuts = {cut.visit: cut for cut in cuts(order)}
        self._ties = tie_joins(voice, order) if "-" in reading.tune.entry.body else {}
        self.spanners = Spanners(reading.tune, voice, order)
        self.wordings = Wordings(order)
        self._rewordings = rewordings(voice, self.wordings)

    def visits(self) -> Iterator[list[Token]]:
        """A visit is given out only when the next is known, since a cut changes both."""
        order, left = self._order, list[Token]()
        seams = {*self._cuts, *self._ties, *self.spanners.seams}
        for visit, bar in enumerate([*order.bars, None]):
            entered = [] if bar is None else self._first[bar]
            if bar in self._again and order.hearings[visit] > 1:
                entered = self._again[bar]
            if visit in self._rewordings:
                entered = reworded(entered, self._rewordings[visit])
            if visit in seams:
                left, entered = self._mended(visit, left, entered)
            if visit in self._cuts and bar is not None:
                entered = self._with_state(entered, self._cuts[visit], bar)
            if visit:
                yield left
            left = entered

    def _heard_again(self, token: Token) -> Token | None:
        """Comments, titles and layout stand once; whatever bears on the sound goes with each hearing."""
        if token.kind is Kind.BREAK:
            return token._replace(text=without_comment(token.text))
        if token.kind not in (Kind.LINE, Kind.INLINE) or token.name in _SOUNDING_FIELDS:
            return token
        wanted = ("MIDI", "setbarnb") if self._style.numbers == "written" else ("MIDI",)
        is_kept = token.name == "I" and (token.value.startswith(wanted) or settings(token.name, token.value))
        return token if is_kept else None

    def _mended(self, visit: int, left: list[Token], entered: list[Token]) -> tuple[list[Token], list[Token]]:
        """The bars on both sides of the barline before a visit, with their ties and spanners made whole."""
        cut, ties = self._cuts.get(visit), self._ties.get(visit)
        bar = cut.entered if cut else None
        accidentals = held_accidentals(self._voice, bar, ties) if bar else {}
        if not (ties or accidentals or visit in self.spanners.seams):
            return left, entered
        left, entered = pieces(left), pieces(entered)
        if ties:
            mend_ties(ties, left, entered)
        for place, accidental in accidentals.items():
            show_accidental(entered, place, accidental, self._log.opening(bar or 0).get(KEY, ""))
        self.spanners.mend(visit, left, entered)
        return left, entered

    def _with_state(self, tokens: list[Token], cut: Cut, bar: int) -> list[Token]:
        """Restate what differs, after the bar's own opening lines; drop an opening field that changes nothing."""
        log = self._log
        needed, redundant = log.at_cut(cut, DEFAULTS)
        markings = self._openings.get(cut.visit, ())
        if not (needed or redundant or markings):
            return tokens
        start = next((at for at, each in enumerate(tokens) if each.kind in (Kind.NOTES, Kind.WORDS, Kind.PLAIN)), 0)
        opening: Sequence[Token] = tokens[:start]
        if self._order.hearings[cut.visit] > 1:
            idle = redundant.items()
            opening = [each for each in opening if not ((own := settings(each.name, each.value)) and idle >= set(own))]
        return [*opening, *restated(needed, log.opening(bar).get(KEY, "")), *markings, *tokens[start:]]


def without_comment(line_end: str) -> str:
    return line_end.partition("%")[0].rstrip() + "\n"
