"""What a dynamic, a tempo word, a playing technique or a chord symbol means."""

import re
import unicodedata
from collections.abc import Container, Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

TempoKind = Literal["absolute", "relative", "gradual", "resumed", "first"]

_LONGEST_TEXT = 200  # longer text is a note to the reader
_LONGEST_PHRASE = 3  # words


def _phrases(listed: str) -> frozenset[str]:
    return frozenset(phrase.strip() for phrase in listed.split(","))


# SMuFL's dynamics, in the order of their code points.
_GLYPHS = (
    "p m f r s z n pppppp ppppp pppp ppp pp mp mf pf ff fff ffff fffff ffffff fp fz sf sfp sfpp sfz sfzp sffz rf rfz"
)
_LETTERS = dict(enumerate(_GLYPHS.split(), 0xE520))
_WORD = re.compile("[a-z0-9]+")
_LEVEL = re.compile(r"(m[pf]|pf|f{1,6})|(?:[rs]?f+z?)?(p{1,6})")
_SHORT_MARK = r"(cresc|decresc|dim|rit|rall|ten|pizz|sim|espr)\.|[pmfsz]+|arco|dolce"
_COMPARING = _phrases("piu, meno, plus, moins")
_FADES = _phrases("calando, morendo, smorz, smorzando, perdendosi")  # both softer and slower
_SWELLS = _FADES | _phrases("cresc, cres, crescendo, decresc, decres, decrescendo, dim, dimin, diminuendo")

# In the order in which they are looked for: "Allegro (Tempo I)" is the first tempo, and "poco più lento" no Lento.
_TEMPO_WORDS: dict[TempoKind, frozenset[str]] = {
    "gradual": _FADES
    | _phrases(
        "rit, ritard, ritardando, riten, ritenuto, rall, rallent, rallentando, allarg, allargando, slentando, accel,"
        "accelerando, stringendo, affrettando, animando, cedez, retenu, retenir, retenant, ralentir, ralentissez,"
        "pressez, serrez, animez, zuruckhaltend, beschleunigend, drangend, slowing"
    ),
    "first": _phrases(
        "tempo i, tempo io, tempo imo, tempo 1, tempo 1o, tempo primo, primo tempo, 1 tempo, 1o tempo, erstes tempo,"
        "erstes zeitmass, i zeitmass, 1er mouvement, 1er mouvt"
    ),
    "relative": _phrases(
        "piu mosso, meno mosso, piu moto, meno moto, istesso tempo, stesso tempo, doppio movimento, tempo ii,"
        "meme mouvement, langsamer, schneller, rascher, bewegter, lebhafter, ruhiger, slower, faster, quicker"
    ),
    "resumed": _phrases("a tempo, in tempo, im tempo, im zeitmass, au mouvement, au mouvt"),
    "absolute": _phrases(
        "grave, largo, larghetto, lento, adagio, adagietto, andante, andantino, moderato, allegretto, allegro, vivace,"
        "vivo, presto, prestissimo, tempo di, langsam, massig, schnell, rasch, geschwind, lebhaft, bewegt, lent,"
        "modere, vif, vite, mouvement de, slow, slowly, fast, moderately, lively"
    ),
}
# These turn the word after them into a likeness, a denial or the name of a string.
_DISOWNING = _phrases("non, sans, quasi, come, like, sopra, sul")

# What each aspect of playing is until something else is said.
USUAL_TECHNIQUES = {
    "bow": "arco",
    "wood": "ord.",
    "contact": "ord.",
    "mute": "senza sord.",
    "soft pedal": "tre corde",
    "feel": "Straight",
}
# The aspect, the state that it is put in, and the words for that.
_TECHNIQUES = (
    ("bow", "pizz.", "pizz, pizzicato"),
    ("bow", "arco", "arco, col arco, coll arco"),
    ("wood", "col legno", "col legno"),
    ("wood", "ord.", "arco, col arco, coll arco, ord, ordin, ordinario, nat, naturale"),
    ("contact", "sul pont.", "sul pont, sul ponticello, ponticello, am steg"),
    ("contact", "sul tasto", "sul tasto, sur la touche, am griffbrett"),
    ("contact", "ord.", "ord, ordin, ordinario, nat, naturale"),
    ("mute", "con sord.", "con sord, con sordino, con sordini, con sordina, sord, sordina, mit dampfer, mute, muted"),
    ("mute", "con sord.", "avec sourdine, with mute, mute on"),
    ("mute", "straight mute", "straight mute"),
    ("mute", "cup mute", "cup mute"),
    ("mute", "harmon mute", "harmon mute"),
    ("mute", "senza sord.", "senza sord, senza sordino, senza sordini, senza sordina, via sord, via sordino, open"),
    ("mute", "senza sord.", "ohne dampfer, sans sourdine, without mute, mute off, mute out, take off mute"),
    ("soft pedal", "una corda", "una corda"),
    ("soft pedal", "tre corde", "tre corde, tutte le corde"),
    ("feel", "Swing", "swing, swung"),
    ("feel", "Straight", "straight, no swing"),
)
# H is the German B. On its own it is far more often a hold.
_CHORD_SYMBOL = (
    r"\(?(?:N\.?C\.?|(?!H\)?$)[A-H]"
    r"(?:[-+#b♯♭°ø△Δ^\d(), ]|maj|Maj|min|ma|mi|m|M|dim|aug|sus|add|alt|o|/[\dA-Ha-h])*+)"
)


