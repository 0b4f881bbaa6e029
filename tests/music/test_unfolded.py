"""What `unfold` tells of what it did."""

from playthrough import music

HEADER = "M:2/4\nL:1/4\nK:C\n"
PLAIN, REPEATED, LOST = "C2 | D2 |]", "C2 :| D2 |]", '|: C2 !fine!|| D2 "D.C."|| E2 | F2 |]'


def book(*tunes):
    return "\n".join(f"X:{number}\n{HEADER}{tune}\n" for number, tune in enumerate(tunes, 1))


def test_bars_are_counted_over_all_pieces():
    result = music.Score("a.abc", book(PLAIN, REPEATED).encode()).unfold()
    assert (result.changed, result.written_bars, result.played_bars) == (True, 4, 5)


def test_the_command_ends_with_what_it_did(run, tmp_path):
    for name, tune in (("a.abc", REPEATED), ("b.abc", PLAIN)):
        (tmp_path / name).write_text(book(tune))
    first, second, output = tmp_path / "a.abc", tmp_path / "b.abc", tmp_path / "out.abc"
    assert run("music", "unfold", first, "-o", "-").stderr == "2 bars written, 3 played\n"
    assert (
        run("music", "unfold", second, "-o", output).stderr == f"wrote {output}: nothing to unfold, so it is a copy\n"
    )
    many = run("music", "unfold", first, second, "--out-dir", tmp_path / "out", "--jobs", 1)
    assert many.stderr.endswith("2 written, 0 skipped, 0 failed; 4 bars written, 5 played\n")


def test_music_that_is_never_played_is_the_first_warning_of_a_book():
    first, *others = music.Score("a.abc", book("|: C2 |]", LOST).encode()).unfold().problems
    assert (first.piece, first.message.partition(":")[0]) == (2, "2 of 4 written bars are never played (bars 3-4)")
    assert [each.code for each in others] == ["repeat-not-closed"] * 2
