"""Tiny PDFs drawn on the spot, for what no engraver does on request. A staff space is 5 points."""

from io import BytesIO

from pypdf import PdfReader, PdfWriter
from pypdf.generic import NumberObject, StreamObject

from playthrough.music.formats.pdf.writing.binding import pdf_value

LEFT, BAR = 50, 100
_DISC = b"0 %d m %d %d %d 0 %d 0 c %d 0 %d %d %d %d c %d %d %d %d %d %d c %d %d 0 %d 0 %d c f"


def disc(width, height):
    x, y, a, b = width // 2, height // 2, width // 5, height // 5
    curves = (y, 0, b, a, x, width - a, width, b, width, y, width, height - b, width - a, height, x, height)
    return _DISC % (*curves, a, height, height - b, y)


# A Type 3 font with codes of its own, in tenths of a point: n is a notehead, d a dot, and c a coda sign.
GLYPHS = {
    "n": (64, 52, disc(64, 52)),
    "d": (22, 22, disc(22, 22)),
    "c": (160, 180, b"10 w 80 0 m 80 180 l 0 90 m 160 90 l S 30 30 100 120 re S"),
}


def system(top, bars, *, number=None, start=(), end=()):
    """Bars of one note each. `start` and `end` give, from 1, the bars that have repeat signs."""
    right = LEFT + bars * BAR
    steps = [f"0.5 w {LEFT} {top - 5 * line} m {right} {top - 5 * line} l S" for line in range(5)]
    for bar in range(1, bars + 1):
        x = LEFT + bar * BAR
        # Each stem runs from one outer line to the other, as a barline does.
        steps += [glyph("n", x - 50, top - 22.6), f"0.6 w {x - 43.9} {top - 20} m {x - 43.9} {top} l S"]
        steps.append(f"0.8 w {x} {top - 20} m {x} {top} l S")
        if bar in end:
            steps += [
                f"{x + 2} {top - 20} 2.5 20 re f" * (bar < bars),
                f"{x - 3} {top - 20} 0.8 20 re f",
                _dots(x - 7, top),
            ]
        if bar + 1 in start:
            steps += [f"{x - 4.5} {top - 20} 2.5 20 re f", _dots(x + 2, top)]
    return " ".join([*steps, words(str(number), LEFT, top + 8, size=8) if number else ""])


def glyph(code, x, y):
    return f"BT /M 1 Tf {x} {y} Td ({code}) Tj ET "


def words(text, x, y, size=10):
    return f"BT /T {size} Tf {x} {y} Td <{text.encode('cp1252').hex()}> Tj ET "


def _dots(x, top):
    return f"{glyph('d', x, top - 8.6)} {glyph('d', x, top - 13.6)}"


def picture():
    """One grey pixel, over the whole page."""
    return "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 ID x EI Q"


def pdf(*pages, size=(600, 800)):
    writer = PdfWriter()
    shapes = {
        code: add_stream(writer, b"%d 0 0 0 %d %d d1 %b" % (w, w, h, ink)) for code, (w, h, ink) in GLYPHS.items()
    }
    music = {
        "Type": "/Font",
        "Subtype": "/Type3",
        "FontBBox": [0, 0, 200, 200],
        "FontMatrix": [0.1, 0, 0, 0.1, 0, 0],
        "CharProcs": shapes,
        "Encoding": {"Differences": [each for code in GLYPHS for each in (NumberObject(ord(code)), f"/{code}")]},
        "FirstChar": NumberObject(99),
        "LastChar": NumberObject(110),
        "Widths": [100] * 12,
    }
    text = {"Type": "/Font", "Subtype": "/Type1", "BaseFont": "/Times-Roman", "Encoding": "/WinAnsiEncoding"}
    resources = writer._add_object(pdf_value({"Font": {"M": music, "T": text}}))
    for content in pages:
        page = writer.add_blank_page(*size)
        page.update(pdf_value({"Resources": resources, "Contents": add_stream(writer, content.encode())}))
    return saved(writer)


def changed(data, change):
    """A PDF with each page put through a function."""
    writer = PdfWriter(clone_from=PdfReader(BytesIO(data)))
    for page in writer.pages:
        change(page)
    return saved(writer)


def saved(writer):
    writer.write(result := BytesIO())
    return result.getvalue()


def add_stream(writer, content):
    stream = StreamObject()
    stream.set_data(content)
    return writer._add_object(stream.flate_encode())
