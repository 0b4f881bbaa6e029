from tests.music.cuts.table import Rule

RULES = {
    "repeat signs go": Rule("c |: d :|: e :| f", "c | d | d | e | e | f"),
    "endings go": Rule("|: c | [1 d :| [2 e ] | f", "c | d | c | e | f"),
    "the words of a jump go, and others stay": Rule(
        '"dolce" c "Fine" || d | e "D.C. al Fine" |]', '"dolce" c | d | e | "dolce" c'
    ),
}
