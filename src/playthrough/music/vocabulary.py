"""The words of navigation, as one table: lower case, without accents or punctuation, alternatives parted by bars."""

SEGNO_GLYPH, CODA_GLYPH = "\U0001d10b", "\U0001d10c"

VOCABULARY = {
    "da capo": "d c | dc | da capo | dacapo | da cap | d capo | \U0001d10a | \ue046"
    " | from the beginning | from the top | from the start | back to the beginning | back to the top"
    " | von anfang | vom anfang | von vorn | von vorne | von anfang an | vom anfang an"
    " | au debut | du debut | depuis le debut | au commencement"
    " | desde el principio | desde el comienzo | desde el inicio | al principio | dal principio",
    "dal segno": "d s | ds | dal segno | dalsegno | del segno | dal seg | d segno | \U0001d109 | \ue045"
    f" | dal {SEGNO_GLYPH} | d {SEGNO_GLYPH} | from {SEGNO_GLYPH} | vom {SEGNO_GLYPH} | desde {SEGNO_GLYPH}"
    " | from the sign | back to the sign | from the segno | vom zeichen | ab zeichen | vom zeichen an | ab dem zeichen"
    " | du signe | depuis le signe | desde el signo | desde la senal | del signo",
    "dal segno segno": "d s s | dss | dal segno segno | dal doppio segno"
    f" | d {SEGNO_GLYPH} {SEGNO_GLYPH} | dal {SEGNO_GLYPH} {SEGNO_GLYPH}",
    "minuet da capo": "m d c | mdc",
    "until": "al | alla | all | sino al | sin al | fino al | sino alla | fino alla | ad | to | to the | until"
    " | until the | till | go to | go to the | jump to | take | take the | bis | bis zum | bis zur | zur | zum"
    " | jusqu au | jusqu au mot | jusqu a la | jusqu a | a la | au | vers la | hasta | hasta el | hasta la",
    "then": "e poi | e poi la | poi | poi la | poi segue | poi segue la | e poi segue la | e la | then | then the"
    " | and then | and then the | dann | und dann | dann die | und dann die | puis | puis la | et puis la"
    " | y | y luego | y luego la | y despues",
    "fine": "fine | il fine | ende | schluss | fin | end | the end",
    "coda": "coda | koda | kopf",
    "coda sign": f"{CODA_GLYPH} | \ue048 | \ue049",
    "segno": "segno | sign | zeichen | signe | signo | senal",
    "segno sign": f"{SEGNO_GLYPH} | \ue047 | \ue04a | \ue04b",
    "second": "2 | ii | double | doppia | doppio",
    "first": "1 | i",
    "with repeats": "con rep | con repl | con replica | con repliche | con le repliche | colla replica | con rip"
    " | con ripetizione | con ripetizioni | con repetizione | con ritornello | con ritornelli | con i ritornelli"
    " | with repeat | with repeats | with rep | with the repeats | w repeats | w repeat | take repeats"
    " | take all repeats | mit wiederholung | mit wiederholungen | mit wdh | avec reprise | avec reprises"
    " | avec les reprises | con repeticion | con repeticiones",
    "without repeats": "senza rep | senza repl | senza replica | senza repliche | senza replicarlo | senza rip"
    " | senza ripetizione | senza ripetizioni | senza repetizione"
    " | senza ritornello | senza ritornelli"
    " | no repeat | no repeats | no rep | without repeat | without repeats | w o repeats | w o repeat"
    " | ohne wiederholung | ohne wiederholungen | ohne wdh | sans reprise | sans reprises | sans les reprises"
    " | sin repeticion | sin repeticiones | sin repetir",
    "repeat": "repeat | rep | reprendre | reprise | reprenez | wiederholen | wiederholung | ripetere | si ripete"
    " | replica | repetir | repeter",
    "play": "play | played | jouer | spielen | tocar | suonare",
    "times": "x | × | times | volte | mal | fois | veces",
    "twice": "twice | zweimal",
    "thrice": "thrice | dreimal",
    "last time": "last time | last x | l ultima volta | ultima volta | letztes mal | derniere fois | ultima vez"
    " | 2nd time | second time | 2nd x | 3rd time | third time",
    "filler": "il | ma | but | e | and | und | et",
    # A jump after one of the first kind, or before one of the second, is only being mentioned.
    "during": "on | on the | in | in the | at | at the | for | for the | after | after the | before | before the"
    " | during | nel | dopo | dopo il | per | per il | gli | beim | bei | im | nach | nach dem | apres | apres le"
    " | lors du | pour le | en | en el",
    "only": "only | tacet | soltanto | seulement | nur",
    "minuet": "menuetto | minuetto | menuet | minuet | menuett | minue | minueto | men | min"
    " | tempo di menuetto | tempo di minuetto",
    "scherzo": "scherzo",
    "trio": "trio",
    "alternativo": "alternativo",
    "march": "march | marcia | marsch | marche",
    "gavotte": "gavotte | gavotta",
    "bourree": "bourree",
    "passepied": "passepied",
    "polonaise": "polonaise | polacca",
}
HEADINGS = frozenset(
    {"minuet", "scherzo", "trio", "alternativo", "march", "gavotte", "bourree", "passepied", "polonaise"}
)
NUMBERS = {
    2: "two | due | zwei | deux | dos",
    3: "three | tre | drei | trois | tres",
    4: "four | quattro | vier | quatre | cuatro",
    5: "five | cinque | funf | cinq | cinco",
    6: "six | sei | sechs | seis",
    7: "seven | sette | sieben | sept | siete",
    8: "eight | otto | acht | huit | ocho",
}
