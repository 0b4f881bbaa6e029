"""What a duel costs to solve, and the refusal of one that costs too much."""

from playthrough.errors import PlaythroughError
from playthrough.files import MEGABYTE
from playthrough.rpg.game import Fighter
from playthrough.rpg.reachable import MAX_VALUES, Space, count_states

MAX_BYTES = 2000 * MEGABYTE
MAX_WORK = 5_000_000_000
MAX_OWN_STATES = 1_000_000
_RESERVE = 150 * MEGABYTE  # for Python, NumPy and the dice
_AMPLE = 500 * MEGABYTE


def lighter_order(a: Space, b: Space) -> tuple[Space, Space]:
    """The two sides, with that one first which the solver should hold a window of."""
    return (b, a) if memory(a, b) > max(_AMPLE, memory(b, a)) else (a, b)


def memory(a: Space, b: Space) -> int:
    """The most bytes that solving takes, with a window on the first side."""
    windows = sum(max(a.window(life, casting=casting) for life in set(a.lives)) for casting in (True, False))
    refilled = a.fighter.revived(None).mana is not None
    revivals = 1 + sum(1 if refilled else len(life.pools) for life in a.lives[1:])
    choices, values = count_states(a, b), 8 * (windows + 2 * revivals) * b.size
    spells = max(len(space.fighter.spells) for space in (a, b))
    positions = (16 * spells + 64) * (a.size + b.size)
    return _RESERVE + choices + values + positions


def check_limits(a: Space, b: Space) -> None:
    """Refuse a duel that is past a limit, before any table is made."""
    states = count_states(a, b)
    work = a.size * b.size * (len(a.fighter.spells) + len(b.fighter.spells))
    culprit = max(a, b, key=lambda space: space.size)
    widest = max(a, b, key=_most_values)
    if work > MAX_WORK:
        limit = f"with its spells {work:,} casts to weigh, where the limit is {MAX_WORK:,}"
    elif culprit.size > MAX_OWN_STATES:
        limit = f"one player's {culprit.size:,} are above the limit of {MAX_OWN_STATES:,}"
    elif _most_values(widest) > MAX_VALUES:
        culprit, limit = widest, f"the limit is {MAX_VALUES:,} values of health, or of mana, in one life"
    elif (needed := memory(*lighter_order(a, b))) > MAX_BYTES:
        limit = f"needs {needed // MEGABYTE:,} MB, where the limit is {MAX_BYTES // MEGABYTE:,} MB"
    else:
        return
    raise PlaythroughError(
        f"the duel has up to {states:,} states, and {limit}; {_advice(culprit)}",
        place=f"{a.fighter.key} against {b.fighter.key}",
    )


def _most_values(space: Space) -> int:
    return max(len(values) for life in space.lives for values in (life.healths, life.manas))


def _advice(space: Space) -> str:
    """The keys that weigh most."""
    first, own = space.lives[0], f"players.{space.fighter.key}"
    life, keys = first, [f"{own}.health", f"{own}.mana"]
    if space.size > 2 * first.size:
        refilled = space.fighter.revived(None).mana is not None
        life, keys = space.lives[1], ["rules.revive_health", "rules.revive_mana" if refilled else f"{own}.mana"]
    counts = zip(keys, (len(life.healths), len(life.manas)), strict=True)
    parts = [f"{key} ({_default_of(key, space.fighter)}{count:,} values)" for key, count in counts if count > 1]
    if len(space.lives) > 1:
        parts.append(f"the {space.fighter.lives} lives of {space.fighter.key}")
    return f"lower {' or '.join(parts)}, or make all costs multiples of a larger number"


def _default_of(key: str, fighter: Fighter) -> str:
    """A designer who never wrote a key of [rules] would look for it in vain."""
    field = key.removeprefix("rules.revive_")
    return "" if field == key or field in fighter.revival else f"{getattr(fighter.revived(None), field)} by default, "
