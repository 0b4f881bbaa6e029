import zipfile

import pytest

from playthrough import PlaythroughError, music
from playthrough.archive import pack
from playthrough.music.formats import archive
from playthrough.music.sound.onsets import onsets
from tests.music.formats.musicxml.scores import (
    END,
    FINAL,
    OPENING,
    START,
    direction,
    ending,
    note,
    score,
    score_text,
    words,
)

C = note()
NEW_MOVEMENT = OPENING + words("Allegro")
READINGS = {
    "start on a right barline": ([C + START.replace("left", "right"), C + END], "1-2, 2", []),
    "end on a left barline": ([C, END.replace("right", "left") + C], "1, 1-2", []),
    "unprinted start": ([C, '<sound forward-repeat="yes"/>' + C + END], "1-2, 2", []),
    "words in pieces": (
        [C + direction("<words>Fi</words><words>ne</words>"), C + direction("<words>Da</words><words>Capo</words>")],
        "1-2, 1",
        [],
    ),
    "words in two directions": ([C + END, C + words("D.C.") + words("con rep.")], "1, 1-2, 1, 1-2", []),
    "signs of an old music font": (
        [C, words("$") + C + words("To Ø"), C + words("D.S."), words("Ø") + C],
        "1-3, 2, 4",
        [],
    ),
    "jump taken twice": ([C + words("D.C.", 'dacapo="yes" time-only="1, 2"')], "1, 1, 1", []),
    "count in words": ([C + words("3x") + END], "1, 1, 1", []),
    "count against playback": (
        [C + words("3x") + END.replace('rd"', 'rd" times="4"')],
        "1, 1, 1",
        ["playback-contradicts-words"],
    ),
    "ending without a start": (
        [C, C + END.replace("<repeat", '<ending number="" type="stop"/><repeat'), ending(2, C)],
        "1-2, 1, 3",
        ["ending-too-short"],
    ),
    "jump words a bar early": ([C + words("Fine"), C + words("D.C. al Fine"), C + FINAL], "1-3, 1", ["jump-moved"]),
    "movements numbered through": (
        [C, NEW_MOVEMENT + C, C + words("Fine"), C + words("D.C. al Fine"), NEW_MOVEMENT + C, C, C],
        "1-4, 2-3, 5-7",
        ["movement-guessed"] * 2,
    ),
}


@pytest.mark.parametrize(("bars", "order", "codes"), READINGS.values(), ids=list(READINGS))
def test_signs(bars, order, codes):
    route = score(bars).route()
    assert (str(route), [problem.code for problem in route.problems]) == (order, codes)


def test_where_parts_disagree_the_upper_is_followed():
    route = score([C + END, C], [C, C + END]).route()
    assert (route.order, [(each.code, each.bar) for each in route.problems]) == ((1, 1, 2), [("parts-disagree", 2)])


TEXT = score_text([words("très doux") + C + END, C])


def declared(encoding):
    return f'<?xml version="1.0" encoding="{encoding}"?>\n{TEXT}'


@pytest.mark.parametrize(
    "data",
    [
        declared("UTF-8").encode("utf-8-sig"),
        declared("UTF-16").encode("utf-16"),
        declared("UTF-8").encode("utf-16"),
        declared("UTF-16").encode(),
        declared("ISO-8859-1").encode("latin-1"),
        declared("UTF-8").encode("cp1252"),
        declared("UTF-8").replace("\n", "\r\n").encode(),
        declared("UTF-8").replace("\n", "").encode(),
        f"\n\n{declared('UTF-8')}".encode(),
    ],
    ids=[
        "bom",
        "utf-16",
        "resaved as utf-16",
        "resaved as utf-8",
        "latin-1",
        "resaved as ansi",
        "crlf",
        "one line",
        "blank lines",
    ],
)
def test_however_it_was_saved(data):
    assert bytes(music.Score("a.xml", data).unfold()) == bytes(music.Score("a.xml", TEXT.encode()).unfold())


