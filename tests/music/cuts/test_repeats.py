"""Which way back is a repeat, and which a jump, in an order that is only stated."""

import pytest

from playthrough import music
from playthrough.music.cuts.repeats import returns_for_jumps, returns_for_repeats
from playthrough.music.reordering import order_through
from tests.music.cuts.table import SPELLINGS, score
from tests.music.notation import path, roadmap

SIGNED = [
    "|: . . :| .",
    ". :| . :| .",
    "|: . [1 . :| [2 . ] .",
    "|: . |: . :| . :| .",
    "|: . [1 . :| [2 . ] Fine . D.C.",
    ". Fine |: . . :| D.C.",
    "|: . Fine . :| D.C.",
    ". :| Fine . :| D.C.",
    ". 𝄋 |: . To_Coda [1 . :| [2 . ] D.S._al_Coda 𝄌 .",
]


@pytest.mark.parametrize("written", SIGNED)
def test_stating_the_route_of_the_signs_changes_no_cause(written):
    by_signs = path(written)
    stated = order_through(by_signs.roadmap, by_signs.bars)
    assert returns_for_repeats(stated) == returns_for_repeats(by_signs) != set()
    assert returns_for_jumps(stated) == returns_for_jumps(by_signs)


def test_without_signs_what_is_played_again_in_full_is_a_repeat():
    # The first two bars twice, the other two twice, and then the opening once more.
    stated = order_through(roadmap(". . . ."), [0, 1, 0, 1, 2, 3, 2, 3, 0, 1])
    assert returns_for_repeats(stated) == {2, 6}


@pytest.mark.parametrize("form", SPELLINGS)
def test_a_stated_order_keeps_a_repeat_that_shares_its_barline_with_a_da_capo(form):
    piece = score('c "Fine" :| d | e "D.C." :|', form)
    kept = piece.unfold(order=list(piece.route().order), keep_repeats=True)
    assert music.load(bytes(kept), name=piece.file).route().order == (1, 1, 2, 3, 2, 3, 4)
