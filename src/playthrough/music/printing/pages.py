"""Set engraved systems on pages, under their titles, with typst."""

import base64
import json
import re
from collections.abc import Sequence
from importlib.resources import files
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from playthrough.errors import PlaythroughError
from playthrough.music.engraver.process import TEXT_FONTS, Drawing
from playthrough.music.options import Paper
from playthrough.music.printing.credits import Credits
from playthrough.music.printing.printed import PAPER_SIZES

SIDE_MARGIN, END_MARGIN = 12, 17  # millimetres


class Sheet(NamedTuple):
    """One piece, engraved."""

    credits: Credits
    part: str
    systems: Sequence[Drawing]


def require_extra() -> None:
    if not all(map(find_spec, ("verovio", "typst", "fontTools", "brotli"))):
        raise PlaythroughError('to print a score, run pip install ".[engrave]" in a clone of playthrough')


def typeset(sheets: Sequence[Sheet], paper: Paper) -> bytes:
    """The PDF. All text reaches typst as data, so that none of it is read as markup."""
    import typst

    width, height = PAPER_SIZES[paper]
    job = {
        "paper": {"width": width, "height": height, "side": SIDE_MARGIN, "end": END_MARGIN},
        "fonts": TEXT_FONTS,
        "pieces": [{**each.credits._asdict(), "part": each.part, "systems": _systems(each)} for each in sheets],
    }
    with TemporaryDirectory(prefix="playthrough-") as folder:
        Path(folder, "music.otf").write_bytes(_music_font())
        template = Path(folder, "pages.typ")
        template.write_bytes(files(__package__).joinpath(template.name).read_bytes())
        try:
            return typst.compile(str(template), root=folder, font_paths=[folder], sys_inputs={"job": json.dumps(job)})
        except typst.TypstError as error:
            raise PlaythroughError(f"the pages could not be set: {error.message}") from None


def _systems(sheet: Sheet) -> list[dict[str, object]]:
    return [{"svg": each.svg, "shape": each.height / each.width} for each in sheet.systems]


def _music_font() -> bytes:
    """The font of the notes and accidentals that stand among words. Verovio ships it only packed for the web."""
    from fontTools.ttLib.woff2 import decompress

    spec = find_spec("verovio")
    style = Path(spec.origin or "" if spec else "").with_name("data").joinpath("Leipzig.css").read_text()
    font = BytesIO()
    decompress(BytesIO(base64.b64decode(re.findall(r"base64,([^)]+)", style)[0])), font)
    return font.getvalue()
