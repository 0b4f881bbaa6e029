"""Sort what lies above and below the systems into text that stays with the music, and the page's own furniture."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from playthrough.music.formats.pdf.writing.strips import PageStrips, Strip

_HEAD, _FOOT = 0.1, 0.88  # shares of the page's height


class Matter(NamedTuple):
    """What a page holds beside its music."""

    heading: Strip | None  # a title, or that of a movement
    tail: Strip | None  # such as more verses
    footer: Strip | None  # such as a copyright notice


def sort_matter(pages: Sequence[PageStrips]) -> list[Matter]:
    """Page numbers and running heads are dropped, since the pages that they name are gone."""
    seen = Counter(words for page in pages for words in {_words(line) for line in page.above})
    matter = []
    for index, page in enumerate(pages):
        heading = [line for line in page.above if not _is_running_head(line, seen if index else Counter())]
        tail, footer = list(page.below), list[Strip]()
        while tail and tail[-1].top > _FOOT * tail[-1].page.ink.page.bottom and not _ends_a_block(tail):
            footer.insert(0, tail.pop())
        matter.append(Matter(_whole(heading), _whole(tail), _whole([line for line in footer if _words(line) != ""])))
    return matter


def _words(line: Strip) -> str | None:
    """The letters of a line; None if it holds no text that can be read."""
    texts = [phrase.text for phrase in line.page.phrases if line.top < phrase.box.y < line.bottom]
    return re.sub(r"(?i)page|[\W\d]", "", "".join(sorted(texts))) if texts else None


def _is_running_head(line: Strip, seen: Counter[str | None]) -> bool:
    words = _words(line)
    is_at_head = line.page.number > 0 and line.bottom < _HEAD * line.page.ink.page.bottom
    return is_at_head and words is not None and (not words or seen[words] > 1)


def _ends_a_block(lines: Sequence[Strip]) -> bool:
    """Whether the last line runs on from text that begins above the foot of the page."""
    index = len(lines) - 1
    while index and lines[index].top - lines[index - 1].bottom < (lines[index].bottom - lines[index].top) / 2:
        index -= 1
    return lines[index].top < _FOOT * lines[index].page.ink.page.bottom


def _whole(lines: Sequence[Strip]) -> Strip | None:
    return lines[0]._replace(bottom=lines[-1].bottom) if lines else None
