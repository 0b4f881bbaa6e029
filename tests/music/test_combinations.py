"""Route options and styles in seeded combinations: in every format, the result sounds as its source does."""

import random
import re
from itertools import count

import pytest
from lxml import etree

from playthrough import PlaythroughError, music
from tests.music.cuts import notation, table
from tests.music.cuts.spellings import musescore

# Each `.` stands for the notes of one bar.
FORMS = (
    "|: . | . :| .",
    ". |: . | [1 . :| [2 . ]",
    ". | . :|: . | . :|",
    "|: . | [1,2 . :| [3 . ] |]",
    '|: . | . "Fine" :|: . | . :| . "D.C. al Fine" |]',
    '. |: "Segno" . | [1 . :| [2 . ] | . "To Coda" | . "D.S. al Coda" || "Coda" . |]',
)
MARKS = ("!p", "!f", "!fp", "!f-p", "q=80", "q=144", '"(1st x: mf, 2nd x: pp)"', '"last time pp"')
STYLES = ({}, {"stand": True}, {"numbers": "written"}, {"keep_repeats": True}, {"keep_repeats": True, "stand": True})
SEEDS = range(24)


def random_score(dice):
    def bar(number):
        marks = [dice.choice(MARKS) if dice.random() < 0.4 else "", f"K:{dice.choice('012')}" * (dice.random() < 0.2)]
        notes = [f"{dice.choice(['c', 'd', 'f#', 'bb'])}=a{number}{beat}/o{number}{beat}" for beat in "xy"]
        return " ".join(marks + notes)

    numbers = count(1)
    return " ".join(bar(next(numbers)) if word == "." else word for word in dice.choice(FORMS).split())


def random_options(dice, route):
    repeats, jumps = ([each.bar for each in route.decisions if each.kind == kind] for kind in ("repeat", "jump"))
    of_repeats = ({"skip_repeat": repeats[:1]}, {"times": {repeats[-1]: 4}}, {"order": route}, {})
    of_the_whole = ({"sing": "all"}, {"sing": [2]}, {"rounds": 2}, {"skip_jump": jumps}, {"after_jump": "take"})
    return dice.choice(of_repeats) | dice.choice(of_the_whole)


def combination(seed, form):
    dice = random.Random(seed)
    score = table.score(random_score(dice), form)
    return score, random_options(dice, score.route()), dice.choice(STYLES)


@pytest.mark.parametrize("form", table.SPELLINGS)
def test_the_result_sounds_as_its_source(form):
    for seed in SEEDS:
        score, options, style = combination(seed, form)
        route, sound = score.route(**options), score.sound(**options)
        unfolded = score.unfold(**options, **style)
        result = music.Score(score.file, bytes(unfolded)).sound()
        assert score.route(order=str(route)).order == route.order, seed
        assert result.played_bars == unfolded.played_bars == len(route.order), seed
        assert result.seconds == pytest.approx(music.Programme([score], **options).seconds), seed
        assert [note[:3] for note in result.notes] == [note[:3] for note in sound.notes], seed
        if not style.get("keep_repeats"):  # between signs that stay, a reader chooses the verse and the level
            assert result.notes == sound.notes, seed
            assert result.lyrics == sound.lyrics, seed


def test_musicxml_results_are_valid(shared):
    schema = etree.XMLSchema(etree.parse(shared / "music" / "schema" / "musicxml.xsd"))
    for seed in SEEDS:
        score, options, style = combination(seed, "musicxml")
        assert schema.validate(etree.fromstring(bytes(score.unfold(**options, **style)))), (seed, schema.error_log)


@pytest.mark.parametrize("form", table.SPELLINGS)
@pytest.mark.parametrize(
    ("written", "louder"),
    [
        pytest.param("!p < c d |: e f / | !p g a :|", 7, id="a hairpin is taken up"),
        pytest.param("|: !p < c d / | [1 e f :| [2 g a ]", 6, id="a hairpin holds past an ending"),
    ],
)
def test_hairpins_at_a_cut(form, written, louder):
    score = table.score(written, form)
    for sound in (score.sound(), music.Score(score.file, bytes(score.unfold())).sound()):
        assert sound.notes[louder].loudness > sound.notes[0].loudness


def test_each_round_has_its_movements():
    text = musescore.spell(notation.parse("c | d"))
    section_break = "<LayoutBreak><subtype>section</subtype><pause>5</pause></LayoutBreak>"
    score = music.Score("suite.mscx", text.replace("<Measure>", f"<Measure>{section_break}", 1).encode())
    result = music.Score("suite.mscx", bytes(score.unfold(rounds=2)))
    assert result.pieces[0].labels == score.pieces[0].labels * 2
    assert result.timeline().seconds == score.timeline(rounds=2).seconds == 4 * 1 + 3 * 5


@pytest.mark.parametrize("form", table.SPELLINGS)
def test_the_last_time_sounds_in_the_last_round_alone(form):
    score = table.score('|: !f c "last time pp" d :|', form)
    assert [note.loudness for note in score.sound(rounds=2).notes] == [96] * 7 + [33]


def test_a_doubled_stop_of_an_octave_line_is_borne(cases):
    text = (cases / "hairpin-and-octave-line-across-cut.musicxml").read_text()
    doubled = re.sub(r'<direction [^\n]*<octave-shift type="stop".*</direction>', r"\g<0>\g<0>", text)
    assert doubled != text
    assert music.Score("song.musicxml", doubled.encode()).unfold().played_bars == 8


def test_a_round_is_no_repeat_and_no_jump():
    score = table.score("c | d :|", "abc")
    assert table.read_back(score.unfold(rounds=2, keep_repeats=True), "abc") == "|: c | d :| |: c | d :|"
    shortened = music.Programme([score], rounds=2, within=6).pieces[0]
    assert list(map(str, shortened.decisions)) == ["repeat in bar 2 left out"]


def test_a_later_abc_ending_takes_no_accidental_from_the_first():
    score = music.Score("tune.abc", b"X:1\nM:2/4\nL:1/4\nK:C\n|: ^F G |1 A ^F- :|2 F G |]\n")
    assert music.Score("tune.abc", bytes(score.unfold())).sound().notes[-2].pitch == 65


def test_a_tune_with_no_bars_is_silent():
    assert music.Score("book.abc", b"X:1\nK:C\n\nX:2\nK:C\nC|]\n").sound(piece=1).notes == ()


def test_an_abc_tie_after_a_kept_sign_stays():
    score = music.Score("tune.abc", b'X:1\nM:2/4\nL:1/4\nK:C\nc2 |: -c d :| e2 "Fine" || f2 "D.C. al Fine" |]\n')
    assert b"|: -c d :|" in bytes(score.unfold(keep_repeats=True))


def test_a_correction_says_that_it_sets_a_stated_order_aside():
    kern = "**kern\n*>[A,B,A]\n*>A\n=1\n2c\n*>B\n=2\n2d\n==\n*-\n"
    route = music.Score("dance.krn", kern.encode()).route(sign="2: end repeat")
    assert (str(route), [each.code for each in route.problems]) == ("1-2, 1-2", ["plan-ignored"])


def test_a_performance_is_timed_by_its_own_route_alone(song):
    score = music.load(song)
    with pytest.raises(PlaythroughError, match="a performance has its own route"):
        score.timeline(like=bytes(score.sound()), rounds=2)
