"""Parts of a page as pixels."""

from contextlib import closing

import pypdfium2 as pdfium
from pypdfium2 import raw

from playthrough.music.formats.pdf.geometry import Box


def grey_pixels(page: pdfium.PdfPage, box: Box, width: int, height: int) -> list[bytes]:
    """The rows of a box of the page, stretched to a size: one byte a pixel, and 0 for black."""
    across, down = width / box.width, height / box.height
    matrix = raw.FS_MATRIX(across, 0, 0, down, -box.left * across, -box.top * down)
    with closing(pdfium.PdfBitmap.new_native(width, height, raw.FPDFBitmap_Gray)) as bitmap:
        raw.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, 0xFFFFFFFF)
        raw.FPDF_RenderPageBitmapWithMatrix(bitmap, page, matrix, raw.FS_RECTF(0, 0, width, height), 0)
        pixels = bytes(bitmap.buffer)
        return [pixels[row * bitmap.stride : row * bitmap.stride + width] for row in range(height)]
