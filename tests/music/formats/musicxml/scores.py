"""Small MusicXML scores in 2/4, where a duration of 1 is a quarter note."""

from lxml import etree

from playthrough import music

START = '<barline location="left"><bar-style>heavy-light</bar-style><repeat direction="forward"/></barline>'
END = '<barline location="right"><bar-style>light-heavy</bar-style><repeat direction="backward"/></barline>'
FINAL = '<barline location="right"><bar-style>light-heavy</bar-style></barline>'
OPENING = (
    "<attributes><divisions>1</divisions><key><fifths>0</fifths></key><time><beats>2</beats><beat-type>4</beat-type>"
    "</time><clef><sign>G</sign><line>2</line></clef></attributes>"
)


def note(step="C", length=2, extra="", *, tie="", notations="", attributes=""):
    ties = "".join(f'<tie type="{kind}"/>' for kind in tie.split())
    notations = "".join(f'<tied type="{kind}"/>' for kind in tie.split()) + notations
    return (
        f"<note {attributes}><pitch><step>{step}</step><octave>4</octave></pitch><duration>{length}</duration>{ties}"
        f"{notations and f'<notations>{notations}</notations>'}{extra}</note>"
    )


def direction(content, sound=""):
    return f"<direction><direction-type>{content}</direction-type>{sound and f'<sound {sound}/>'}</direction>"


def words(text, sound=""):
    return direction(f"<words>{text}</words>", sound)


def ending(number, content):
    start, stop = (f'<ending number="{number}" type="{kind}"/>' for kind in ("start", "stop"))
    repeat = '<repeat direction="backward"/>' if number == 1 else ""
    return f'<barline location="left">{start}</barline>{content}<barline>{stop}{repeat}</barline>'


def score_text(*parts, numbers=None):
    listed = "".join(f'<score-part id="P{n}"><part-name/></score-part>' for n in range(len(parts)))
    body = ""
    for index, bars in enumerate(parts):
        labelled = zip(numbers or range(1, len(bars) + 1), [OPENING + bars[0], *bars[1:]], strict=True)
        measures = "".join(f'<measure number="{number}">{bar}</measure>\n' for number, bar in labelled)
        body += f'<part id="P{index}">\n{measures}</part>'
    return f'<score-partwise version="4.0"><part-list>{listed}</part-list>{body}</score-partwise>'


def score(*parts, numbers=None):
    return music.Score("test.musicxml", score_text(*parts, numbers=numbers).encode())


def unfolded(bars, numbers=None, **options):
    """The bars of a one-part score as played."""
    return etree.fromstring(bytes(score(bars, numbers=numbers).unfold(**options))).findall("part/measure")


def each(bars, path):
    """What an XPath finds in each bar, as one word a find."""
    return [" ".join(bar.xpath(path)) for bar in bars]
