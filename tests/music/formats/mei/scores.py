"""Small MEI scores for tests, and ways to read a result."""

from lxml import etree

from playthrough import music

ID = "{http://www.w3.org/XML/1998/namespace}id"
STAFF = '<staffDef n="1" lines="5" clef.shape="G" clef.line="2"/>'
START, END = 'left="rptstart"', 'right="rptend"'


def note(name, pitch="c", attributes="", inside="", dur=4):
    return f'<note xml:id="{name}" pname="{pitch}" oct="4" dur="{dur}" {attributes}>{inside}</note>'


def bar(name, attributes="", events="", notes=None):
    """A bar of 2/4. Bar `a` holds the notes `a1` and `a2`."""
    notes = note(f"{name}1") + note(f"{name}2") if notes is None else notes
    staff = f'<staff n="1"><layer n="1">{notes}</layer></staff>'
    return f'<measure xml:id="{name}" {attributes}>{staff}{events}</measure>'


def ending(number, *content):
    return f'<ending n="{number}">{"".join(content)}</ending>'


def section(name, *content):
    return f'<section xml:id="{name}">{"".join(content)}</section>'


def music_of(*content, staves=STAFF):
    definition = f'<scoreDef meter.count="2" meter.unit="4"><staffGrp>{staves}</staffGrp></scoreDef>'
    return f"{definition}<section>{''.join(content)}</section>"


def movement(*content, attributes="", **options):
    return f"<mdiv {attributes}><score>{music_of(*content, **options)}</score></mdiv>"


def document(*movements, head=""):
    body = f"<meiHead>{head}</meiHead><music><body>{''.join(movements)}</body></music>"
    return f'<mei xmlns="http://www.music-encoding.org/ns/mei" meiversion="5.0">{body}</mei>'


def load(text):
    return music.Score("test.mei", text if isinstance(text, bytes) else text.encode())


def score(*content, **options):
    return load(document(movement(*content, **options)))


def unfolded(source, **options):
    """The result's root, once it is known to have sound ids and nothing left to unfold."""
    data = bytes(source.unfold(**options))
    root = etree.fromstring(data)
    ids = [name for each in root.iter("*") if (name := each.get(ID))]
    assert len(ids) == len(set(ids))
    pointers = {
        word for each in root.iter("*") for value in each.values() if value[:1] == "#" for word in value.split()
    }
    assert {pointer[1:] for pointer in pointers} <= set(ids)
    assert bytes(load(data).unfold()) == data
    return root


def found(root, name, *attributes):
    """For each such element its bar's id, then the attributes asked for."""
    return [
        (next((bar.get(ID) for bar in each.iterancestors("{*}measure")), None), *map(each.get, attributes))
        for each in root.iter(f"{{*}}{name}")
    ]


def values(root, name, attribute=ID):
    return [each.get(attribute) for each in root.iter(f"{{*}}{name}")]


def texts(root, name):
    return ["".join(each.itertext()) for each in root.iter(f"{{*}}{name}")]
