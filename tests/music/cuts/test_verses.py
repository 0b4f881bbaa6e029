"""Asking for verses. What each visit sings is in `rules/verses.py`."""

import random

import pytest

from playthrough import music
from playthrough.errors import PlaythroughError
from tests.music.cuts import notation
from tests.music.cuts.table import SPELLINGS, read_back, score

EACH_FORMAT = pytest.mark.parametrize("form", SPELLINGS)
SONG = "|: c=one/two/three d=red/blue/green | [1 e=on :| [2 f=end ]"


def respelled(written, form, *changes):
    text = SPELLINGS[form].spell(notation.parse(written))
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    return music.load(text.encode(), name=f"score{SPELLINGS[form].SUFFIX}")


@EACH_FORMAT
def test_verses_are_listed_with_their_first_words(form):
    assert score(SONG, form).verses() == (
        music.Verse(1, "one red on end"),
        music.Verse(2, "two blue"),
        music.Verse(3, "three green"),
    )


def test_first_words_begin_with_the_upbeat_and_leave_out_translations():
    song = score("c=1.The |: d=sun/moon | [1 e=2.A :| [2 f ]", "musicxml")
    assert [verse.first_words for verse in song.verses()] == ["The sun", "A moon"]
    assert score("c=eins/zwei/one/two", "abc").verses(languages=2) == (music.Verse(1, "eins"), music.Verse(2, "zwei"))


@pytest.mark.parametrize(
    ("written", "sing", "message"),
    [
        (SONG, "1,4", 'there is no verse 4; the verses are 1 "one red on end", 2 "two blue", 3 "three green"'),
        (SONG, 0, "there is no verse 0; the verses are 1 "),
        ("c=la", 2, 'there is no verse 2; the only verse is 1 "la"'),
        ("|: c :|", 3, "there is no verse 3; the verses are 1, 2"),
        ("c", 1, "there is no verse 1; the piece has no lyrics"),
        *((SONG, bad, "must be all, or verses such as 1,2,4") for bad in ("", "x", "3-1", [], [1.5], True, -1)),
        (SONG, "1-999999999", "more verses are asked for than the limit of 10,000"),
    ],
)
def test_verses_that_are_not_there_are_refused(written, sing, message):
    with pytest.raises(PlaythroughError, match=message):
        score(written, "abc").route(sing=sing)


@pytest.mark.parametrize("sing", ["1,3", " 1, 3 ", "1 3", "1.;3.", (1, 3), iter([1, 3])])
def test_verses_as_people_type_them(sing):
    assert read_back(score(SONG, "abc").unfold(sing=sing), "abc").startswith("c=one d=red | e=on | c=three")


@pytest.mark.parametrize("languages", [0, "2", 1.5])
def test_languages_are_counted(languages):
    with pytest.raises(PlaythroughError, match="languages must be a whole number from 1"):
        score(SONG, "abc").route(languages=languages)


@pytest.mark.parametrize("written", ["c", "c=la |: d=li :|"])
def test_all_of_one_verse_or_none_is_the_written_route(written):
    piece = score(written, "abc")
    assert piece.route(sing="all").order == piece.route().order


@EACH_FORMAT
@pytest.mark.parametrize(
    ("written", "options", "codes"),
    [
        (SONG, {}, ["verses-stacked"]),
        ("c=a/b", {}, ["verses-stacked"]),
        (SONG, {"verses": "all"}, []),
        (SONG, {"sing": 1}, []),
        ("c=a/b", {"languages": 2}, []),
        ("c=a/b |: d=a/b | e=a/b | f=a/b :|", {}, []),
    ],
)
def test_verses_that_stay_stacked_get_a_warning(form, written, options, codes):
    assert [problem.code for problem in score(written, form).unfold(**options).problems] == codes


def test_the_command_names_its_flag(run, examples):
    done = run("music", "unfold", examples / "music" / "song.musicxml", "--repeats", "none", "-o", "-")
    assert "choose verses with --sing" in done.stderr


