import pytest
from lxml import etree

from playthrough import music
from tests.music.formats.musicxml.scores import END, START, direction, each, note, score, unfolded, words

C = note()


def details(content):
    return f"<attributes><staff-details>{content}</staff-details></attributes>"


PLAYBACK = {
    "a mute": ("", "<sound><play><mute>on</mute></play></sound>", ".//mute/text()", "off"),
    "swing": ("", "<sound><swing><first>2</first><second>1</second></swing></sound>", "name(.//swing/*)", "straight"),
    "the soft pedal": ("", '<sound soft-pedal="yes"/>', ".//@soft-pedal", "no"),
    "pizzicato in its words": ("", words("pizz.", 'pizzicato="yes"'), "direction[.//words]//@pizzicato", "no"),
    "a string mute": ("", direction('<string-mute type="on"/>'), ".//string-mute/@type", "off"),
    "a capo, whatever other detail came since": (
        details("<capo>2</capo>") + details("<staff-lines>6</staff-lines>"),
        details("<capo>4</capo>"),
        ".//staff-details/*/text()",
        "2",
    ),
}


@pytest.mark.parametrize(("before", "change", "path", "restated"), PLAYBACK.values(), ids=list(PLAYBACK))
def test_what_holds_is_restated_or_undone(before, change, path, restated):
    assert "".join(unfolded([before + C, START + C, change + C + END])[3].xpath(path)) == restated


def test_a_relative_tempo_returns_without_its_words():
    bars = unfolded([words("Meno mosso", 'tempo="80"') + C, START + C, words("Vivo", 'tempo="150"') + C + END])
    assert each(bars, ".//words/text() | .//@tempo")[3] == "80"


def by_pass(*tempos):
    return "".join(f'<sound tempo="{tempo}" time-only="{time}"/>' for time, tempo in enumerate(tempos, 1))


TIED = "<beat-unit>quarter</beat-unit><beat-unit-tied><beat-unit>eighth</beat-unit><beat-unit-dot/></beat-unit-tied>"
SLOW = '<sound tempo="60"/>'
FINE = [SLOW + note(length=1) * 2 + words("Fine", 'fine="3"'), C + words("D.C. al Fine")]
TIMES = {
    "a tempo for each pass": ([[START + by_pass(60, 120) + C, C + END, C]], "", 7),
    "a cut behind a tempo for one pass": (
        [[by_pass(60, 120) + C, C, '<sound tempo="30"/>' + C]],
        "1-3, 2, 1, 3, 2",
        16,
    ),
    "a dotted unit tied on": (
        [[direction(f"<metronome>{TIED}<per-minute>40</per-minute></metronome>") + C]],
        "",
        12 / 7,
    ),
    "the last of two at one moment": ([['<sound tempo="30"/>' + words("Largo", 'tempo="60"') + C, C]], "2", 2),
    "the last of two, with the words first": ([[words("Largo", 'tempo="30"') + SLOW + C, C]], "2", 2),
    "a longer last note": ([FINE], "", 8),
    "a longer last note in one part": ([FINE, [C, C]], "", 8),
}


@pytest.mark.parametrize(("parts", "order", "seconds"), TIMES.values(), ids=list(TIMES))
def test_source_and_result_last_as_long(parts, order, seconds):
    source, options = score(*parts), {"order": order} if order else {}
    result = bytes(source.unfold(**options))
    assert source.timeline(**options).seconds == pytest.approx(seconds)
    assert music.Score("result.musicxml", result).timeline().seconds == pytest.approx(seconds)
    assert not etree.fromstring(result).xpath("//@fine | //@time-only")
