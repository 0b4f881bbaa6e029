from tests.music.cuts.table import Rule

RULES = {
    "the speed returns": Rule("q=60 c |: d | q=90 e :|", "q=60 c | d | q=90 e | q=60 d | q=90 e"),
    "with no mark before, the tempo carries on": Rule("|: c | q=60 d :|", "c | q=60 d | c | q=60 d"),
    "the speed returns after a rit.": Rule('q=60 c |: d | "rit." e :|', 'q=60 c | d | "rit." e | q=60 d | "rit." e'),
    "a bar's own mark stays after a rit.": Rule(
        'c |: q=60 d | "rit." e :|', 'c | q=60 d | "rit." e | q=60 d | "rit." e'
    ),
    "a tempo in words returns": Rule(
        '"Allegro" c |: d | "Adagio" e :|', '"Allegro" c | d | "Adagio" e | "Allegro" d | "Adagio" e'
    ),
    "a tempo in words returns after a rit.": Rule(
        '"Allegro" c |: d | "poco rall." e :|', '"Allegro" c | d | "poco rall." e | "Allegro" d | "poco rall." e'
    ),
    "a tempo ends a rit.": Rule(
        '"Allegro" c |: "rit." d | "a tempo" e :|', '"Allegro" c | "rit." d | "a tempo" e | "rit." d | "a tempo" e'
    ),
    "a tempo at the bar entered is enough": Rule(
        'q=60 c |: "a tempo" d | "rit." e :|', 'q=60 c | "a tempo" d | "rit." e | "a tempo" d | "rit." e'
    ),
    "a relative word is never restated": Rule(
        '"Allegro" c | "meno mosso" d |: e | "Presto" f :|',
        '"Allegro" c | "meno mosso" d | e | "Presto" f | e | "Presto" f',
    ),
    "Tempo I is restated by its name": Rule(
        '"Allegro" c | "Lento" d | "Tempo I" e |: f | "Presto" g :|',
        '"Allegro" c | "Lento" d | "Tempo I" e | f | "Presto" g | "Allegro" f | "Presto" g',
    ),
    "words that may be a tempo keep an earlier one away": Rule(
        '"Allegro" c | "Breit" d |: e | "Presto" f :|', '"Allegro" c | "Breit" d | e | "Presto" f | e | "Presto" f'
    ),
}
