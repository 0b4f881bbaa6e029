import pytest

from playthrough import music

CASES = {
    "a switch": ("", "%%MIDI gchordoff", "%%MIDI gchordon"),
    "a directive that no table lists": ("I:MIDI trim 1/8\n", "%%MIDI trim 1/4", "%%MIDI trim 1/8"),
    "each controller by itself": (
        "%%MIDI control 7 90\n%%MIDI control 10 0\n",
        "%%MIDI control 7 40",
        "%%MIDI control 7 90",
    ),
    "a tempo that counts in an earlier unit": ("Q:90\n", "L:1/8\nQ:1/4=60", "[Q:1/4=90]"),
    "a speed that words alone have followed": ("Q:1/2=40\n", 'Q:1/4=60\nQ:"Lento"', "[Q:1/2=40]"),
}


@pytest.mark.parametrize(("header", "change", "restated"), CASES.values(), ids=list(CASES))
def test_what_holds_is_restated(header, change, restated):
    tune = f"X:1\nM:2/4\nL:1/4\n{header}K:C\n|:CC|\n{change}\nDD:|\n"
    result = bytes(music.Score("tune.abc", tune.encode()).unfold()).decode()
    assert restated in result.partition("DD")[2].partition("CC")[0]
