from tests.music.cuts.table import Instead, Rule

NO_SLUR_ON_ONE_NOTE = ("musescore", "kern", "abc")

RULES = {
    "a slur is closed before a cut": Rule("(c d | [1 e f) :| [2 g ]", "(c d | e f) | (c d) | g"),
    "a slur is opened again after a cut": Rule("(c d |: e f) | g :|", "(c d | e f) | g | (e f) | g"),
    "a slur that is open on both sides runs on": Rule("(c d |: e f :| g a)", "(c d | e f | e f | g a)"),
    "a slur with one note left reaches to the barline": Rule(
        "c (d | [1 e f) :| [2 g ]",
        "c (d | e f) | c (d) | g",
        instead=dict.fromkeys(
            NO_SLUR_ON_ONE_NOTE, Instead("a slur needs two notes", "c (d | e f) | c d | g", lost=[1])
        ),
    ),
    "half a slur in the second ending joins the slur": Rule("c (d | [1 e f) :| [2 g a) ]", "c (d | e f) | c (d | g a)"),
    "half a slur out of a repeat joins the slur that it meets": Rule(
        "(c d |: e f) | (g a :| b", "(c d | e f) | (g a | e f) | (g a) | b"
    ),
    "two halves round a repeat join on the way back, and elsewhere stop at the barline": Rule(
        "b |: c d) | (e f :| g", "b | (c d) | (e f | c d) | (e f) | g"
    ),
    "a half on one note goes quietly where it meets nothing": Rule(
        "b |: c) d | e (f :| g", "b | c d | e (f | c) d | e f | g"
    ),
    "a hairpin is closed before a cut": Rule("< c d | [1 e f / :| [2 g ]", "< c d | e f / | < c d / | g"),
    "a hairpin is opened again after a cut": Rule("> c d |: e f / | g :|", "> c d | e f / | g | > e f / | g"),
    "a hairpin on one note is kept": Rule("c < d | [1 e f / :| [2 g ]", "c < d | e f / | c < d / | g"),
    "a hairpin that is open on both sides runs on": Rule("< c d |: e f :| g a /", "< c d | e f | e f | g a /"),
    "a pedal that is held over a repeat runs on": Rule("Ped c |: d e :| f g *", "Ped c | d e | d e | f g *"),
    "a pedal is lifted before a cut": Rule("Ped c d | [1 e f * :| [2 g ]", "Ped c d | e f * | Ped c d * | g"),
    "a pedal is taken again after a cut": Rule("Ped c |: d e * | f :|", "Ped c | d e * | f | Ped d e * | f"),
    "a pedal that is lifted at the repeat sign does not run on": Rule(
        "Ped c |: d e * :| f", "Ped c | d e * | Ped d e * | f"
    ),
    "a hairpin that ends on the first note after a cut covers that note": Rule(
        "< c |: d / e :|",
        "< c | d / e | < d / e",
        instead={"abc": Instead("a hairpin stops where its last note begins", "< c | d / e | d e")},
    ),
    "a pedal within the repeat is left as it is": Rule("c |: Ped d e * :| f", "c | Ped d e * | Ped d e * | f"),
    "each ending may lift the pedal": Rule(
        "Ped c | [1 d e * :| [2 f g * ]",
        "Ped c | d e * | Ped c | f g *",
        cannot={"musescore": "a pedal has one start and one stop"},
    ),
    "a glissando that loses a note is left out, with a warning": Rule(
        "c^ | [1 ^g :| [2 d ]", "c^ | ^g | c | d", lost=[1]
    ),
    "a glissando that loses its first note is left out too": Rule("c^ |: ^g | d :|", "c^ | ^g | d | g | d", lost=[2]),
}
