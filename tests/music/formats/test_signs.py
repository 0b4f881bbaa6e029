"""Signs that each format spells in a way of its own."""

import pytest

from playthrough import PlaythroughError, music
from playthrough.archive import pack
from playthrough.music.formats.archive import CONTAINER, Archive
from tests.music.formats.mei import scores as mei
from tests.music.formats.musescore import scores as mscx
from tests.music.formats.musicxml import scores as xml

N, C = xml.note(), mscx.note(60)
DOUBLE = "<barline><bar-style>light-light</bar-style></barline>"
THREE_FOUR = "<attributes><time><beats>3</beats><beat-type>4</beat-type></time></attributes>"


def kern(short):
    return music.Score("a.krn", f"**kern\n{short.replace(' ', chr(10)).replace('~', ' ')}\n*-\n".encode())


def abc(body, fields=""):
    return music.Score("a.abc", f"X:1\nM:2/4\nL:1/4\n{fields}K:C\n{body}\n".encode())


def musescore(*bars, **options):
    return mscx.load(mscx.file(bars, **options))


def said(text, beat=1):
    return f'<dir tstamp="{beat}">{text}</dir>'


def printed_jump(text, *labels):
    return mscx.jump(*labels).replace("<text>jump<", f"<text>{text}<")


def volta(stored, shown):
    return mscx.line(
        "Volta", 1, look=f"<endHookType>1</endHookType><beginText>{shown}</beginText><endings>{stored}</endings>"
    )


def two_voltas(first, second):
    return musescore(
        mscx.bar(C), mscx.bar(first[0], C, signs=mscx.END), mscx.bar(first[1], second[0], C), mscx.bar(second[1], C)
    )


def frame(text):
    return f"<VBox><Text><text>{text}</text></Text></VBox>"


FERMATAS = {
    "musicxml": lambda: xml.score([N, f"{N}<barline><fermata/></barline>", N + xml.words("D.C.")]),
    "musescore 3": lambda: musescore(
        mscx.bar(C), mscx.bar(C, "<Fermata/>"), mscx.bar(mscx.words("D.C."), "<Fermata/>", C)
    ),
    "musescore 2": lambda: musescore(
        mscx.bar(C, flat=True),
        mscx.bar(C, "<BarLine><Articulation><subtype>fermata</subtype></Articulation></BarLine>", flat=True),
        mscx.bar(mscx.words("D.C."), C, flat=True),
        version="2.06",
    ),
    "mei": lambda: mei.score(
        mei.bar("a", events='<fermata tstamp="2"/>'),
        mei.bar("b", events='<fermata tstamp="3"/>'),
        mei.bar("c", events=said("D.C.")),
    ),
    "kern": lambda: kern("=1 2c; =2 2d =3||; !LO:TX:t=D.C. 2e =="),
    "abc": lambda: abc('HC2 | D2 !fermata!|| E "D.C."E |]'),
}


@pytest.mark.parametrize("form", FERMATAS)
def test_a_fermata_on_a_barline_is_the_fine_of_a_da_capo(form):
    score = FERMATAS[form]()
    assert (score.route().order, score.check()) == ((1, 2, 3, 1, 2), [])


MOVEMENTS = {
    "musicxml, by its heading": lambda: xml.score([N + xml.FINAL, xml.words("II. Andante") + N + xml.END]),
    "musicxml, by metre and numbers": lambda: xml.score(
        [N + DOUBLE, THREE_FOUR + xml.words("Lento") + N + xml.END], numbers=[9, 1]
    ),
    "musescore": lambda: musescore(
        mscx.bar(C, "<BarLine><subtype>double</subtype></BarLine>"),
        mscx.bar(mscx.metre(4, 8), mscx.words("II. Andante"), C, signs=mscx.END),
    ),
    "mei": lambda: mei.score(
        mei.bar("a", 'n="9" right="dbl"'),
        '<scoreDef meter.count="4" meter.unit="8"/>',
        mei.bar("b", f'n="1" {mei.END}', said("Lento")),
    ),
    "kern": lambda: kern("=9 2c =1|| !!!OMD:~Lento *M4/8 2d =:|!"),
}


@pytest.mark.parametrize("form", MOVEMENTS)
def test_a_repeat_stays_within_an_inferred_movement(form):
    assert MOVEMENTS[form]().route().order == (1, 2, 2)


def test_a_double_bar_and_a_new_metre_alone_begin_no_movement():
    assert str(xml.score([N + DOUBLE, THREE_FOUR + xml.words("Lento") + N + xml.END]).route()) == "1-2, 1-2"


@pytest.mark.parametrize(
    ("first", "second", "order", "warnings"),
    [
        (("1", "1.-3."), ("2", "4."), "1-2, 1-2, 1-2, 1, 3-4", 2),
        (("1", "1. 2."), ("2", "last time"), "1-2, 1-2, 1, 3-4", 1),
        (("1", "1."), ("1", "2."), "1-2, 1, 3-4", 1),
        (("1", "&lt;font size=&quot;11&quot;/&gt;1."), ("2", "2."), "1-2, 1, 3-4", 0),
        (("1,2", "1."), ("3", "2."), "1-2, 1-2, 1, 3-4", 0),
    ],
)
def test_printed_passes_win_where_they_name_more(first, second, order, warnings):
    score = two_voltas(volta(*first), volta(*second))
    assert str(score.route()) == order
    assert [each.code for each in score.check()].count("playback-contradicts-words") == warnings


