"""Give the signs that were found to the builder."""

from playthrough.music.builder.builder import RoadmapBuilder
from playthrough.music.formats.pdf.reading.movements import movement_ends
from playthrough.music.formats.pdf.structure import Layout
from playthrough.music.formats.pdf.warnings import report_doubts
from playthrough.music.roadmap import Roadmap
from playthrough.music.signs import Ending, MovementEnd, RepeatEnd, RepeatStart
from playthrough.music.words.navigation import read_words


def read_roadmap(layout: Layout, builder: RoadmapBuilder) -> Roadmap:
    for number, bar in enumerate(layout.bars):
        if bar.start_repeats:
            builder.add(number, RepeatStart())
        if bar.end_repeats:
            builder.add(number, RepeatEnd())
    for bracket in layout.brackets:
        builder.add(bracket.bars.start, Ending(bracket.passes, len(bracket.bars)))
    for direction in layout.directions:
        builder.add_words(direction.bar, direction.phrase.text, late=direction.late)
    worded = [(each.bar, sign) for each in layout.directions for sign in read_words(each.phrase.text).signs]
    for last in movement_ends(layout.bars, layout.numbering.restarts, worded):
        builder.add(last, MovementEnd(firm=False))
    report_doubts(layout, builder)
    doubles = [number for number, bar in enumerate(layout.bars) if bar.ends_section]
    finals = [number for number, bar in enumerate(layout.bars) if bar.closing == "final"]
    labels, title = layout.numbering.labels, _title(layout)
    return builder.build(labels, double_bars=doubles, final_bars=finals, title=title, starts_optional=True)


def _title(layout: Layout) -> str:
    """The largest words above the first system."""
    system = layout.bars[0].system
    above = [each for each in layout.pages[system.page].phrases if each.box.bottom < system.box.top - 3 * system.space]
    words = [each for each in above if sum(map(str.isalpha, each.text)) > 2]
    return max(words, key=lambda each: (round(each.size), -each.baseline)).text if words else ""
