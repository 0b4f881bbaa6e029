"""A damaged workbook is refused, or read: it never ends in a traceback."""

import datetime
import io
import random
import re
import zipfile

import pytest

from playthrough.bowling import BowlingError, read_games

WRONG = [b"", b"0", b"-1", b"99", b"4294967295", b"99999999999999999999", b"1e308", b"A0", b"ZZZZZZZ9", b"C9:A1", b"x"]


def damaged(members, chance):
    name = chance.choice([name for name in members if re.search("sheet1|shared|workbook|styles", name)])
    start, end = chance.choice([found.span() for found in re.finditer(rb'(?<==")[^"]*|(?<=>)[^<]+', members[name])])
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for each, content in members.items():
            archive.writestr(each, content[:start] + chance.choice(WRONG) + content[end:] if each == name else content)
    return stream.getvalue()


@pytest.fixture
def members(write_workbook):
    with zipfile.ZipFile(
        write_workbook({"A": [["Name", "Date", "Score"], ["Ana", datetime.date(2025, 1, 3), 9]]})
    ) as book:
        return {name: book.read(name) for name in book.namelist()}


def test_any_wrong_value_in_a_workbook(members):
    chance, refused = random.Random(0), 0
    for _ in range(150):
        try:
            read_games(damaged(members, chance))
        except BowlingError:
            refused += 1
    assert 10 < refused < 140


def test_a_rust_panic_is_a_refusal_and_prints_nothing(members, capfd):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content.replace(b"<v>45660</v>", b"<v>-1e308</v>"))
    with pytest.raises(BowlingError, match="the workbook is damaged"):
        read_games(stream.getvalue())
    assert capfd.readouterr().err == ""
