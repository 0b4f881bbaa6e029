import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playthrough import PlaythroughError, music

CASES = json.loads((Path(__file__).parents[1] / "data" / "tokens.json").read_text())
CONTRACT = {
    "notes take a sharp or a flat": ("a# bb b", "a# bb b"),
    "dal segno plays to the end without F": ("a S b D.S. al fine c", "a b b c"),
    "dal segno al coda": ("a S b C c D.S. al coda C d", "a b c b d"),
    "da capo al fine": ("a F b D.C. al fine", "a b a"),
    "da capo al coda": ("a C b D.C. al coda C c", "a b a c"),
    "a jump is taken once": ("a D.C. al fine b", "a a b"),
    "marks mean nothing without a jump": ("a F b C c C d", "a b c d"),
    "an obeyed mark is spent": ("a C b D.C. al coda C c D.C. al fine", "a b a c a b c"),
    "the mark may follow its jump": ("a D.C. al fine b F c", "a a b"),
    "signs act in the order written": ("a F C b C D.C. al coda D.C. al fine", "a b a a"),
    "the latest jump decides": ("a F b C c D.C. al coda C d D.C. al fine", "a b c a b d a"),
    "any case and spacing": ("a F\tb\r\n d. c.\nAL  Fine", "a b a"),
    "no dots": ("a S b ds al fine", "a b b"),
    "notes d and c before a jump": ("d c D.C. al fine", "d c d c"),
    "no notes": ("", ""),
}


@pytest.mark.parametrize(("text", "notes"), [*(case.values() for case in CASES), *CONTRACT.values()])
def test_notes_as_played(text, notes):
    assert music.unfold_text(text) == notes


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a D.S. al fine", r"token 2 'D.S. al fine' \(line 1, column 3\): there is no segno"),
        ("a D.S. al fine S", "token 2 .*no segno"),
        ("a\nb C c", r"token 3 'C' \(line 2, column 3\): there is one coda mark"),
        ("a h", "token 2 'h' .*unknown token"),
        ("a D.C.", "token 2 'D.C.' .*unknown token"),
        ("a D.C. al coda", "token 2 .*no coda"),
        ("S a S", "token 3 .*one S at most"),
        ("F a F", "token 3 .*one F at most"),
        ("C C C", "token 3 .*two C at most"),
        ("S a D.C. al fine D.S. al fine", "token 4 .*one al fine at most"),
    ],
)
def test_a_malformed_piece_points_at_the_token(text, message):
    with pytest.raises(PlaythroughError, match=message):
        music.unfold_text(text)


def by_the_contract(tokens):
    """The contract read literally, token by token."""
    notes, index, taken, sought = [], 0, set(), None
    codas = [i for i, token in enumerate(tokens) if token == "C"]
    while index < len(tokens):
        token = tokens[index]
        if token.startswith("D") and index not in taken:
            taken.add(index)
            index, sought = tokens.index("S") if "S" in token else -1, token[-4:]
        elif token == "F" and sought == "fine":
            break
        elif sought == "coda" and index == codas[0]:
            index, sought = codas[1], None
        elif token.islower():
            notes.append(token)
        index += 1
    return " ".join(notes)


@st.composite
def pieces(draw):
    jumps = [
        f"D.{draw(st.sampled_from('CS'))}. al {until}"
        for until in draw(st.sets(st.sampled_from(["fine", "coda"])).map(sorted))
    ]
    tokens = draw(st.permutations(["a", "b", "c", "d#", "C", "C", *jumps, *["F"] * draw(st.booleans())]))
    first = min((i for i, token in enumerate(tokens) if token.startswith("D.S")), default=len(tokens))
    tokens.insert(draw(st.integers(0, first)), "S")
    return tokens


@settings(max_examples=1000)
@given(pieces())
def test_the_engine_agrees_with_the_contract_and_unfolding_twice_is_unfolding_once(tokens):
    once = music.unfold_text(" ".join(tokens))
    assert once == by_the_contract(tokens)
    assert music.unfold_text(once) == once


def test_command(run):
    assert run("music", "unfold", "--text", "a S b D.S. al fine c").stdout == "a b b c\n"
    assert run("music", "unfold", "--text", "-", input="a\nD.C. al fine\n").stdout == "a a\n"
    refused = run("music", "unfold", "--text", "a x")
    assert (refused.exit_code, refused.stdout) == (1, "")
    assert "token 2 'x'" in refused.stderr
