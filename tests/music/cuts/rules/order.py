"""The rules of order that depend on how a format spells a barline, a bracket or words."""

from tests.music.cuts.table import Rule

BY_LABELS = {"kern": "numbers an ending by its section's label, with one pass each"}

RULES = {
    "a jump a bar before a double bar is taken there": Rule(
        'c "Fine" || d | "D.C. al Fine" e | f || g |]', "c | d | e | f | c"
    ),
    "a jump further from any barline is taken in its bar": Rule(
        'c "Fine" || "D.C. al Fine" d | e | f | g |]', "c | d | c"
    ),
    "a repeat stays within the movement that a heading begins": Rule(
        'c |] "II. Finale" d | e :| f |]', 'c | "II. Finale" d | e | "II. Finale" d | e | f'
    ),
    "a da capo stays within the movement that a heading begins": Rule(
        'c |] "II. Finale" d "Fine" || e "D.C. al Fine" |]', 'c | "II. Finale" d | e | "II. Finale" d'
    ),
    "everyday words are no jump": Rule(
        '|: c "très fin" d | "comme au début" e :|',
        'c "très fin" d | "comme au début" e | c "très fin" d | "comme au début" e',
    ),
    "a da capo goes to the dance that it names, and ends with it": Rule(
        'c || "Gavotte" d || "Musette" e | "Gavotte D.C." f |]', 'c | "Gavotte" d | "Musette" e | f | "Gavotte" d'
    ),
    "the words of a dance that is not here stay": Rule(
        '"Trio" c |: d :| "Menuetto D.C." e |]', '"Trio" c | d | d | "Menuetto D.C." e'
    ),
    "a stop that names its time needs no jump": Rule(
        '|: "3rd time to Coda" c | d :| "𝄌" e |]', "c | d | c | d | c | e"
    ),
    "a To Coda waits for its own jump": Rule(
        '"To Coda" c | "D.C." d || "D.C. al Coda" e || "𝄌" f |]', "c | d | c | d | e | c | f"
    ),
    "an ending takes its jump on each pass": Rule(
        'c | [1,2 "D.C." d ] || [3 e ] |]', "c | d | c | d | c | e", cannot=BY_LABELS
    ),
    "a bracket may stand in mid-repeat": Rule(
        "|: c | [1 d ] || e | [1 f :| [2 g ] |]", "c | d | e | f | c | e | g", cannot=BY_LABELS
    ),
    "verses follow the refrain under their own brackets": Rule(
        "|: c | [1,2 d ] || [3 e ] || [1 f :| [2 g :|", "c | d | f | c | d | g | c | e", cannot=BY_LABELS
    ),
    "a short bracket reaches to its repeat sign": Rule(
        "|: c | [1 d :| [2 e ] || f :| [3 g ] |]", "c | d | c | e | f | c | g", cannot=BY_LABELS
    ),
    "a second ending may start the next repeat": Rule(
        "c | [1 d :|: [2 e ] || f | [1 g :| [2 a ] |]", "c | d | c | e | f | g | e | f | a"
    ),
}
