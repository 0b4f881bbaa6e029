import pytest

from playthrough import PlaythroughError, music
from playthrough.music.sound.singers import singers_in

C, D, E, F, G, A = 60, 62, 64, 65, 67, 69


def hymn(bars, name="Soprano Alto"):
    text = f'X:1\nM:2/4\nL:1/4\nV:1 name="{name}"\nV:2 name="Organ"\nK:C\nV:1\n{bars}|]\nV:2\nC,2|C,2|]\n'
    return music.Score("hymn.abc", text.encode())


def forward(sound):
    return [note.pitch for note in sound.notes if note.loudness > 85]


@pytest.mark.parametrize(
    ("bars", "soprano", "alto"),
    [
        pytest.param("[EG][FA]|[DG]C", [G, A, G, C], [E, F, D, C], id="chords, and a note in unison"),
        pytest.param("GA & EF|DG & E2", [G, A, D, G], [E, F, E], id="voices that cross"),
    ],
)
def test_a_singer_who_shares_a_staff_is_brought_forward_alone(bars, soprano, alto):
    assert forward(hymn(bars).sound(part="sop")) == soprano
    assert forward(hymn(bars, "S/A").sound(part="Alto")) == alto
    joined = music.Sound.join([hymn(bars).sound()] * 2)
    assert forward(joined.bring_forward("Alto")) == alto * 2


def test_the_whole_part_can_still_be_named():
    assert forward(hymn("[EG]2|[DF]2").sound(part="Soprano Alto")) == [E, G, D, F]
    with pytest.raises(PlaythroughError, match="there is no part 'Tenor'; the parts are Soprano Alto, Organ"):
        hymn("[EG]2|[DF]2").sound(part="Tenor")


@pytest.mark.parametrize(
    ("name", "singers"),
    [("Tenor & Bass", "TB"), ("Women", "SA"), ("S.A.T.B.", "SATB"), ("Alto Sax", ""), ("Clarinet in A", "")],
)
def test_singers_in_a_name(name, singers):
    assert singers_in(name) == singers
