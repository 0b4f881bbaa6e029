import pytest

from playthrough import PlaythroughError
from playthrough.music.timeline.measure_map import make_measure_map
from tests.music.pieces import bar, playing


def column(entries, name):
    return [entry.get(name) for entry in entries]


NEXT = {
    "repeat": ("|: . . :| .", [[2], [1, 3], []]),
    "endings": (". [1 . :| [2 . ]", [[2, 3], [1], []]),
    "coda": (". Segno . To_Coda . D.S._al_Coda Coda .", [[2], [3, 4], [2], []]),
    "fine": (". Fine . D.C._al_Fine", [[2], [1]]),
}


@pytest.mark.parametrize(("written", "following"), NEXT.values(), ids=list(NEXT))
def test_next_lists_what_follows(written, following):
    assert column(make_measure_map(playing(written)), "next") == following


def test_an_entry():
    assert make_measure_map(playing(". |: . :|", [bar(0.5, metre=(6, 8)), bar(3, metre=(6, 8))]))[1] == {
        "ID": "2",
        "count": 2,
        "qstamp": 0.5,
        "number": 2,
        "name": "2",
        "time_signature": "6/8",
        "nominal_length": 3,
        "actual_length": 3,
        "start_repeat": True,
        "end_repeat": True,
        "next": [2],
    }


def test_split_and_oddly_named_bars():
    details = {"positions": [1, 2, 2, 3, 4], "labels": ["", "1", "1", "X1", "2b"]}
    entries = make_measure_map(playing(". . :| . . .", [bar(1), bar(3), bar(1), bar(), bar()], details=details))
    assert column(entries, "ID") == ["1", "2.1", "2.2", "3", "4"]
    assert column(entries, "number") == [0, 1, 1, 1, 2]
    assert column(entries, "qstamp") == [0, 1, 4, 5, 9]
    assert column(entries, "next") == [[2], [1, 3], [4], [5], []]


def test_what_the_schema_forbids_is_not_written():
    entries = make_measure_map(playing(". .", [bar(7, metre=None), bar(0)]))
    assert (entries[0]["time_signature"], entries[0]["nominal_length"]) == ("unmeasured", None)
    assert "actual_length" not in entries[1]
    with pytest.raises(PlaythroughError, match="two bars at least"):
        make_measure_map(playing("."))
