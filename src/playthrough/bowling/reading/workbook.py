"""Rows from an XLSX workbook."""

import datetime
import io
import os
import re
import threading
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial

from playthrough.archive import ZipReader
from playthrough.bowling.errors import BowlingError, shown
from playthrough.bowling.reading.rows import MAX_ROWS, UNSAVED, DateCell, Row
from playthrough.bowling.records import name_key, visible
from playthrough.errors import PlaythroughError, suggestion
from playthrough.files import MEGABYTE

MAX_UNPACKED_BYTES = 100 * MEGABYTE
MAX_WORKBOOK_CELLS = 5_000_000
_STANDARD_ERROR = 2
_MUTING = threading.Lock()
_CELL_NAME = re.compile(rb"""<(?:\w+:)?c\s[^<>]{0,200}?\br\s*=\s*["']([A-Za-z]{1,9})([0-9]{1,12})""")
_FORMULA_CELL = re.compile(
    rb"<c\b([^<>]{0,200})(?<!/)>\s*<f\b[^<>]{0,200}(?:/>|>[^<]*</f>)\s*(?:<v\s*/>|<v>(0?)</v>)?\s*</c>"
)


def is_workbook(data: bytes) -> bool:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise BowlingError("this workbook is in the old XLS format or has a password; save it as XLSX or CSV")
    return data.startswith(b"PK\x03\x04")


def workbook_rows(data: bytes, wanted: str | None = None) -> Iterator[tuple[str, list[Row]]]:
    """The name and rows of each visible worksheet, or of the one that is `wanted`."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    stream = _prepared(data)
    with _damage_refused():
        book = CalamineWorkbook.from_filelike(stream)
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if wanted is None:
        names = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    else:
        names = [sheet.name for sheet in sheets if name_key(sheet.name) == name_key(wanted)]
        if not names:
            raise BowlingError(f"no sheet is called {shown(wanted)}{suggestion(wanted, (s.name for s in sheets))}")
    for name in names:
        with _damage_refused():
            values = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
        rows = (Row(number, list(map(_text, row))) for number, row in enumerate(values, 1))
        yield name, [row for row in rows if any(row.cells)]


@contextmanager
def _damage_refused() -> Iterator[None]:
    """Calamine fails in many ways on a damaged file. One is a Rust panic, which is not even an `Exception`."""
    try:
        with _standard_error_muted():
            yield
    except (KeyboardInterrupt, SystemExit, MemoryError):
        raise
    except BaseException as error:
        raise BowlingError(f"the workbook is damaged: {str(error)[:100]}") from None


@contextmanager
def _standard_error_muted() -> Iterator[None]:
    """Rust writes a panic's backtrace straight to the descriptor, before Python can catch anything."""
    with _MUTING, ExitStack() as restore:
        with suppress(OSError):  # it may be closed
            original = os.dup(_STANDARD_ERROR)
            restore.callback(os.close, original)
            restore.callback(os.dup2, original, _STANDARD_ERROR)
            with open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), _STANDARD_ERROR)
        yield


def _prepared(data: bytes) -> io.BytesIO:
    """Calamine fills the rectangle up to the farthest cell, so that is measured first.

    It also reads a cell such as #REF!, or a formula that was never worked out, as blank. That would pass for an
    absence, so those become text.
    """
    members = _members(data)
    if sum(map(_area, members.values())) > MAX_WORKBOOK_CELLS:
        raise BowlingError(f"the workbook spans more than the limit of {MAX_WORKBOOK_CELLS:,} cells")
    stream, stale = io.BytesIO(), re.search(rb'fullCalcOnLoad="(1|true)"', members.get("xl/workbook.xml", b""))
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in members.items():
            marked = _FORMULA_CELL.sub(partial(_unsaved, stale=bool(stale)), content) if b"<f" in content else content
            archive.writestr(name, marked.replace(b' t="e"', b' t="str"'))
    stream.seek(0)
    return stream


def _members(data: bytes) -> dict[str, bytes]:
    try:
        archive = ZipReader(data, MAX_UNPACKED_BYTES, "workbook")
        if not any(name.lower() == "xl/workbook.xml" for name in archive.names):
            raise BowlingError("this is no XLSX workbook; save it as XLSX or CSV")
        return {name: archive.read(name) for name in archive.names}
    except PlaythroughError as error:
        raise BowlingError(error.cause) from None


def _unsaved(cell: re.Match[bytes], *, stale: bool) -> bytes:
    """A program that does not calculate saves no value, or saves 0 and marks the workbook as stale."""
    attributes, value = cell.groups()
    if not stale and (value or b't="str"' in attributes):  # a true 0, or a true empty text
        return cell[0]
    return b'<c%s t="str"><v>%s</v></c>' % (re.sub(rb'\st="\w*"', b"", attributes), UNSAVED.encode())


def _area(xml: bytes) -> int:
    columns, height = {b""}, 0
    for cell in _CELL_NAME.finditer(xml):
        if xml[xml.find(b">", cell.end(), cell.end() + 200) - 1] != ord("/"):  # not a cell that has only a style
            columns.add(cell[1])
            height = max(height, int(cell[2]))
    if height > MAX_ROWS:
        raise BowlingError(f"a sheet has more than the limit of {MAX_ROWS:,} rows")
    return height * max(sum((letter & 31) * 26**power for power, letter in enumerate(name[::-1])) for name in columns)


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.date):
        return DateCell(value.isoformat()[:10])
    if isinstance(value, datetime.time | datetime.timedelta):
        return DateCell(value)
    return visible(str(value))
