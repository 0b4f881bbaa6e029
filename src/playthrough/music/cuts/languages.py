"""Which lines of lyrics are translations of others."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from itertools import pairwise

from playthrough.music.cuts.lyrics import Lyric, verse_number

Syllables = Mapping[int, Sequence[Lyric]]  # by line, from the top


def lines_by_language(lines: Syllables, stated: int | None) -> list[list[int]]:
    """For each language the lines of its verses. `stated` is how many languages the user says that there are."""
    by_tags, by_numbers = _by_tags(lines), _by_verse_numbers(lines)
    if stated is None:
        return by_tags if len(by_tags) > 1 else by_numbers
    for found in (by_tags, by_numbers):
        if len(found) == stated:
            return found
    return _divided(lines, stated)


def _by_tags(lines: Syllables) -> list[list[int]]:
    """A line is in the first language that it names."""
    languages: defaultdict[Hashable, list[int]] = defaultdict(list)
    for line, lyrics in lines.items():
        tag = next((lyric.language for lyric in lyrics if lyric.language), "")
        languages[tag.lower()].append(line)
    return list(languages.values())


def _by_verse_numbers(lines: Syllables) -> list[list[int]]:
    """A number that comes again, as in 1. 2. 1. 2. or 1. 1. 2. 2., belongs to the next language."""
    languages: defaultdict[int, list[int]] = defaultdict(list)
    seen: Counter[int] = Counter()
    language = 0
    for line, lyrics in lines.items():
        if (number := verse_number(lyrics[0])) is not None:
            language = seen[number]
            seen[number] += 1
        languages[language].append(line)
    return list(languages.values())


def _divided(lines: Syllables, count: int) -> list[list[int]]:
    """Each language has a block of lines, unless the words show that each translation stands under its verse."""
    numbers = list(lines)
    count = min(count, len(numbers))
    starts = [-(-len(numbers) * language // count) for language in range(count + 1)]  # rounded up
    in_blocks = [numbers[start:stop] for start, stop in pairwise(starts)]
    in_turn = [numbers[language::count] for language in range(count)]
    return in_turn if _likeness(in_turn, lines) > _likeness(in_blocks, lines) else in_blocks


def _likeness(languages: Sequence[Sequence[int]], lines: Syllables) -> int:
    """How many syllables each verse shares with the next in its language."""
    syllables = {line: {lyric.text.lower().strip(".,;:!?") for lyric in lyrics} for line, lyrics in lines.items()}
    return sum(len(syllables[one] & syllables[other]) for verses in languages for one, other in pairwise(verses))
