"""Dates as people type them. Whether day or month comes first is settled by the whole column."""

import datetime
import re
from collections.abc import Iterable
from contextlib import suppress

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = re.compile(rf"(?<![a-z])({'|'.join(_MONTHS)})", re.IGNORECASE)
_TIME = re.compile(r"[T ]\d{1,2}:\d\d.*")
_LOOKS_LIKE_DATE = re.compile(
    r"(\d\d?([-/.])\d\d?\2(19|20)\d\d|(19|20)\d\d-[01]\d-[0-3]\d)([T ]\d\d?:.*)?|\d\d?/\d\d?/\d\d|4\d{4}"
)
ISO = re.compile(r"\d{4}-\d\d-\d\d")


def looks_like_date(text: str) -> bool:
    """Whether this is what a spreadsheet makes of a cell such as `4-7`: `7-Apr`, `4/7/2024` or `45389`."""
    return len(text) > 4 and bool(_LOOKS_LIKE_DATE.fullmatch(text) or (_MONTH.search(text) and re.search(r"\d", text)))


def iso_dates(texts: Iterable[str]) -> dict[str, str]:
    """Each text as `2024-04-07`, or as it is written where it is no date or could be two."""
    readings = {text: (_date(text, day_first=True), _date(text, day_first=False)) for text in set(texts)}
    orders = _possible_orders([pair for pair in readings.values() if any(pair)])
    result = {}
    for text, pair in readings.items():
        meanings = {date for order in orders if (date := pair[order])}
        result[text] = meanings.pop() if len(meanings) == 1 else text
    return result


def _possible_orders(dates: list[tuple[str | None, str | None]]) -> list[int]:
    """Of day first (0) and month first (1), those that can read every date; both if neither can."""
    return [order for order in (0, 1) if all(pair[order] for pair in dates)] or [0, 1]


def _date(text: str, *, day_first: bool) -> str | None:
    numbers = re.findall(r"\d+", _TIME.sub("", text[:40]))
    if (named := _MONTH.search(text[:40])) and len(numbers) == 2:
        day, year = numbers[::-1] if len(numbers[0]) == 4 else numbers
        month = str(_MONTHS.index(named[1].lower()) + 1)
    elif len(numbers) != 3:
        return None
    elif len(numbers[0]) == 4:
        year, month, day = numbers
    elif day_first:
        day, month, year = numbers
    elif "." in text[:6]:  # dots go with the day first
        return None
    else:
        month, day, year = numbers
    with suppress(ValueError, OverflowError):
        century = 0 if len(year) > 2 else 2000 if int(year) < 69 else 1900
        return datetime.date(century + int(year), int(month), int(day)).isoformat()
    return None
