import pytest

from playthrough import PlaythroughError, music
from playthrough.music.limits import MAX_PIECES


@pytest.mark.parametrize("piece", [b"X:1\nK:C\nC|\n\n", b"**kern\n1c\n*-\n"])
def test_a_book_of_too_many_pieces_is_refused(piece):
    with pytest.raises(PlaythroughError, match="limit of 10,000 pieces"):
        music.load(piece * (MAX_PIECES + 1))


@pytest.mark.parametrize("root", ["score-partwise", "museScore", "mei"])
@pytest.mark.parametrize(
    ("content", "cause"),
    [("<a>" * 300 + "</a>" * 300, "nested deeper than the limit of 256"), ("a" * 11_000_000, "limit of 10 MB")],
    ids=["deep", "long"],
)
def test_xml_past_a_limit_is_not_called_broken(root, content, cause):
    with pytest.raises(PlaythroughError, match=cause):
        music.load(f"<{root}>{content}</{root}>".encode())
