"""What a route map shows, free of any medium: blocks of bars, their signs, and an arrow for each leg."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Literal, NamedTuple

from playthrough.errors import PlaythroughError
from playthrough.music.engine.pairing import Pairing
from playthrough.music.explanation import legs_in_words
from playthrough.music.order import Leg, PlayOrder
from playthrough.music.problems import Problem
from playthrough.music.roadmap import Roadmap
from playthrough.music.signs import (
    Coda,
    Ending,
    Fine,
    Heading,
    Jump,
    Mark,
    MovementEnd,
    RepeatEnd,
    RepeatStart,
    Segno,
    Sign,
    ToCoda,
    printed,
)

MAX_ARROWS = 100
_LONGEST_SECTION_NAME = 12  # longer ones are ids that some program made up

TagKind = Literal["segno", "coda", "words", "section", "warning", "error"]


class Block(NamedTuple):
    """Bars that are always played together, with no sign between them."""

    bars: range
    opens: bool  # with a start repeat
    closes: bool
    final: bool
    played: bool


class Tag(NamedTuple):
    """What stands above a block, at its start or its end."""

    bar: int
    kind: TagKind
    text: str
    at_end: bool = False


class Bracket(NamedTuple):
    """An ending's bracket."""

    bars: range
    text: str


class Reach(NamedTuple):
    """The bars and passes of one ending."""

    bars: range
    passes: Sequence[int]


class Arrow(NamedTuple):
    """One leg of the route."""

    number: int
    bars: range
    onward: str  # what happens at its tip
    then: int | None  # the bar played next
    words: tuple[str, str, str]  # which bars, which time through, and why


class Strip(NamedTuple):
    """All that a map shows."""

    order: PlayOrder
    blocks: Sequence[Block]
    tags: Sequence[Tag]
    brackets: Sequence[Bracket]
    arrows: Sequence[Arrow]
    problems: Sequence[tuple[str, Problem]]  # each with the letter that marks its bar

    def remarks(self) -> Iterator[str]:
        """What a stranger to the map needs to be told."""
        roadmap, legs = self.order.roadmap, len(self.order.legs)
        if legs > len(self.arrows):
            yield f"Only the first {len(self.arrows)} of {legs:,} legs are drawn."
        if any(roadmap.name(bar)[0] == "@" for block in self.blocks for bar in (block.bars[0], block.bars[-1])):
            yield "@12 is the 12th bar from the start. It names a bar that its printed number does not tell apart."
        if any(problem.severity == "error" for _, problem in self.problems):
            yield "The route ignores a sign that has an error, so it may not be what was meant."


def make_strip(order: PlayOrder, problems: Sequence[Problem]) -> Strip:
    roadmap = order.roadmap
    lettered = [(_letters(index), each) for index, each in enumerate(sorted(problems, key=lambda each: each.bar))]
    flags = [Tag(roadmap.bars_at(each.bar).start, each.severity, letter) for letter, each in lettered]
    tags = list(dict.fromkeys([*_sign_tags(roadmap), *_section_tags(roadmap), *flags]))
    brackets = [Bracket(bars, bracket_text(passes)) for bars, passes in endings_reach(roadmap).values()]
    edges = {0, len(roadmap), *(each.at for each in roadmap.marks), *(tag.bar + tag.at_end for tag in tags)}
    edges |= {tag.bar + 1 for tag in flags}
    edges |= {*order.edges, *(edge for bars, _ in brackets for edge in (bars.start, bars.stop))}
    signs = {(each.bar, type(each.sign)) for each in roadmap.marks} | {(len(roadmap) - 1, MovementEnd)}
    blocks = [
        Block(
            range(start, stop),
            opens=(start, RepeatStart) in signs,
            closes=(stop - 1, RepeatEnd) in signs,
            final=(stop - 1, MovementEnd) in signs,
            played=start in order.totals,
        )
        for start, stop in pairwise(sorted(edge for edge in edges if 0 <= edge <= len(roadmap)))
    ]
    return Strip(order, blocks, tags, brackets, list(_arrows(order)), lettered)


def clipped(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 3]}..."


def _letters(index: int) -> str:
    return (_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def _sign_tags(roadmap: Roadmap) -> Iterator[Tag]:
    for each in roadmap.marks:
        match each.sign:
            case Segno():
                yield Tag(each.bar, "segno", "segno")
            case Coda():
                yield Tag(each.bar, "coda", "coda")
            case Heading():
                yield Tag(each.bar, "section", clipped(printed(each.sign), 20))
            case Jump() | Fine() | ToCoda():
                yield Tag(each.bar, "words", printed(each.sign), at_end=True)
            case RepeatEnd(int(times)) if times != 2:
                yield Tag(each.bar, "words", f"{times}x", at_end=True)


def _section_tags(roadmap: Roadmap) -> Iterator[Tag]:
    headed = {each.bar for each in roadmap.marks if isinstance(each.sign, Heading)}
    for bar, name in roadmap.sections:
        if bar not in headed:
            yield Tag(bar, "section", clipped(name, 20))
    for plan in roadmap.plans:
        for name, bars, _ in plan.passages:
            if bars and 0 < len(name) <= _LONGEST_SECTION_NAME:
                yield Tag(bars.start, "section", name)


def endings_reach(roadmap: Roadmap) -> dict[Mark, Reach]:
    """The endings, each as far as the engine takes it to reach."""
    read = {}
    with suppress(PlaythroughError):  # signs past a limit, which a plan has kept from being walked
        read = {each.mark: each for group in Pairing(roadmap, (), []).groups() for each in group.brackets}
    reaches = {}
    for each in roadmap.marks:
        if isinstance(each.sign, Ending):
            bars = read[each].bars if each in read else range(each.at, each.at + max(each.sign.length or 1, 1))
            passes = each.sign.passes or (sorted(read[each].passes) if each in read else ())
            reaches[each] = Reach(range(bars.start, min(bars.stop, len(roadmap))), passes)
    return reaches


def bracket_text(passes: Sequence[int]) -> str:
    if len(passes) > 2 and passes[-1] - passes[0] == len(passes) - 1:
        return f"{passes[0]}-{passes[-1]}."
    return clipped(",".join(map(str, passes)) + ".", 16)


def _arrows(order: PlayOrder) -> Iterator[Arrow]:
    legs = order.legs[: MAX_ARROWS + 1]
    signs: defaultdict[int, list[Sign]] = defaultdict(list)
    for each in order.roadmap.marks:
        signs[each.at].append(each.sign)
    for index, (leg, words) in enumerate(zip(legs[:MAX_ARROWS], legs_in_words(order), strict=False)):
        if index + 1 == len(legs):
            yield Arrow(index + 1, leg.bars, "end", None, words)
        else:
            after = legs[index + 1]
            yield Arrow(index + 1, leg.bars, _onward(leg, after, signs[leg.bars.stop]), after.bars.start, words)


def _onward(leg: Leg, after: Leg, signs: Sequence[Sign]) -> str:
    """Where a stated order makes the cut, the one sign at the leg's end that leads the same way names it."""
    if after.cause and after.move != "plan":
        return _caption(after.cause.sign)
    back = after.bars.start < leg.bars.stop
    fitting = {_caption(sign) for sign in signs if isinstance(sign, RepeatEnd | Jump if back else Ending | ToCoda)}
    return fitting.pop() if len(fitting) == 1 else "go back" if back else "skip ahead"


def _caption(sign: Sign) -> str:
    return {RepeatEnd: "repeat", Ending: "skip ending", ToCoda: "to coda", Coda: "to coda"}.get(
        type(sign), printed(sign)
    )
