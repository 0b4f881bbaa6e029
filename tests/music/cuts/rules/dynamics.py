from tests.music.cuts.table import Instead, Rule

RULES = {
    "a level under a first ending does not reach the second": Rule(
        "!p c |: d | [1 !f e :| [2 g ]", "!p c | d | !f e | !p d | g"
    ),
    "nor the bars that a jump enters after it": Rule(
        '!p c |: d | [1 !f e :| [2 g ] | "Segno" a "Fine" || !mf b "D.S. al Fine" |]',
        "!p c | d | !f e | !p d | g | a | !mf b | !p a",
    ),
    "the level returns": Rule("!p c |: d | !f e :|", "!p c | d | !f e | !p d | !f e"),
    "a level that still holds is not restated": Rule("!p c |: d | e :|", "!p c | d | e | d | e"),
    "fp leaves p": Rule("!f c | !fp d |: e | !ff f :|", "!f c | !fp d | e | !ff f | !p e | !ff f"),
    "an accent is no level": Rule("!p c |: d | !sfz e :|", "!p c | d | !sfz e | d | !sfz e"),
    "a bar's own level is enough": Rule("!p c |: !mf d | !f e :|", "!p c | !mf d | !f e | !mf d | !f e"),
    "a level later in the bar is not": Rule("!p c |: d !f e :|", "!p c | d !f e | !p d !f e"),
    "the level returns after a hairpin": Rule("!p c |: d | < e f / :| g", "!p c | d | < e f / | !p d | < e f / | g"),
    "the level returns after cresc. in words": Rule(
        '!p c |: d | "cresc." e :|', '!p c | d | "cresc." e | !p d | "cresc." e'
    ),
    "a hairpin that a level follows is spent": Rule(
        "!p c |: d | > e / !p f :|", "!p c | d | > e / !p f | d | > e / !p f"
    ),
    "with no level before, none is made up": Rule("|: c | !f d :|", "c | !f d | c | !f d"),
    "an excerpt begins with its level": Rule("!p c | d | e", "!p d | e", {"order": "2-3"}),
    "the level goes with an accent on the first note": Rule(
        "!p c |: !sfz d e | !f g :|",
        "!p c | !sfz d e | !f g | !p !sfz d e | !f g",
        instead={
            "kern": Instead("a note has one token of dynamics", "!p c | !sfz d e | !f g | !sfz d !p e | !f g"),
            "mei": Instead("new marks follow those of their bar", "!p c | !sfz d e | !f g | !sfz !p d e | !f g"),
        },
    ),
}
