from tests.music.cuts.table import Rule

RULES = {
    "a chord that holds into a repeat returns": Rule("{C} c |: d | {G7} e :|", "{C} c | d | {G7} e | {C} d | {G7} e"),
    "a bar's own chord is enough": Rule("{C} c |: {Am} d | {G7} e :|", "{C} c | {Am} d | {G7} e | {Am} d | {G7} e"),
    "a chord later in the bar is not": Rule("{C} c |: d {G7} e :|", "{C} c | d {G7} e | {C} d {G7} e"),
    "the chord just read is not repeated": Rule("{C} c |: d | e :|", "{C} c | d | e | d | e"),
    "the harmony carries on into a second ending": Rule(
        "|: {C} c | [1 {G7} d :| [2 e ] | f", "{C} c | {G7} d | {C} c | e | f"
    ),
}
