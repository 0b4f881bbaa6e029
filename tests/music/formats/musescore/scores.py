"""Small MuseScore files, and ways to look into them. Bars are in 2/4 unless they say otherwise."""

from fractions import Fraction
from itertools import count

from lxml import etree

from playthrough import music

START, END = "<startRepeat/>", "<endRepeat>2</endRepeat>"
SECTION = "<LayoutBreak><subtype>section</subtype></LayoutBreak>"


def metre(beats, unit=4):
    return f"<TimeSig><sigN>{beats}</sigN><sigD>{unit}</sigD></TimeSig>"


def key(sharps):
    return f"<KeySig><accidental>{sharps}</accidental></KeySig>"


def clef(name):
    return f"<Clef><concertClefType>{name}</concertClefType><transposingClefType>{name}</transposingClefType></Clef>"


def tempo(beats):
    return f"<Tempo><tempo>{beats / 60}</tempo><text>{beats}</text></Tempo>"


def dynamic(name, velocity):
    return f"<Dynamic><subtype>{name}</subtype><velocity>{velocity}</velocity></Dynamic>"


def marker(label):
    return f"<Marker><text>{label}</text><label>{label}</label></Marker>"


def jump(target, stop="end", coda=""):
    labels = f"<jumpTo>{target}</jumpTo><playUntil>{stop}</playUntil><continueAt>{coda}</continueAt>"
    return f"<Jump><text>jump</text>{labels}</Jump>"


def words(text):
    return f"<StaffText><text>{text}</text></StaffText>"


def lyric(text, line=0, more=""):
    return f"<Lyrics>{f'<no>{line}</no>' if line else ''}{more}<text>{text}</text></Lyrics>"


def note(pitch, length="half", on_note="", on_chord=""):
    spelling = 14 + (7 * pitch + 5) % 12 - 5
    head = f"<Note>{on_note}<pitch>{pitch}</pitch><tpc>{spelling}</tpc></Note>"
    return f"<Chord><durationType>{length}</durationType>{on_chord}{head}</Chord>"


def line(kind, bars, time="0", look=""):
    """The start and the stop of a line that goes so many bars and so much time ahead."""

    def way(sign):
        shift = sign * Fraction(time)
        fractions = f"<fractions>{shift.numerator}/{shift.denominator}</fractions>" if shift else ""
        return f"<location>{f'<measures>{sign * bars}</measures>' if bars else ''}{fractions}</location>"

    opening = f'<Spanner type="{kind}">'
    return (
        f"{opening}<{kind}>{look}</{kind}><next>{way(1)}</next></Spanner>",
        f"{opening}<prev>{way(-1)}</prev></Spanner>",
    )


def volta(passes, bars=1):
    return line("Volta", bars, look=f"<endHookType>1</endHookType><endings>{passes}</endings>")


def bar(*events, signs="", length=None, flat=False):
    voice = "".join(events) if flat else f"<voice>{''.join(events)}</voice>"
    return f"""<Measure{f' len="{length}"' if length else ""}>{signs}{voice}</Measure>"""


def sheet(*staves, linked_to=None, more=""):
    numbers = range(1, len(staves) + 1)
    link = f"<linkedTo>{linked_to}</linkedTo>" if linked_to else ""
    kind = '<StaffType group="pitched"><name>stdNormal</name></StaffType>'
    part = "".join(f'<Staff id="{number}">{link}{kind}</Staff>' for number in numbers)
    part += '<trackName>Piano</trackName><Instrument><Channel><program value="0"/></Channel></Instrument>'
    body = ""
    for number, bars in zip(numbers, staves, strict=True):
        text = "".join(bars)
        at = min(
            at
            for tag in ("<Tempo", "<Dynamic", "<Spanner", "<Tuplet", "<Slur", "<Chord", "<Rest")
            if (at := text.find(tag)) > 0
        )
        body += f'<Staff id="{number}">{text if "<TimeSig" in text[:at] else text[:at] + metre(2) + text[at:]}</Staff>'
    return f"<Score><Division>480</Division><Part>{part}</Part>{body}{more}</Score>"


def file(*staves, version="3.01", more="", linked_to=None):
    score = sheet(*staves, more=more, linked_to=linked_to)
    return f'<?xml version="1.0" encoding="UTF-8"?><museScore version="{version}">{score}</museScore>'.encode()


def with_eids(data):
    root, numbers = etree.fromstring(data), count(1)
    for element in list(root.iter("Measure", "Chord", "Note", "HairPin", "KeySig")):
        etree.SubElement(element, "eid").text = f"B{next(numbers)}_C"
    return etree.tostring(root)


def load(data, name="score.mscx"):
    return music.Score(name, data)


def unfold(data, **options):
    return etree.fromstring(bytes(load(data).unfold(**options)))


def each_bar(root, path, staff=1):
    """What an XPath finds in each bar, joined by spaces."""
    return [" ".join(measure.xpath(path)) for measure in root.iterfind(f"Score/Staff[@id='{staff}']/Measure")]


def lines(root, kind):
    """Each line as the bar and time of its two ends. Every end must point exactly at its other end."""
    lengths = {"half": Fraction(1, 2), "quarter": Fraction(1, 4), "eighth": Fraction(1, 8)}
    ends = {"next": [], "prev": []}
    for number, measure in enumerate(root.iterfind("Score/Staff[@id='1']/Measure"), 1):
        now = Fraction(0)
        for event in measure.find("voice"):
            for way in event.xpath(f"descendant-or-self::Spanner[@type='{kind}']/*[location]"):
                bars, time = int(way.findtext("*/measures", "0")), Fraction(way.findtext("*/fractions", "0"))
                ends[way.tag].append(tuple(sorted([(number, now), (number + bars, now + time)])))
            now += lengths.get(event.findtext("durationType"), 0) + Fraction(event.findtext("fractions", "0"))
    assert sorted(ends["next"]) == sorted(ends["prev"])
    return [f"{a}:{x}-{b}:{y}" for (a, x), (b, y) in sorted(ends["next"])]
