import pytest

from playthrough import music

SCORE = 'C4|!segno!C4|:C4|C4|C4|C4"^Fine":|C4|1 C4:|2 C4||C4"^D.S. al Fine"|]'


def load(body, name):
    return music.load(f"X:1\nM:4/4\nL:1/4\nK:C\n{body}\n".encode(), name=name)


def errors(part):
    _, problems = music.check_together(load(SCORE, "score"), load(part, "part"))
    return [(each.bar, each.message.split(";")[0]) for each in problems if each.code == "part-differs"]


@pytest.mark.parametrize(
    ("written", "instead", "found"),
    [
        ("C4|C4|C4|C4", "Z3|C4", []),
        ("D.S. al Fine", "Dal Segno", []),
        ("!segno!C4|:C4|", "!segno!C4|C4|:", [(4, "the start repeat is misplaced: score has it in bar 3")]),
        ('"^D.S. al Fine"', "", [(10, "the D.S. is missing: score has it in bar 10")]),
        ('C4|C4|C4|C4"^Fine"', "Z4", [(3, "the Fine is missing: score has it in bar 6")]),
        ("C4|!segno!", '"^To Coda"C4|!segno!', [(1, "this To Coda is not in score")]),
        (
            "||C4",
            "||C4|C4",
            [(11, "the D.S. is misplaced: score has it in bar 10"), (11, "this part has 11 bars, and score has 10")],
        ),
        ("D.S. al Fine", "D.S. al Fine con rip.", [(3, "from here this part is played in another order than score")]),
    ],
)
def test_a_part_against_its_score(written, instead, found):
    assert written in SCORE
    assert errors(SCORE.replace(written, instead)) == found


def test_a_rest_that_shows_only_in_the_bar_numbers():
    def kern(numbers):
        return music.load("".join(["**kern\n*M4/4\n", *(f"={n}\n1r\n" for n in numbers), "=:|!\n*-\n"]).encode())

    assert music.check_together(kern(range(1, 9)), kern([1, 2, 8])) == [[], []]
