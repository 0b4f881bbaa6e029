"""Repeats that stay."""

from tests.music.cuts.table import Instead, Rule

ALL = {"keep_repeats": True}
NO_COUNT_OF_PASSES = {"kern": "an ending serves one pass"}

RULES = {
    "only the jump is written out": Rule('|: c "Fine" :| d "D.C. al Fine"', "|: c :| d | c", ALL),
    "a repeat that is taken after the jump stays there too": Rule(
        '|: c "Fine" :| d "D.C. al Fine"', "|: c :| d |: c :|", ALL | {"after_jump": "take"}
    ),
    "an implied start gets its sign": Rule(
        'c "Fine" :| d "D.C. al Fine"', "|: c :| d |: c :|", ALL | {"after_jump": "take"}
    ),
    "endings stay": Rule('|: c | [1 d :| [2 e ] | f "D.C."', "|: c | [1 d :| [2 e | f | c | e | f", ALL),
    "an ending for two passes stays": Rule(
        "|: c | [1,2 d :| [3 e ] | f", "|: c | [1,2 d :| [3 e | f", ALL, cannot=NO_COUNT_OF_PASSES
    ),
    "an ending takes the passes that are added": Rule(
        "|: c | [1 d :| [2 e ] | f",
        "|: c | [1,2 d :| [3 e | f",
        ALL | {"times": {2: 3}},
        instead={"kern": Instead(NO_COUNT_OF_PASSES["kern"], "c | d | c | d | c | e | f", lost=[2])},
    ),
    "one repeat stays": Rule("|: c :|: d :| e", "c | c |: d :| e", {"keep_repeat": 2}),
    "two repeats meet": Rule("|: c :|: d :| e", "|: c :|: d :| e", ALL),
    "a count is printed": Rule("|: c | d :| e", '|: c | "3x" d :| e', ALL | {"times": {2: 3}}),
    "a repeat that is skipped has no signs": Rule("|: c :|: d :| e", "c |: d :| e", ALL | {"skip_repeat": 1}),
    "an inner repeat stays on each outer pass": Rule(
        "|: c |: d :| e :| f", "c |: d :| e | c |: d :| e | f", {"keep_repeat": 2}
    ),
    "an outer repeat stays around one that is written out": Rule(
        "|: c |: d :| e :| f", "|: c | d | d | e :| f", {"keep_repeat": 3}
    ),
    "verses stay stacked": Rule("|: c=la/li :|: d=do/du :|", "|: c=la/li :| d=do | d=du", {"keep_repeat": 1}),
    "the verse after the jump leaves the repeat": Rule(
        '|: c=la/li/lo "Fine" :| d "D.C. al Fine"', "|: c=la/li :| d | c=lo", ALL
    ),
    "verses that are asked for are written out": Rule(
        "|: c=la/li/lo :| d", "c=la | c=lo | d", ALL | {"sing": "1,3"}, lost=[1]
    ),
    "words keep the name of their pass": Rule(
        '|: "8va 2nd time" c :|: "8va 2nd time" d :|', '|: "8va 2nd time" c :| d | "8va" d', {"keep_repeat": 1}
    ),
    "a vamp stays for the stand": Rule(
        '|: "Vamp till cue" c :|: d :| e', '|: "Vamp till cue" c :| d | d | e', {"stand": True}
    ),
    "a vamp is written out otherwise": Rule('|: "vamp" c :| d', '"vamp" c | "vamp" c | d'),
}
