from tests.music.cuts.table import Rule

RULES = {
    "a technique under a first ending does not reach the second": Rule(
        '|: c | [1 "pizz." d :| [2 e ]', 'c | "pizz." d | "arco" c | e'
    ),
    "pizz. is taken back": Rule('|: c | "pizz." d :|', 'c | "pizz." d | "arco" c | "pizz." d'),
    "pizz. returns": Rule('"pizz." c |: d | "arco" e :|', '"pizz." c | d | "arco" e | "pizz." d | "arco" e'),
    "a mute comes off": Rule('|: c | "con sord." d :|', 'c | "con sord." d | "senza sord." c | "con sord." d'),
    "a mute goes on in its own words": Rule(
        '"muted" c |: d | "open" e :|', '"muted" c | d | "open" e | "muted" d | "open" e'
    ),
    "other words beside it are not restated": Rule(
        '"pizz. e dolce" c |: d | "arco" e :|', '"pizz. e dolce" c | d | "arco" e | "pizz." d | "arco" e'
    ),
    "one that is taken back in time needs nothing": Rule(
        '|: c | "pizz." d "arco" e :|', 'c | "pizz." d "arco" e | c | "pizz." d "arco" e'
    ),
    "a likeness is no technique": Rule('|: c | "quasi pizz." d :|', 'c | "quasi pizz." d | c | "quasi pizz." d'),
}
