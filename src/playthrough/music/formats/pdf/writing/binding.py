"""Bind canvases into a PDF. Each page of the source is stored once, however often it is shown."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from pypdf import PageObject, PdfWriter
from pypdf.errors import PyPdfError
from pypdf.generic import ArrayObject, DictionaryObject, Fit, FloatObject, IndirectObject, NameObject, StreamObject

from playthrough.errors import PlaythroughError
from playthrough.music.formats.pdf.drawing.opening import DAMAGED
from playthrough.music.formats.pdf.drawing.structure import read_structure
from playthrough.music.formats.pdf.geometry import Box, Matrix
from playthrough.music.formats.pdf.structure import CREATOR, CUE_FONT
from playthrough.music.formats.pdf.writing.canvas import Canvas
from playthrough.music.formats.pdf.writing.packing import packed

_HIDDEN = 2  # a flag of annotations
_UNMOVED = Matrix(1, 0, 0, 1, 0, 0)


class Bookmark(NamedTuple):
    """An entry of the outline, and where it leads."""

    title: str
    page: int
    top: float


@contextmanager
def damage_reported() -> Iterator[None]:
    """PDFium reads past faults that pypdf then meets, and pypdf has no one kind of error for them."""
    try:
        yield
    except PlaythroughError:
        raise
    except (PyPdfError, ValueError, LookupError, TypeError, AttributeError, NotImplementedError, RecursionError):
        raise PlaythroughError(DAMAGED) from None


def bind(source: bytes, canvases: Sequence[Canvas], bookmarks: Sequence[Bookmark], title: str) -> bytes:
    with damage_reported():
        reader, writer = read_structure(source), PdfWriter()
        shown = sorted({number for canvas in canvases for number in canvas.sources})
        font = {"Type": "/Font", "Subtype": "/Type1", "BaseFont": f"/{CUE_FONT}", "Encoding": "/WinAnsiEncoding"}
        resources = {
            "Font": {"F": font},
            "ExtGState": {f"A{each}": {"ca": each / 100} for canvas in canvases for each in sorted(canvas.opacities)},
            "XObject": {f"P{number}": _as_form(reader.pages[number], writer) for number in shown},
        }
        shared = writer._add_object(pdf_value(resources))
        for canvas in canvases:
            page = writer.add_blank_page(round(canvas.width, 2), round(canvas.height, 2))
            page.update(pdf_value({"Resources": shared, "Contents": writer._add_object(_stream(canvas.content()))}))
        for name, number, top in bookmarks:
            writer.add_outline_item(
                title=name, page_number=number, fit=Fit.xyz(top=round(canvases[number].height - top))
            )
        writer.metadata = {"/Creator": CREATOR} | ({"/Title": title} if title else {})
        return packed(writer)


def pdf_value(value: Any) -> Any:
    """Python's dictionaries, lists, numbers and names as pypdf's."""
    if type(value) is dict:
        return DictionaryObject({NameObject(f"/{key}"): pdf_value(each) for key, each in value.items()})
    if type(value) is list:
        return ArrayObject(map(pdf_value, value))
    if type(value) in (int, float):
        return FloatObject(round(value, 2))
    return NameObject(value) if type(value) is str else value


def _stream(content: bytes) -> StreamObject:
    stream = StreamObject()
    stream.set_data(content)
    return stream.flate_encode(level=9)


def _as_form(page: PageObject, writer: PdfWriter) -> IndirectObject:
    """A page as an object that others can show, with the marks that a player has made on it."""
    contents = page.get_contents()
    resources = page.get("/Resources", DictionaryObject()).clone(writer)
    form = _form(contents.get_data() if contents is not None else b"", page, resources, writer)
    marks = list(_annotations(page))
    if not marks:
        return form
    steps = [f"q {' '.join(f'{n:.4f}' for n in place)} cm /M{index} Do Q" for index, (_, place) in enumerate(marks)]
    forms = {"P": form} | {f"M{index}": look.clone(writer) for index, (look, _) in enumerate(marks)}
    return _form("\n".join(["/P Do", *steps]).encode(), page, pdf_value({"XObject": forms}), writer)


def _form(content: bytes, page: PageObject, resources: Any, writer: PdfWriter) -> IndirectObject:
    form = _stream(content)
    form.update(
        pdf_value({"Subtype": "/Form", "BBox": [float(each) for each in page.mediabox], "Resources": resources})
    )
    return writer._add_object(form)


def _annotations(page: PageObject) -> Iterator[tuple[IndirectObject, Matrix]]:
    """The look of each annotation that has one, and the matrix that puts it in its place."""
    for reference in page.annotations or ():
        annotation = reference.get_object()
        if not isinstance(annotation, DictionaryObject) or "/AP" not in annotation or "/Rect" not in annotation:
            continue
        looks: Any = annotation["/AP"]
        look = looks.raw_get("/N") if "/N" in looks else None
        if not isinstance(look, IndirectObject) or "/BBox" not in look or annotation.get("/F", 0) & _HIDDEN:
            continue
        drawing: Any = look.get_object()
        drawn = Matrix(*map(float, drawing.get("/Matrix", _UNMOVED))).box(*map(float, drawing["/BBox"]))
        if drawn.width and drawn.height:
            yield look, _fitting(drawn, _UNMOVED.box(*map(float, annotation.get("/Rect", ()).get_object())))


def _fitting(box: Box, into: Box) -> Matrix:
    across, down = into.width / box.width, into.height / box.height
    return Matrix(across, 0, 0, down, into.left - across * box.left, into.top - down * box.top)
