"""Reading a PDF, against PDFium's own walk over the same objects; how it grows; and the size of results."""

from io import BytesIO
from pathlib import Path

import pypdfium2 as pdfium

from benchmarks.measure import Row, median_seconds
from playthrough import music

ROOT = Path(__file__).resolve().parent.parent
REAL = ROOT.parent / "shared/music/pdf"
OWN = ROOT / "tests/music/formats/pdf/data"


def run():
    files = [file for file in sorted(REAL.glob("*.pdf")) if not file.name.startswith("scan")]
    sources = [file.read_bytes() for file in files or sorted(OWN.glob("*.pdf"))]
    pages = sum(len(pdfium.PdfDocument(source)) for source in sources)
    music.load(sources[0])  # the reader is imported on first use
    pairs = [median_seconds([lambda s=source: music.load(s), lambda s=source: _walk(s)], 3) for source in sources]
    ours, floor = map(sum, zip(*pairs, strict=True))
    detail = f"{len(sources)} {'real' if files else 'own'} files, {pages} pages: {1000 * ours / pages:.0f} ms a page"
    yield Row("pdf: reading, as a multiple of pypdfium2's walk", ours / floor, detail, at_most=3)

    few, many = (_repeated(sources[len(sources) // 2], copies) for copies in (4, 40))
    short, long = median_seconds([lambda: music.load(few), lambda: music.load(many)], rounds=3)
    yield Row("pdf: reading ten times the pages, as a multiple", long / short, f"{long:.1f} s", at_most=12)

    ratios = [len(bytes(music.load(source).unfold())) / len(source) for source in sources]
    detail = f"the mean is {sum(ratios) / len(ratios):.2f}"
    yield Row("pdf: the largest result, as a multiple of its source", max(ratios), detail, at_most=1.2)


def _walk(source):
    """Open each page, and ask each of its objects for its box."""
    with pdfium.PdfDocument(source) as pdf:
        for page in pdf:
            for drawn in page.get_objects():
                drawn.get_bounds()


def _repeated(source, copies):
    with pdfium.PdfDocument.new() as whole, pdfium.PdfDocument(source) as pdf:
        for _ in range(copies):
            whole.import_pages(pdf)
        whole.save(result := BytesIO())
    return result.getvalue()
