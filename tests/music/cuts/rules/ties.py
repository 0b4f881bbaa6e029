from tests.music.cuts.table import Instead, Rule

ONE_END = "marks only one end of a tie, so the next note of that pitch takes it up"

RULES = {
    "both halves join": Rule("c~ | [1 ~c :| [2 ~c ]", "c~ | ~c | c~ | ~c"),
    "a tie into the first ending goes before another note": Rule("c~ | [1 ~c :| [2 d ]", "c~ | ~c | c | d"),
    "a tie with a partner of its own takes no untied note": Rule(
        "c~ | [1 ~c :| [2 c ]", "c~ | ~c | c | c", instead={"abc": Instead(ONE_END, "c~ | ~c | c~ | ~c")}
    ),
    "a tie into the second ending alone leaves the first one struck": Rule(
        "c~ | [1 c :| [2 ~c ]", "c | c | c~ | ~c", instead={"abc": Instead(ONE_END, "c~ | ~c | c~ | ~c")}
    ),
    "a tie out of an end repeat takes the untied note, and goes on the last pass": Rule(
        "|: c d | e c~ :| f", "c d | e c~ | ~c d | e c | f"
    ),
    "a tie out of the last bar goes on the last pass": Rule("|: c d | e c~ :|", "c d | e c~ | ~c d | e c"),
    "a tie out of an end repeat goes when the repeat is not taken": Rule(
        "|: c d | e c~ :| f", "c d | e c | f", options={"repeats": "none"}
    ),
    "two halves round a repeat join only on the way back": Rule(
        "e |: ~c d | e c~ :| f", "e | c d | e c~ | ~c d | e c | f"
    ),
    "a half that arrives takes the untied note before the cut": Rule(
        "e |: ~c d | e c :| f", "e | c d | e c~ | ~c d | e c | f"
    ),
    "a half that arrives is not meant for the bar written before": Rule(
        "c |: ~c d | e c~ :| f",
        "c | c d | e c~ | ~c d | e c | f",
        instead={"abc": Instead(ONE_END, "c~ | ~c d | e c~ | ~c d | e c | f")},
    ),
    "a note tied on both sides keeps the side that joins": Rule("c~ |: ~c~ | ~c d :|", "c~ | ~c~ | ~c d | c~ | ~c d"),
    "a tie goes when its second bar is left out": Rule("c~ | ~c | d", "c | d", options={"order": "1, 3"}),
    "a note no longer tied shows its accidental": Rule("f#~ |: ~f# | e :|", "f#~ | ~f# | e | f# | e"),
    "the accidental of a long tie is found": Rule("bb~ | ~bb~ |: ~bb | e :|", "bb~ | ~bb~ | ~bb | e | bb | e"),
    "that accidental may be a natural": Rule("K:1 f~ |: ~f | e :|", "K:1 f~ | ~f | e | f | e"),
    "that accidental goes on through a tie in the bar": Rule(
        "f#~ |: ~f#~ ~f# f e | e :|", "f#~ | ~f#~ ~f# f e | e | f#~ ~f# f e | e"
    ),
    "that accidental does not reach the next note": Rule("f#~ |: ~f# f | e :|", "f#~ | ~f# f | e | f# f | e"),
}
