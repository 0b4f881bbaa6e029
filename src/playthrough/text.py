"""Text for people: harmless lines, ordinals, and lengths of time as they type and read them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

_NUMBER = r"\d{1,9}(?:[.,]\d+)?"
_FORMS = (
    rf"(?:(?:(\d{{1,6}}):(?=[0-5]\d:))?(\d{{1,9}}):(?=[0-5]\d(?!\d)))?({_NUMBER})",
    rf"(?:({_NUMBER})h)?(?:({_NUMBER})(?:m|min|'))?(?:({_NUMBER})(?:s|sec|\"|'')?)?",
)


def read_duration(text: str) -> float | None:
    """The seconds in `4:30`, `1:02:30`, `4m30s` or `270`; None for anything else."""
    text = re.sub(r"(?<=\D) +| +(?=\D)", "", text.strip().lower())
    if re.fullmatch(rf"{_NUMBER}h{_NUMBER}", text):
        text += "m"
    for form in _FORMS:
        if text and (found := re.fullmatch(form, text)):
            hours, minutes, seconds = (float(part.replace(",", ".")) for part in found.groups("0"))
            return hours * 3600 + minutes * 60 + seconds
    return None


def as_clock(seconds: float, decimals: int = 0) -> str:
    """`4:30`, or `1:02:30` from an hour on."""
    whole, fraction = divmod(int(seconds * 10**decimals + 0.5), 10**decimals)
    hours, minutes = divmod(whole // 60, 60)
    clock = f"{hours}:{minutes:02}:{whole % 60:02}" if hours else f"{minutes}:{whole % 60:02}"
    return f"{clock}.{fraction:0{decimals}}" if decimals else clock


def ordinal(number: int) -> str:
    suffix = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{suffix}"


_UNPRINTABLE = {
    code: repr(chr(code))[1:-1]
    for code in (*range(0x20), *range(0x7F, 0xA0), *range(0x2028, 0x202F), *range(0x2066, 0x206A))
}


def plain(text: str) -> str:
    """Users' text as one harmless line: control characters are shown, not obeyed."""
    return text.translate(_UNPRINTABLE).encode("utf-8", "backslashreplace").decode()


def table_lines(headers: Sequence[str], rows: Iterable[Sequence[object]], *, left: Iterable[int] = (0,)) -> list[str]:
    """A table whose columns are set to the right, except those in `left`. No cell is ever cut short."""
    from rich.cells import cell_len

    cells = [[plain(str(cell)) for cell in row] for row in (headers, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    flush_left = set(left)

    def padded(column: int, cell: str) -> str:
        gap = " " * (widths[column] - cell_len(cell))
        return cell + gap if column in flush_left else gap + cell

    return ["  ".join(padded(*cell) for cell in enumerate(row)).rstrip() for row in cells]


def title_key(name: str) -> str:
    """A name as it is compared with what people type: its words, without case, accents or punctuation."""
    letters = "".join(each for each in unicodedata.normalize("NFKD", name) if not unicodedata.combining(each))
    return " ".join(re.findall(r"[\w#]+", re.sub(r"['’]", "", letters.casefold())))