@pytest.mark.parametrize("sing", [[2], [2, 1]])
def test_an_upbeat_that_is_written_elsewhere_gets_a_warning(sing):
    problems = score("c=1.The |: d=sun/moon | [1 e=2.A :| [2 f ]", "abc").route(sing=sing).problems
    assert [(each.code, each.bar) for each in problems] == [("not-kept", 1), ("not-kept", 3)][: len(sing)]


def test_a_route_keeps_its_verses():
    song = score(SONG, "musicxml")
    route = song.route(sing="3,1")
    assert bytes(song.unfold(order=route)) == bytes(song.unfold(sing="3,1"))
    assert [visit.pass_number for visit in route.visits] == [1, 1, 2, 2]
    assert [line.partition(", for ")[2] for line in route.explain()] == ["verse 3", "verse 1", ""]


@pytest.mark.parametrize(
    ("form", "changes"),
    [
        ("musicxml", [("<text>de", '<text xml:lang="de">de'), ("<text>en", '<text xml:lang="en">en')]),
        ("mei", [("><syl>de", ' xml:lang="de"><syl>de'), ("><syl>en", ' xml:lang="en"><syl>en')]),
    ],
)
def test_languages_that_the_file_names(form, changes):
    song = respelled("|: c=de1/en1/de2/en2 :|", form, *changes)
    assert read_back(song.unfold(), form) == "c=de1/en1 | c=de2/en2"
    assert [lyric.text for lyric in song.sound().lyrics] == ["de1", "de2"]
    assert len(song.verses(languages=1)) == 4


def test_the_last_syllable_of_a_longer_word_is_no_refrain():
    song = respelled("|: c=Trau/Traum d=me :|", "abc", ("Trau me", "Trau-me"))
    assert [lyric.text for lyric in song.sound().lyrics] == ["Trau", "me", "Traum"]


def test_each_round_sings_the_verses_again():
    song = score("c=a/b/c | d=x/y | e=u/v/w |: f=p/q :|", "abc")
    once, twice = (read_back(song.unfold(sing=2, rounds=rounds), "abc") for rounds in (1, 2))
    assert twice == f"{once} | {once}"


def test_only_repeats_without_verses_are_left_to_decide():
    assert [each.bar for each in score("|: c=a/b/c :|: d :|", "abc").route(sing="all").decisions] == [2]


def test_time_only_lyrics_follow_the_verse():
    timed = [(f'<lyric number="{line}"', f'<lyric number="{line}" time-only="{line}"') for line in (1, 2, 3)]
    song = respelled("|: c=a/b/c :|", "musicxml", *timed)
    assert read_back(song.unfold(sing="3,1"), "musicxml") == "c=c | c=a"


def test_a_pdf_may_have_more_verses_than_it_shows(examples):
    song = music.load(examples / "music" / "song.pdf")
    assert len(song.verses()) == 2
    assert str(song.route(sing="1,2,4")) == "1-3, 1-3, 1-2, 4-8, 5-6, 9-10"


@pytest.mark.parametrize("seed", range(15))
def test_the_formats_and_the_sound_agree(seed):
    chance = random.Random(seed)

    def bar():
        words = ("/".join(chance.choice([f"w{chance.randrange(99)}"] * 3 + ["_"]) for _ in range(3)) for _ in range(2))
        return " ".join(f"{note}={each}" for note, each in zip("cd", words, strict=True))

    shape = chance.choice(["{} | {} | {}", "{} |: {} :| {}", "|: {} | [1 {} :| [2 {} ]"])
    written = shape.format("c=a/b/c " + bar().split()[1], bar(), bar())
    sing = [chance.randint(1, 2) for _ in range(chance.randint(1, 3))]
    (played,) = {read_back(score(written, form).unfold(sing=sing), form) for form in SPELLINGS}
    on_the_page = [text for note in notation.notes_of(notation.parse(played)) for text in note.lyrics.values()]
    for form in SPELLINGS:
        assert [lyric.text for lyric in score(written, form).sound(sing=sing).lyrics] == on_the_page
