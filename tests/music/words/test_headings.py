import pytest

from playthrough.music.signs import Heading
from playthrough.music.words.headings import opens_with_a_name
from playthrough.music.words.navigation import read_words

HEADINGS = [
    "Trio",
    "No. 12. Tempo di Menuetto, ma molto moderato e grazioso",
    "2nd Bourrée",
    "* * * * * * * * * Trio _ _ _",
    '<b><i><u><font size="12"/><font face="Free Serif"/>Menuetto II</u></i></b>',
]


@pytest.mark.parametrize("words", HEADINGS)
def test_the_quick_test_passes_every_heading(words):
    assert isinstance(read_words(words).signs[0], Heading)
    assert opens_with_a_name(words)


@pytest.mark.parametrize("words", ["", "Louise Reichardt", "And when at last the long day is done we dance a gavotte"])
def test_credits_and_verses_are_read_no_further(words):
    assert not opens_with_a_name(words)
