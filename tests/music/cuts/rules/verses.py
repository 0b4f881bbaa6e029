from tests.music.cuts.table import Rule

FOUR = "|: c=one/two/three/four | [1 d=on :| [2 e=end ]"
UPBEATS = "r c=1.The |: d=sun/moon/stars e=shines/glows/gleam | [1 r f=2.A/3.All :| [2 g ]"

RULES = {
    "each hearing sings its verse": Rule("|: c=one/two | d=all :|", "c=one | d=all | c=two | d=all"),
    "more verses than hearings stay stacked": Rule("|: c=a/b/c :|", "c=a/b/c | c=a/b/c"),
    "fewer verses come round again": Rule("|: c=a/b :|", "c=a | c=b | c=a", {"times": {1: 3}}),
    "a lone later line moves up": Rule("|: c=a/b | [1 d=x :| [2 e=_/y ]", "c=a | d=x | c=b | e=y"),
    "an ending for two verses runs on into the refrain": Rule(
        '|: c=a/b/c | [1 d=x :| [2 e=_/y/z ] | f=all "Fine" || g "D.C. al Fine" |]',
        "c=a | d=x | c=b | e=y | f=all | g | c=c | e=z | f=all",
    ),
    "the last verse asked for takes the last ending": Rule(
        FOUR, "c=one | d=on | c=two | d=on | c=four | e=end", {"sing": "1,2,4"}
    ),
    "an ending may serve several verses": Rule(
        "|: c=a/b/c | [1,2 d :| [3 e ]",
        "c=b | d | c=c | e",
        {"sing": "2-3"},
        cannot={"kern": "an ending has one number"},
    ),
    "one verse alone": Rule(FOUR, "c=three | e=end", {"sing": 3}),
    "verses are sung in the order asked": Rule(FOUR, "c=four | d=on | c=one | e=end", {"sing": [4, 1]}),
    "a song with no repeat is played once a verse": Rule(
        "c=a/b/c | d=all", "c=a | d=all | c=b | d=all | c=c | d=all", {"sing": "all"}
    ),
    "one verse of a song with no repeat": Rule("c=a/b/c | d=all", "c=b | d=all", {"sing": 2}),
    "an introduction is not repeated": Rule("c |: d=a/b/c :| e", "c | d=a | d=b | d=c | e", {"sing": "all"}),
    "each round begins with the first verse": Rule(
        "|: c=a/b :|", "c=a | c=b | c=a | c=a | c=b | c=a", {"rounds": 2, "times": {1: 3}}
    ),
    "verses that a round lacks passes for go on in the next": Rule(
        "|: c=a/b/c/d :|", "c=a | c=b | c=c | c=d", {"rounds": 2}
    ),
    "a verse keeps its own ending": Rule(
        "|: c=a/b/c | [1 d=x :| [2 e=_/y :| [3 f=_/_/z ]", "c=b | e=y | c=c | f=z", {"sing": "2,3"}
    ),
    "a repeated refrain stays in each verse": Rule(
        "c=a/b |: d=all :|", "c=a | d=all | d=all | c=b | d=all | d=all", {"sing": "all"}
    ),
    "a repeat within the verse has a line for each pass": Rule(
        "|: c=a/b/x/y :| d=c/z | e=d/w", "c=x | c=y | d=z | e=w", {"sing": 2}
    ),
    "two repeats each take the verses": Rule("|: c=a/b/c :|: d=x/y/z :|", "c=a | c=c | d=x | d=z", {"sing": "1,3"}),
    "a D.C. may carry the verses": Rule(
        'c=a/b/c "Fine" || d=all "D.C. al Fine" |]', "c=a | d=all | c=b | d=all | c=c", {"sing": "all"}
    ),
    "a bridge stays before the last verse": Rule(
        '|: c=a/b/c "Fine" :| d=bridge "D.C. al Fine" |]', "c=a | d=bridge | c=c", {"sing": "1,3"}
    ),
    "the repeat of the verses stays when all others go": Rule(
        "|: c :|: d=a/b :|", "c | d=a | d=b", {"sing": "all", "repeats": "none"}
    ),
    "the upbeat in an ending is that of the next verse": Rule(
        UPBEATS, "r c=1.The | d=sun e=shines | r f=3.All | d=stars e=gleam | g", {"sing": "1,3"}
    ),
    "without lyrics the passes are the verses": Rule("|: c | [1 d :| [2 e :| [3 f ]", "c | d | c | f", {"sing": "1,3"}),
    "a refrain may begin on an upbeat": Rule("|: c=a/b d=Oh | e=sing :|", "c=a d=Oh | e=sing | c=b d=Oh | e=sing"),
    "a refrain may come first": Rule("|: c=Oh d=a/b :|", "c=Oh d=a | c=Oh d=b"),
    "a refrain may be shorter than a bar": Rule("|: c=a/b d=hey :|", "c=a d=hey | c=b d=hey"),
    "a refrain may stand between two lines of a verse": Rule(
        "|: c=a/b d=fa | e=la | f=x/y :|", "c=a d=fa | e=la | f=x | c=b d=fa | e=la | f=y"
    ),
    "a gap inside a verse stays empty": Rule("|: c=a/b d=the | e=x/y :|", "c=a d=the | e=x | c=b d | e=y"),
    "a gap before an ending stays empty": Rule(
        "|: c=a/b d=the | [1 e=x :| [2 f=_/y ]", "c=a d=the | e=x | c=b d | f=y"
    ),
    "the upbeat of verse 1 alone is no refrain": Rule("|: c=1.The d=sun/2.Moon :|", "c=1.The d=sun | c d=2.Moon"),
    "sim. means the words of the first line": Rule(
        "|: c=a/b | d=fa/sim. e=la | f=x/y :|", "c=a | d=fa e=la | f=x | c=b | d=fa e=la | f=y"
    ),
    "sim. holds for its own line": Rule(
        "|: c=fa/sim./tra d=la/_/ra :|", "c=fa d=la | c=fa d=la | c=tra d=ra", {"times": {1: 3}}
    ),
    "sim. in running text is a word": Rule("|: c=a/sim. d=x/y :|", "c=a d=x | c=sim. d=y"),
    "a stated translation stays": Rule("|: c=Licht/light :|", "c=Licht/light | c=Licht/light", {"languages": 2}),
    "stated languages stand in blocks": Rule("|: c=eins/zwei/one/two :|", "c=eins/one | c=zwei/two", {"languages": 2}),
    "the words may show that languages alternate": Rule(
        "|: c=die/the/die/the d=Nacht/night/Zeit/time :|",
        "c=die/the d=Nacht/night | c=die/the d=Zeit/time",
        {"languages": 2},
    ),
    "verse numbers that start again mark a translation": Rule(
        "|: c=1.eins/2.zwei/1.one/2.two :|", "c=1.eins/1.one | c=2.zwei/2.two"
    ),
    "each translation may stand under its verse": Rule("c=1.eins/1.one/2.zwei/2.two", "c=2.zwei/2.two", {"sing": 2}),
    "each language has its refrain": Rule(
        "|: c=1.a/2.b/1.x/2.y d=Ach/_/Oh :|", "c=1.a/1.x d=Ach/Oh | c=2.b/2.y d=Ach/Oh"
    ),
}
