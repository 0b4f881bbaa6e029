import pytest

from playthrough.music.formats.musicxml.markup import content_of, contents_of
from playthrough.music.formats.musicxml.structure import read_parts
from playthrough.music.formats.xml import parse_xml
from tests.music.formats.musicxml.scores import score_text

C = "<note><rest/><duration>2</duration></note>"
BETWEEN = (
    "",
    "<!--== Measure 2 ==-->",
    "<!-- <measure number='9'> -->",
    "<!-- </measure> -->",
    "<?measure 2?>",
    "<x/>",
)
INSIDE = ("", C, f"<!-- </measure> -->{C}", f"<attributes><measure-style/></attributes>{C}")


@pytest.mark.parametrize("between", BETWEEN)
@pytest.mark.parametrize("inside", INSIDE)
@pytest.mark.parametrize("last", ["", C])
def test_a_part_is_cut_up_into_its_bars(between, inside, last):
    text = score_text([C, inside, last]).replace('<measure number="2">', f'{between}<measure number="2">')
    (part,) = read_parts(parse_xml(text.encode(), indentation=False)).parts
    assert contents_of(part) == [content_of(bar) for bar in part.bars]
    assert contents_of(part)[1].replace(b"\n", b"") == inside.encode()
