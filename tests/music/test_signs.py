from dataclasses import FrozenInstanceError, replace

import pytest

from playthrough.music.signs import Fine, Jump, RepeatStart, ToCoda


def test_signs_are_equal_by_kind_and_fields():
    assert len({Fine(), Fine(), ToCoda(), Fine("2"), RepeatStart(), RepeatStart()}) == 4
    assert replace(Jump("start"), until="fine") == Jump("start", until="fine") != Jump("start")
    assert repr(Fine("2")) == "Fine(label='2', time=None)"


def test_a_sign_cannot_change():
    with pytest.raises(FrozenInstanceError):
        Fine().label = "2"
