"""A result for the music stand."""

from tests.music.cuts.table import Rule

STAND = {"stand": True}

RULES = {
    "rehearsal marks are told apart": Rule("@A c |: @B d :| e", "@A c | @B d | @B2 d | e", STAND),
    "a new name is none that the score uses": Rule("|: @B c :| @B2 d", "@B c | @B3 c | @B2 d", STAND),
    "a mark that is written twice is told apart": Rule("@A c | @B d | @A e", "@A c | @B d | @A2 e", STAND),
    "a double bar leads to each section and return": Rule(
        "c | d |: @A e | f :| g |]", "c | d || @A e | f || @A2 e | f | g |]", STAND, barlines=True
    ),
    "a double bar leads to the coda": Rule(
        'c "To Coda" | d "D.C. al Coda" | "Coda" e |]', "c | d || c || e |]", STAND, barlines=True
    ),
    "a level that holds is not printed again": Rule("|: !p c | d :|", "!p c | d | c | d", STAND),
    "nor is one that comes later than the return": Rule("|: c | d !p e | f :|", "c | d !p e | f | c | d e | f", STAND),
    "but it is after a hairpin": Rule("|: c !p d | < e f / :|", "c !p d | < e f / | c !p d | < e f /", STAND),
    "a level that has changed is": Rule("|: !p c | !f d :|", "!p c | !f d | !p c | !f d", STAND),
    "a tempo that holds is not printed again": Rule("|: q=90 c | d :|", "q=90 c | d | c | d", STAND),
    "nor is its name": Rule('|: "Allegro" c | d :|', '"Allegro" c | d | c | d', STAND),
    "a tempo is printed again after a rit.": Rule(
        '|: "Allegro" c | "rit." d :|', '"Allegro" c | "rit." d | "Allegro" c | "rit." d', STAND
    ),
    "a level at a repeat sign serves the later passes": Rule(
        '|: !p c | !f d :| !p e "D.C."',
        "|: !p c | !f d :| !p e |: !p c | !f d :| !p e",
        STAND | {"keep_repeats": True, "after_jump": "take"},
    ),
}