def test_a_frame_may_head_a_dance():
    bars = [mscx.bar(C), frame("Gavotte") + mscx.bar(C, signs=mscx.SECTION), frame("Musette") + mscx.bar(C)]
    score = musescore(*bars, mscx.bar(C, signs=printed_jump("Gavotte D.C.", "start")))
    assert score.route().order == (1, 2, 3, 4, 2)


def test_a_jump_that_is_not_taken_leaves_its_words_and_no_playback():
    words = "Gavotte I da capo"
    sources = [
        musescore(
            mscx.bar(mscx.words("Gavotte II"), C, signs=mscx.END), mscx.bar(C, signs=printed_jump(words, "start"))
        ),
        xml.score([xml.words("Gavotte II") + N + xml.END, N + xml.words(words, 'dacapo="yes"')]),
        mei.score(
            mei.bar("a", mei.END, said("Gavotte II")),
            mei.bar("b", events=f'<repeatMark func="daCapo" tstamp="2">{words}</repeatMark>'),
        ),
    ]
    for source in sources:
        assert source.route().order == (1, 1, 2)
        result = bytes(source.unfold()).decode()
        assert words in result
        assert not any(playback in result for playback in ("<Jump", "dacapo", "daCapo"))


def test_a_printed_dal_segno_with_no_segno_gives_way_to_the_stored_da_capo():
    score = musescore(mscx.bar(C), mscx.bar(C, signs=printed_jump("D.S.", "start")))
    assert (str(score.route()), [each.code for each in score.check()]) == ("1-2, 1-2", ["playback-contradicts-words"])


def test_mei_signs_on_a_barline_belong_to_the_bar_that_they_act_on():
    score = mei.score(
        mei.bar("a", events=said("𝄋", 3)),
        mei.bar("b"),
        mei.bar("c", events=said("To Coda", 0)),
        mei.bar("d", events=said("D.S. al Coda", 3)),
        mei.bar("e", events=said("𝄌", 0)),
    )
    assert score.route().order == (1, 2, 3, 4, 2, 5)
    assert b"Coda" not in bytes(score.unfold())


def test_kern_lists_may_each_order_their_own_sections():
    score = kern("*>[A,A,B] *>norep[A,B] *>A =1 2c =2 *>B 2d =3 *>[A,A] *>A 2e ==")
    assert (score.route().order, score.check()) == ((1, 1, 2, 3, 3), [])
    assert score.route(expansion="norep").order == (1, 2, 3, 3)


@pytest.mark.parametrize("remark", ["dc", "D.C.", "Fine", "slowly"])
def test_an_abc_part_field_may_hold_a_remark(remark):
    score = abc(f"P:A\nC2 ||\nP:D\nD [P:{remark}] E ||", "P:AD\n+:A\n")
    assert (score.route().order, score.check()) == ((1, 2, 1), [])
    result = bytes(score.unfold()).decode()
    assert "% P:AD\n% +:A\n" in result
    assert " E " in result


TEXT = xml.score_text([N + xml.END, N])
LINKED = TEXT.replace(
    "<part-name/>", '<part-link xmlns:x="http://www.w3.org/1999/xlink" x:href="p/a%20b.xml"/><part-name/>'
)


def mxl(members):
    return music.Score("a.mxl", pack([(name, [text.encode()]) for name, text in members.items()]))


def test_a_broken_container_is_passed_over_and_written_anew():
    container = "<container><rootfiles><rootfile full-path='it's.xml'/></rootfiles></container>"
    members = {CONTAINER: container, "notes.xml": "<notes/>", "part.xml": xml.score_text([N]), "it's.xml": TEXT}
    result = Archive(bytes(mxl(members).unfold()))
    assert result.listed == ["it's.xml"]
    assert result.read("it's.xml").count(b"<measure") == 3


def test_a_linked_part_follows_the_score_even_without_signs_of_its_own():
    result = mxl({"s.xml": LINKED, "p/a b.xml": xml.score_text([N, N])}).unfold()
    assert (Archive(bytes(result)).read("p/a b.xml").count(b"<measure"), result.problems) == (3, ())


def test_a_linked_part_of_another_length_stays_with_a_warning():
    part = xml.score_text([N])
    result = mxl({"s.xml": LINKED, "p/a b.xml": part}).unfold()
    assert Archive(bytes(result)).read("p/a b.xml") == part.encode()
    assert [each.code for each in result.problems] == ["not-kept"]


def test_a_bar_inside_a_bar_is_refused():
    with pytest.raises(PlaythroughError, match="line 2: a <measure> stands inside another"):
        xml.score([f"{N}<measure>{N}</measure>"])
