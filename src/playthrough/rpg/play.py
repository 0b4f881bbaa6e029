"""The kinds of play, and who plays which."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, TypeAlias, get_args

from playthrough.errors import PlaythroughError, suggestion
from playthrough.rpg.game import Fighter, Game, find_fighter

Kind = Literal["best", "hardest", "random"]
KINDS: tuple[Kind, ...] = get_args(Kind)

# One kind for all; the first and the second mover's; or kinds by player, where the others play best.
Play: TypeAlias = str | Sequence[str] | Mapping[str, str]


class Entrant(NamedTuple):
    """A fighter, and how it plays."""

    fighter: Fighter
    kind: Kind


Pairing: TypeAlias = tuple[Entrant, Entrant]


def pairing(game: Game, a: str, b: str, play: Play) -> Pairing:
    """Two players with their kinds of play, the first mover first."""
    if isinstance(play, Mapping):
        kinds = {find_fighter(game, key).key: _kind(word) for key, word in play.items()}
        first, second = kinds.get(a, "best"), kinds.get(b, "best")
    else:
        words = play if isinstance(play, Sequence) and not isinstance(play, str) else [play]
        if len(words) not in (1, 2):
            raise PlaythroughError(f"the `play` option takes one kind, or one for each side, not {len(words)}")
        first, second = _kind(words[0]), _kind(words[-1])
    return Entrant(find_fighter(game, a), first), Entrant(find_fighter(game, b), second)


def _kind(word: object) -> Kind:
    for kind in KINDS:
        if str(word).strip().lower() == kind:
            return kind
    raise PlaythroughError(f"there is no kind of play '{word}'{suggestion(str(word), KINDS)}")
