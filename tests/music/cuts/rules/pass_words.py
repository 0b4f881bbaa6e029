from tests.music.cuts.table import Instead, Rule

PLAIN_TEXT = "a dynamic needs a spine of its own, which the file may lack, so it stays text"

RULES = {
    "words stand on the pass that they name": Rule('|: "8va 2nd time" c :|', 'c | "8va" c'),
    "the last time": Rule('|: c "last time dolce" d :|', 'c d | c d | c "dolce" d', {"times": {1: 3}}),
    "the last time may come after a jump": Rule(
        '|: "dolce last time" c "Fine" :| d "D.C. al Fine" |]', 'c | c | d | "dolce" c'
    ),
    "words for the D.C.": Rule('|: "solo on D.C. only" c "Fine" :| d "D.C. al Fine" |]', 'c | c | d | "solo" c'),
    "another language": Rule('|: "2. Mal leise" c :|', 'c | "leise" c'),
    "several passes": Rule('|: "1st and 3rd time 8va" c :|', '"8va" c | c | "8va" c', {"times": {1: 3}}),
    "a pass that is left out takes its words along": Rule('|: "8va 2nd time" c :|', "c", {"repeats": "none"}),
    "under an ending the pass counts": Rule('|: c | [1 d :| [2 "8va 2nd time" e ]', 'c | d | c | "8va" e'),
    "tacet": Rule('|: "tacet 1st time" c :|', '"tacet" c | "play" c'),
    "only": Rule('|: "2nd time only" c :|', '"tacet" c | "play" c'),
    "a level for each pass": Rule("|: !f-p c :|", "!f c | !p c"),
    "levels come round again": Rule("|: !f-p c :|", "!f c | !p c | !f c", {"times": {1: 3}}),
    "each round counts its passes anew": Rule(
        '|: "tacet 1st time" c :|', '"tacet" c | "play" c | "tacet" c | "play" c', {"rounds": 2}
    ),
    "where nothing is repeated the rounds count": Rule('"8va 2nd time" c', 'c | "8va" c', {"rounds": 2}),
    "an ending has one pass in every round": Rule(
        '|: c | [1 d :| [2 "8va 2nd time" e ]', " | ".join(['c | d | c | "8va" e'] * 3), {"rounds": 3}
    ),
    "the last time is in the last round": Rule('|: "dolce last time" c :|', 'c | c | c | "dolce" c', {"rounds": 2}),
    "a new round is no jump": Rule(
        '"solo on D.C. only" c "Fine" || d "D.C. al Fine" |]', 'c | d | "solo" c | c | d | "solo" c', {"rounds": 2}
    ),
    "outside a repeat two levels stay": Rule("!f-p c |: d :|", "!f-p c | d | d"),
    "levels in words become dynamics": Rule(
        '|: "(1st x: mf, 2nd x: pp)" c :|', "!mf c | !pp c", instead={"kern": Instead(PLAIN_TEXT, '"mf" c | "pp" c')}
    ),
    "a level for one pass is taken back": Rule(
        '!f c |: d "1st time p" e :|',
        "!f c | d !p e | !f d e",
        instead={"kern": Instead(PLAIN_TEXT, '!f c | d "p" e | !f d e')},
    ),
    "a technique for one pass is taken back": Rule('|: c "pizz. 1st time" d :|', 'c "pizz." d | "arco" c d'),
    "a technique for the last pass is not": Rule('|: c "pizz. 2nd time" d :|', 'c d | c "pizz." d'),
    "a rit. for the last pass needs no tempo again": Rule(
        '"Allegro" c |: d "rit. last time" e :|', '"Allegro" c | d e | d "rit." e'
    ),
    "words for a verse go with it": Rule('|: "3rd verse softly" c=a/b/c :|', 'c=a | "softly" c=c', {"sing": "1,3"}),
    "the heading of a verse stays": Rule('|: c :| "2nd verse, dolce" d', 'c | c | "2nd verse, dolce" d'),
    "words that are not understood stay": Rule('|: "as 1st time" c :|', '"as 1st time" c | "as 1st time" c'),
    "in time names no pass": Rule('|: "in time" c :|', '"in time" c | "in time" c'),
}
