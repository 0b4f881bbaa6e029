"""Reword the annotations and tempo marks that name a pass, for each visit."""

from collections.abc import Mapping

from playthrough.music.cuts.pass_words import Wording, Wordings
from playthrough.music.formats.abc.directions import parted, text_in
from playthrough.music.formats.abc.structure import Kind, Token, Voice

Changes = Mapping[Token, Token | None]  # None takes a token out


def rewordings(voice: Voice, wordings: Wordings) -> Mapping[int, Changes]:
    """By visit, the changes to one voice."""
    changes: dict[int, dict[Token, Token | None]] = {}
    for bar in sorted(voice.worded | voice.changed):
        for token in voice.bar(bar).tokens if bar < len(voice.bars) else ():
            if token.kind is Kind.WORDS or token.name == "Q":
                for visit, wording in wordings.by_visit(bar, text_in(token)).items():
                    changes.setdefault(visit, {})[token] = _reworded(token, wording) if wording.text else None
    return changes


def reworded(tokens: list[Token], changes: Changes) -> list[Token]:
    return [kept for token in tokens if (kept := changes.get(token, token))]


def _reworded(token: Token, wording: Wording) -> Token:
    if token.name == "Q":
        written, said = f'"{text_in(token)}"', f'"{wording.text}"'
        return token._replace(text=token.text.replace(written, said), value=token.value.replace(written, said))
    if wording.level:
        return Token(Kind.WORDS, f"!{wording.level}!")
    placing = parted(token.value)[0] if token.value.startswith('"') else ""
    return Token(Kind.WORDS, f'"{placing or "^"}{wording.text}"')
