"""Open a PDF within the limits, or say in one line why it cannot be read."""

import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from threading import RLock

import pypdfium2 as pdfium

from playthrough.errors import PlaythroughError
from playthrough.files import MEGABYTE
from playthrough.music.limits import MAX_PDF_PAGES, MAX_PDF_STREAM_BYTES

DAMAGED = "the PDF is damaged; download or export it again"
ENCRYPTED = "the PDF is encrypted; save a copy with no password, and use that"
_BEST_RATIO = 1032  # that Flate can reach
_PDFIUM = RLock()  # PDFium may be called by one thread at a time, even for different files


@contextmanager
def opened(data: bytes) -> Iterator[pdfium.PdfDocument]:
    if b"%PDF-" not in data[:1100]:
        raise PlaythroughError("this is no PDF, though it is named as one")
    _refuse_huge_streams(data)
    with _PDFIUM:
        try:
            with closing(pdfium.PdfDocument(data)) as pdf:
                if pdfium.raw.FPDF_GetSecurityHandlerRevision(pdf) != -1:
                    raise PlaythroughError(ENCRYPTED)
                if len(pdf) > MAX_PDF_PAGES:
                    raise PlaythroughError(f"the PDF has {len(pdf):,} pages, more than the limit of {MAX_PDF_PAGES:,}")
                yield pdf
        except pdfium.PdfiumError as error:
            is_locked = error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)
            raise PlaythroughError(ENCRYPTED if is_locked else DAMAGED) from None


def _refuse_huge_streams(data: bytes) -> None:
    """PDFium unpacks and parses a whole page before its objects can be counted."""
    *streams, _ = data.split(b"endstream")
    for text in streams:
        if len(text) < MAX_PDF_STREAM_BYTES // _BEST_RATIO:
            continue
        keys, _, content = text.partition(b"stream")
        own_keys = keys.rpartition(b" obj")[2]
        if any(key in own_keys for key in (b"/Length1", b"/Width", b"/EmbeddedFile")):  # no font or image is parsed so
            continue
        try:
            size = len(zlib.decompressobj().decompress(content.lstrip(b"\r\n"), MAX_PDF_STREAM_BYTES + 1))
        except zlib.error:
            size = len(content)
        if size > MAX_PDF_STREAM_BYTES:
            limit = f"{MAX_PDF_STREAM_BYTES // MEGABYTE} MB"
            raise PlaythroughError(f"the drawing of one page is larger than the limit of {limit}, unpacked")