class Technique(NamedTuple):
    """A way of playing that holds until another replaces it, such as "pizz."."""

    aspect: str
    state: str
    words: str  # how to say it again: as written, unless that says more


def _index_techniques() -> dict[str, list[tuple[str, str]]]:
    meanings: dict[str, list[tuple[str, str]]] = {}
    for aspect, state, listed in _TECHNIQUES:
        for phrase in _phrases(listed):
            meanings.setdefault(phrase, []).append((aspect, state))
    return meanings


_TECHNIQUE_PHRASES = _index_techniques()
_FIRST_WORDS = {
    phrase.partition(" ")[0] for table in (_SWELLS, _TECHNIQUE_PHRASES, *_TEMPO_WORDS.values()) for phrase in table
}


@lru_cache(maxsize=4096)
def _words(text: str) -> tuple[str, ...]:
    """The words in lower case, without accents and punctuation."""
    if len(text) > _LONGEST_TEXT:
        return ()
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text.translate(_LETTERS).casefold())
        text = "".join(each for each in letters if not unicodedata.combining(each))
    return tuple(_WORD.findall(text.lower()))


def _said(text: str, phrases: Container[str]) -> Iterator[str]:
    """Those of the phrases that a text says. Where two overlap, the longer counts."""
    words, at = _words(text), 0
    while at < len(words):
        phrase = ""
        if words[at] in _FIRST_WORDS:
            candidates = (" ".join(words[at : at + count]) for count in range(_LONGEST_PHRASE, 0, -1))
            phrase = next((each for each in candidates if each in phrases), "")
        if phrase and (at == 0 or words[at - 1] not in _DISOWNING):
            yield phrase
        at += phrase.count(" ") + 1


@lru_cache(maxsize=1024)
def level_of(mark: str) -> str | None:
    """The level at which a dynamic leaves the player: "p" for "fp" or "p dolce", and None for "sf" or "più f"."""
    level, previous = None, ""
    for word in _words(mark):
        if previous not in _COMPARING and (found := _LEVEL.fullmatch(word)):
            level = found[1] or found[2]
        previous = word
    return level


def is_bare_level(mark: str) -> bool:
    """Whether a text is a level such as "mf", and nothing else."""
    return mark.strip().translate(_LETTERS) == level_of(mark)


def is_dynamic_sign(mark: str) -> bool:
    """Whether it is spelled in the letters of dynamics alone, as "pp" and "sfz" are."""
    return 0 < len(mark) <= 6 and not mark.strip("mprsfz")


def is_short_mark(word: str) -> bool:
    """Whether it is one of the marks that often stand under a staff, where lyrics would."""
    return re.fullmatch(_SHORT_MARK, word) is not None


@lru_cache(maxsize=4096)
def is_swell(text: str) -> bool:
    """Whether words do what a hairpin does."""
    return any(_said(text, _SWELLS))


@lru_cache(maxsize=4096)
def tempo_kind(text: str) -> TempoKind | None:
    """How words set the tempo: as "Allegro", "meno mosso", "rit.", "a tempo" or "Tempo I" does."""
    words = _words(text)
    if words == ("tempo",):
        return "resumed"
    if words[-1:] == ("string",) and "." in text:  # short for stringendo
        return "gradual"
    for kind, phrases in () if _FIRST_WORDS.isdisjoint(words) else _TEMPO_WORDS.items():
        if any(_said(text, phrases)):
            return "relative" if kind == "absolute" and not _COMPARING.isdisjoint(words[:3]) else kind
    equates_two_notes = "=" in text and not any(map(str.isdecimal, text))
    return "relative" if equates_two_notes else None


@lru_cache(maxsize=4096)
def may_name_a_tempo(text: str) -> bool:
    """Whether words that are not known here could be a tempo, since they begin with a capital."""
    return text.strip()[:2].istitle() and text.strip()[:2].isalpha() and not (techniques_in(text) or is_swell(text))


@lru_cache(maxsize=4096)
def techniques_in(text: str) -> tuple[Technique, ...]:
    """The ways of playing that words ask for, each of which holds until it is taken back."""
    found = []
    for phrase in _said(text, _TECHNIQUE_PHRASES):
        stands_alone = phrase == " ".join(_words(text))
        for aspect, state in _TECHNIQUE_PHRASES[phrase]:
            found.append(Technique(aspect, state, text.strip() if stands_alone else state))
    return tuple(found)


@lru_cache(maxsize=4096)
def may_bear_on_tempo(text: str) -> bool:
    return tempo_kind(text) is not None or may_name_a_tempo(text)


def is_chord_symbol(text: str) -> bool:
    """Whether a text is such as "F#m7/A", and no word or analysis."""
    return re.fullmatch(_CHORD_SYMBOL, text.strip()) is not None


def are_chord_symbols(text: str) -> bool:
    """Whether a text is one chord symbol, or several such as "G (D7); C"."""
    symbols = [each for each in re.split(r"[\s;,()]+(?=[A-H])", text.strip()) if each]
    return bool(symbols) and all(map(is_chord_symbol, symbols))
