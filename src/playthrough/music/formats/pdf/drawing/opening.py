"""Open a PDF within the limits, or say in one line why it cannot be read."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from threading import RLock

import pypdfium2 as pdfium

from playthrough.errors import PlaythroughError
from playthrough.music.limits import MAX_PDF_PAGES

DAMAGED = "the PDF is damaged; download or export it again"
ENCRYPTED = "the PDF is encrypted; save a copy with no password, and use that"
_PDFIUM = RLock()  # PDFium may be called by one thread at a time, even for different files


@contextmanager
def opened(data: bytes) -> Iterator[pdfium.PdfDocument]:
    if b"%PDF-" not in data[:1100]:
        raise PlaythroughError("this is no PDF, though it is named as one")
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