def test_the_suffix_chooses_between_plain_and_zipped(tmp_path):
    score([C + END]).unfold().save(tmp_path / "a.mxl")
    with zipfile.ZipFile(tmp_path / "a.mxl") as packed:
        assert packed.namelist()[0] == "mimetype"
    music.load(tmp_path / "a.mxl").unfold().save(tmp_path / "b.musicxml")
    assert (tmp_path / "b.musicxml").read_bytes() == bytes(score([C + END]).unfold())
    with pytest.raises(PlaythroughError, match="suffix of MEI"):
        score([C]).unfold().save(tmp_path / "c.mei")


def test_other_members_of_an_archive_stay():
    source = pack([("s.xml", [TEXT.encode()]), ("cover.png", [b"picture"])])
    assert archive.Archive(bytes(music.Score("a.mxl", source).unfold())).read("cover.png") == b"picture"


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.musicxml", b"", "empty"),
        ("a.musicxml", TEXT[:300].encode(), "line 2: the XML is broken or cut short"),
        ("a.xml", b"<html/>", "no MusicXML score"),
        ("a.ps", b"%!PS-Adobe-3.0", "no score in MusicXML"),
        ("a.musicxml", b"\x89PNG\r\n\x1a\n\0\0\0", "not a text file"),
        ("a.musicxml", b"<score-partwise/>", "no bars"),
        ("a.mxl", pack([("notes.txt", [b"hello"])]), "holds no score"),
        ("a.mxl", pack([("s.xml", [TEXT.encode()])])[:-30], "damaged or cut short"),
        ("a.mxl", pack([("s.xml", [b" " * 65_000_000])]), "larger than the limit"),
        ("a.xml", b"<score-partwise>" + b"<a>" * 300, "nested deeper"),
        ("a.xml", TEXT.replace('rd"', 'rd" times="99999999999999"').encode(), "above the limit"),
        ("a.xml", TEXT.replace('rd"', 'rd" times="many"').encode(), "line 2: the repeat count 'many'"),
        ("a.xml", b'<!DOCTYPE a [<!ENTITY e "text">]>' + TEXT.encode(), "declares XML entities"),
        ("a.xml", score_text([C + words("D.S.")]).encode(), "bar 1: the D.S. has no segno"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gets_one_line_and_no_output(run, tmp_path, name, data, cause):
    (tmp_path / name).write_bytes(data)
    result = run("music", "unfold", tmp_path / name, "-o", tmp_path / "out.musicxml")
    (line,) = result.stderr.splitlines()
    assert result.exit_code == 1
    assert name in line
    assert cause in line
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_a_dtd_is_never_read(tmp_path):
    (tmp_path / "broken.dtd").write_text("<!this is no DTD")
    doctype = f'<!DOCTYPE score-partwise SYSTEM "{(tmp_path / "broken.dtd").as_uri()}">'
    assert doctype.encode() in bytes(music.Score("a.xml", (doctype + TEXT).encode()).unfold())


def test_an_oversized_file_is_refused_unread(tmp_path):
    with open(tmp_path / "big.xml", "wb") as stream:
        stream.truncate(5_000_000_000)
    with pytest.raises(PlaythroughError, match="larger than the limit of 64 MB"):
        music.load(tmp_path / "big.xml")


def test_of_two_tempos_at_one_moment_the_last_holds():
    assert score(['<sound tempo="120"/><sound tempo="60"/>' + C]).timeline().seconds == 2


def test_notes_sound_as_transposed_and_a_tie_is_struck_once():
    lower = "<attributes><transpose><chromatic>-2</chromatic></transpose></attributes>"
    routed = score(
        [note("C", 1) + note("D", 1, tie="start"), lower + note("E", 1, tie="stop") + note("G", 1)]
    )._book.play({})
    assert onsets(routed) == [[(0, 60), (1, 62)], [(1, 65)]]
