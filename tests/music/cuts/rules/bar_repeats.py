from tests.music.cuts.table import Rule

NO_SIGN = dict.fromkeys(("kern", "abc"), "has no bar-repeat sign")

RULES = {
    "a sign that still follows its bar stays": Rule("|: c d | % :| e", "c d | % | c d | % | e", cannot=NO_SIGN),
    "a sign that follows another bar is written out": Rule(
        "c d |: % | e :| f", "c d | % | e | c d | e | f", cannot=NO_SIGN
    ),
    "of a row of signs only the first is written out": Rule(
        "c d |: % | % | e :| f", "c d | % | % | e | c d | % | e | f", cannot=NO_SIGN
    ),
}
