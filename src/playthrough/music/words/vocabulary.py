"""The words of navigation, as one table: lower case, without accents or punctuation, alternatives parted by bars."""

SEGNO_GLYPH, CODA_GLYPH = "\U0001d10b", "\U0001d10c"
# What a symbol says, by its name in SMuFL.
SYMBOLS = {
    **dict.fromkeys(("segno", "segnoSerpent1", "segnoSerpent2"), SEGNO_GLYPH),
    **dict.fromkeys(("coda", "codaSquare"), CODA_GLYPH),
    "daCapo": "D.C.",
    "dalSegno": "D.S.",
}

VOCABULARY = {
    "da capo": "d c | dc | da capo | dacapo | da cap | d capo | \U0001d10a | \ue046",
    "dal segno": f"d s | ds | dalsegno | dal seg | d segno | \U0001d109 | \ue045 | d {SEGNO_GLYPH}",
    "dal segno segno": "d s s | dss | dal segno segno | dal doppio segno"
    f" | d {SEGNO_GLYPH} {SEGNO_GLYPH} | dal {SEGNO_GLYPH} {SEGNO_GLYPH}",
    "minuet da capo": "m d c | mdc",
    "from": "dal | del | de | de la | desde | desde el | desde la | from | from the | von | vom | ab | ab dem | du"
    " | depuis le",
    "until": "al | alla | all | sino al | sin al | fino al | sino alla | sin alla | fino alla | ad | to | to the"
    " | until | until the | till | take | take the | bis | bis zum | bis zur | zur | zum"
    " | jusqu au | jusqu au mot | jusqu a la | jusqu a | a la | au | vers la | hasta | hasta el | hasta la",
    "a": "a",
    "go": "go | go back | back | return | jump | skip | vai | saltare | allez | aller | passer | pour finir | zuruck"
    " | weiter | ir | volver | salta",
    "then": "e poi | e poi la | poi | poi la | poi segue | poi segue la | e poi segue la | e la | then | then the"
    " | and then | and then the | dann | und dann | dann die | und dann die | puis | puis la | et puis la"
    " | y | y luego | y luego la | y despues | y sigue | e segue",
    "fine": "fine | il fine",
    "coda": "coda | koda",
    "coda sign": f"{CODA_GLYPH} | \ue048 | \ue049 | ⊕ | ⨁",
    "segno": "segno",
    "segno sign": f"{SEGNO_GLYPH} | \ue047 | \ue04a | \ue04b | §",
    "second": "2 | ii | double | doppia | doppio | secondo",
    "first": "1 | i | 1er | imo | primo",
    "with": "con | con le | con i | con tutte le | col | colla | colle | with | with the | with all | w | mit | avec"
    " | avec la | avec les",
    "without": "senza | s | no | without | w o | omit | ohne | o | sans | sans les | sin",
    "with repeats": "take repeat | take repeats | take all repeats | repeats good",
    "repeat": "repeat | repeats | repetition | repetitions | rep | rpt | rpts"
    " | repl | replica | repliche | replicarlo | si replica | rip | ripetere | ripetizione | ripetizioni | repetizione"
    " | si ripete | ritornello | ritornelli | ritorn"
    " | wiederholen | wiederholung | wiederholungen | wird wiederholt | wiederh | wdh | noch einmal"
    " | reprendre | reprenez | on reprend | reprise | reprises | repeter | repetir | repeticion | repeticiones",
    "play": "play | played | jouer | spielen | tocar | suonare",
    "times": "x | × | times | volte | mal | fois | veces",
    "time": "time | volta | vez",
    "verse": "verse | vers | couplet | strophe | strofa",
    "twice": "twice | zweimal",
    "thrice": "thrice | dreimal",
    "last time": "last time | last x | l ultima volta | ultima volta | letztes mal | derniere fois | ultima vez"
    " | last verse | final time | letzte strophe | dernier couplet",
    "filler": "il | l | le | das | the | ma | but | e | and | und | et | tutto",
    "place": "bar | measure | letter | ending | intro | introduction | introduzione | battuta | takt | mesure | compas",
    # A jump after one of the first kind, or before one of the second, is only being mentioned.
    "during": "on | on the | in | in the | at | at the | for | for the | after | after the | before | before the"
    " | during | nel | dopo | dopo il | per | per il | gli | beim | bei | im | nach | nach dem | apres | apres le"
    " | lors du | pour le | en | en el",
    "as": "as | like | come | comme | wie | como",
    "only": "only | tacet | soltanto | seulement | nur",
    # What a da capo may name, though it is no heading to go back to.
    "title": "allegro | allegretto | presto | vivace | andante",
}
# Words of ordinary speech, which are navigation only where they make up the whole direction.
EVERYDAY = {
    "da capo": "from the beginning | from beginning | from the top | from the start | back to the beginning"
    " | back to the top | return to the beginning | return to beginning | von anfang | vom anfang | von vorn"
    " | von vorne | von anfang an | vom anfang an | au debut | du debut | depuis le debut | au commencement"
    " | desde el principio | desde el comienzo | desde el inicio | al principio | dal principio | da principio",
    "dal segno": "vom zeichen an",
    "fine": "ende | schluss | fin | end | the end",
    "coda": "kopf",
    "segno": "sign | zeichen | signe | signo | senal",
}
# The dances and other sections that a da capo may name, or before which it may end.
HEADINGS = {
    "minuet": "menuetto | minuetto | menuet | minuet | menuett | minue | minueto | men | min | menuets | minuets"
    " | tempo di menuetto | tempo di minuetto",
    "scherzo": "scherzo",
    "march": "march | marcia | marsch | marche",
    "gavotte": "gavotte | gavotta | gavottes | gavot",
    "bourree": "bourree | bourrees | bouree | borea",
    "passepied": "passepied | passepieds",
    "polonaise": "polonaise | polacca",
    "rigaudon": "rigaudon | rigadoon",
    "allemande": "allemande | allemanda",
    "courante": "courante | corrente",
    "sarabande": "sarabande | sarabanda",
    "gigue": "gigue | giga",
    "siciliana": "siciliana | siciliano | sicilienne",
    "forlane": "forlane | forlana",
    "loure": "loure",
    "musette": "musette",
    "tambourin": "tambourin",
    "hornpipe": "hornpipe",
    "contredanse": "contredanse | contredance | contradanza",
    "ecossaise": "ecossaise",
    "landler": "landler",
    "waltz": "waltz | walzer | valse | vals",
    "polka": "polka",
    "mazurka": "mazurka",
    "galop": "galop | galopp",
    "intermezzo": "intermezzo",
    "rondo": "rondo | rondeau",
    "aria": "aria",
    "theme": "theme | tema | thema",
    "variation": "variation | variazione | variatio | var",
    "trio": "trio",
    "alternativo": "alternativo",
    "minore": "minore | mineur",
    "maggiore": "maggiore | majore | majeur",
}
JUMPS = ("da capo", "minuet da capo", "dal segno", "dal segno segno")
REPEAT_VERBS = ("repeat", "ripetere", "wiederholen", "reprendre", "reprenez", "repetir", "si", "on", "wird")
# Two kinds of word that together make a third.
COMPOUNDS = {
    ("with", "repeat"): "with repeats",
    ("without", "repeat"): "without repeats",
    ("from", "segno"): "dal segno",
    ("from", "segno sign"): "dal segno",
    ("go", "until"): "go to",
    ("go", "a"): "go to",
    ("segno", "coda sign"): "coda sign",  # in "al segno 𝄌", the sign meant is the one shown
    ("ordinal", "time"): "nth time",
    ("ordinal", "times"): "nth time",
    ("ordinal", "verse"): "nth verse",
    **{("during", jump): "after the jump" for jump in JUMPS},
    **{(word, jump): "" for word in ("without", "as") for jump in JUMPS},
}
NUMBERS = {
    2: "two | due | zwei | deux | dos",
    3: "three | tre | drei | trois | tres",
    4: "four | quattro | vier | quatre | cuatro",
    5: "five | cinque | funf | cinq | cinco",
    6: "six | sei | sechs | seis",
    7: "seven | sette | sieben | sept | siete",
    8: "eight | otto | acht | huit | ocho",
}
ORDINALS = {
    1: "first | prima | erstes | erste | premiere | premier | primera",
    2: "second | seconda | zweites | zweite | deuxieme | seconde | segunda",
    3: "third | terza | drittes | dritte | troisieme | tercera",
    4: "fourth | quarta | viertes | vierte | quatrieme | cuarta",
    5: "fifth | quinta | funftes | funfte | cinquieme",
}
