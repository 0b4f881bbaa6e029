"""What the table of rules cannot show: redundant markings, and those that belong to some passes."""

import random

import pytest

from playthrough.music.cuts.dynamics import levels_at_cuts
from playthrough.music.cuts.markings import Marking, Markings
from playthrough.music.cuts.tempo import tempo_may_differ, tempos_at_cuts
from playthrough.music.reordering import order_through
from tests.music.notation import roadmap


def decided(rule, bars, written):
    """By visit, the texts needed and those redundant. `written` holds each bar's markings, all at its start."""
    order = order_through(roadmap(" ".join("." * len(written))), bars)
    places = [(bar, marking) for bar, markings in enumerate(written) for marking in markings]
    answers = rule(order, Markings(places, lambda marking: marking, lambda bar, marking: 0))
    return {
        visit: ([each.text for each in needed], [each.text for each in redundant])
        for visit, (needed, redundant) in answers.items()
    }


def sign(text, value=None, passes=()):
    return Marking(None, "sign", text, value, None, passes)


LINE = Marking(None, "line")


@pytest.mark.parametrize(
    ("rule", "opening", "later", "is_redundant"),
    [
        (levels_at_cuts, sign("p"), [], True),
        (levels_at_cuts, sign("p"), [LINE], False),
        (levels_at_cuts, sign("p"), [sign("f")], False),
        (levels_at_cuts, sign("fp"), [], False),
        (tempos_at_cuts, sign("Allegro", 120), [], True),
        (tempos_at_cuts, sign("Allegro", 120), [LINE], False),
        (tempos_at_cuts, sign("Allegro", 120), [LINE, sign("", 90)], False),
    ],
)
def test_a_marking_that_still_holds_is_redundant(rule, opening, later, is_redundant):
    assert decided(rule, [0, 1, 0, 1], [[opening], later]) == ({2: ([], [opening.text])} if is_redundant else {})


def test_a_level_for_one_pass_holds_after_that_pass_alone():
    written = [[sign("f", passes=(1,)), sign("p", passes=(2,))], [], [sign("ff")]]
    assert decided(levels_at_cuts, [0, 1, 2, 1, 2, 0, 1, 2, 1], written) == {3: (["f"], []), 8: (["p"], [])}


def test_tempo_marks_that_need_not_be_read_need_no_reminder():
    dice, spared = random.Random(0), 0
    marks = [sign("Allegro", 120), sign("", 60), sign("meno mosso"), sign("Tempo I"), sign("Lento", 50, (2,)), LINE]
    for _ in range(1500):
        written = [dice.sample(marks, dice.randint(1, 2)) if dice.random() < 0.3 else [] for _ in range(6)]
        legs = [sorted(dice.sample(range(7), 2)) for _ in range(dice.randint(1, 3))]
        bars = [bar for start, stop in legs for bar in range(start, stop)]
        marked = [bar for bar, markings in enumerate(written) if markings]
        if marked and not tempo_may_differ(order_through(roadmap(". . . . . ."), bars), marked):
            spared += 1
            assert not any(needed for needed, _ in decided(tempos_at_cuts, bars, written).values()), (written, bars)
    assert spared > 200
