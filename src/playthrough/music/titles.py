"""The piece of a book that a number, a title or `X:205` means."""

from collections.abc import Sequence

from playthrough.errors import PlaythroughError
from playthrough.text import title_key

_LISTED = 5


def find_piece(typed: str, names: Sequence[Sequence[str]]) -> int:
    """The piece's number from 1. `names` gives each piece's titles and references, its main title first.

    Case, accents, punctuation and an article do not count. Some words of a title will do, if no other has them.
    """
    wanted = _words(typed)
    keys = [[_words(name) for name in own] for own in names]
    exact = [number for number, own in enumerate(keys, 1) if wanted in own]
    partial = [number for number, own in enumerate(keys, 1) if any(f" {wanted} " in f" {key} " for key in own)]
    found = (exact or partial) if wanted else []
    if len(found) == 1:
        return found[0]
    if found:
        raise PlaythroughError(f"several pieces are called '{typed}'; choose by number: {_listed(found, names)}")
    nearest = _nearest(wanted, keys)
    hint = f"the nearest are {_listed(nearest, names)}" if nearest else f"choose by number, from 1 to {len(names)}"
    raise PlaythroughError(f"no piece is called '{typed}'; {hint}")


def _words(name: str) -> str:
    words = title_key(name).split()
    if words[:1] == ["x"] and words[1:2] and words[1].isdecimal():
        return f"x:{words[1].lstrip('0')}"
    return " ".join(word for word in words if word != "the")


def _nearest(wanted: str, keys: Sequence[Sequence[str]]) -> list[int]:
    from difflib import get_close_matches

    numbers = {key: number for number, own in reversed(list(enumerate(keys, 1))) for key in own if key}
    return list(dict.fromkeys(numbers[key] for key in get_close_matches(wanted[:200], numbers, n=3, cutoff=0.2)))


def _listed(numbers: Sequence[int], names: Sequence[Sequence[str]]) -> str:
    shown = [f"{number} ({', '.join(filter(None, names[number - 1][:2]))})" for number in numbers[:_LISTED]]
    return ", ".join(shown) + f" and {len(numbers) - _LISTED} more" * (len(numbers) > _LISTED)
