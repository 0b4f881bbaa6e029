import pytest

from playthrough.music.cuts.passes import time_through, times_through
from tests.music.notation import path

TIMES = {
    "a repeat": ("|: . :| .", [1, 2, 1]),
    "a second ending is the second time, though heard once": ("|: . [1 . :| [2 . ]", [1, 1, 2, 2]),
    "after a jump the count goes on": ("|: . :| Fine . D.C.", [1, 2, 1, 3]),
}


@pytest.mark.parametrize(("written", "times"), TIMES.values(), ids=list(TIMES))
def test_time_through(written, times):
    order = path(written)
    assert [time_through(order, visit) for visit in range(len(order.bars))] == times


def test_all_the_times_of_a_bar():
    order = path("|: . [1,3 . :| [2,4 . :| ]")
    assert times_through(order, 1) == {1, 3}
