"""Roadmaps in a notation that a musician can read.

A dot is a bar. `|:` and `:|` are repeats, `:|3` has a count, `[1,2` opens an ending and `]` closes it, `||` ends a
movement, `|.` is an inferred end of one, and `=` a double bar. Anything else is printed words, with `_` for a space.
"""

from playthrough.music.builder.builder import RoadmapBuilder, parse_passes
from playthrough.music.check import findings
from playthrough.music.engine.chart import make_chart
from playthrough.music.order import follow
from playthrough.music.signs import Coda, Ending, Heading, MovementEnd, RepeatEnd, RepeatStart, Segno
from playthrough.music.words.navigation import read_words


def roadmap(written, **details):
    builder, bars, ending, doubles = RoadmapBuilder(), 0, None, set()

    def close(length):
        nonlocal ending
        if ending:
            builder.add(ending[0], Ending(ending[1], length))
        ending = None

    for token in written.split():
        if token == ".":
            bars += 1
        elif token == "=":
            doubles.add(bars - 1)
        elif token == "|:":
            builder.add(bars, RepeatStart())
        elif token.startswith(":|"):
            builder.add(bars - 1, RepeatEnd(int(token[2:]) if token[2:] else None))
        elif token.startswith("["):
            close(None)
            ending = bars, parse_passes(token)
        elif token == "]":
            close(bars - ending[0])
        elif token in ("||", "|."):
            builder.add(bars - 1, MovementEnd(firm=token == "||"))
        else:
            text = token.replace("_", " ")
            opens = any(isinstance(sign, Segno | Coda | Heading) for sign in read_words(text).signs)
            builder.add_words(bars if opens else bars - 1, text)
    close(None)
    return builder.build([str(number) for number in range(1, bars + 1)], double_bars=doubles, **details)


def path(written, **options):
    return follow(make_chart(roadmap(written), options))


def played(written, **options):
    found = path(written, **options)
    return found.roadmap.ranges(found.bars)


def problems(written):
    chart = make_chart(roadmap(written), {})
    return [(each.code, each.bar + 1) for each in findings(chart, follow(chart), as_written=True)]
