"""Dice as people write them, such as `2d6+1d4+3` and `4d6kh3`."""

import re
from dataclasses import dataclass
from random import Random

from playthrough.errors import PlaythroughError

MAX_DICE_TOTAL = 1000
MAX_TERMS = 20

_NUMBER = re.compile(r"\d{1,12}")
_ROLL = re.compile(r"(\d{0,12})\s*d\s*(\d{1,12}|%)\s*(?:(kh|kl|k|dh|dl)\s*(\d{0,12}))?")


@dataclass(frozen=True, slots=True)
class Roll:
    """`count` equal dice, of which the `keep` highest, or lowest, are added. With a `sign` of -1 they are taken off."""

    count: int
    sides: int
    keep: int
    highest: bool = True
    sign: int = 1

    def throw(self, random: Random) -> int:
        # Python promises the same numbers in every release for `random()` alone.
        faces = [1 + int(random.random() * self.sides) for _ in range(self.count)]
        return self.sign * sum(sorted(faces, reverse=self.highest)[: self.keep])


@dataclass(frozen=True, slots=True)
class Dice:
    """A sum of rolls and a bonus. Fixed damage is a bonus alone."""

    rolls: tuple[Roll, ...] = ()
    bonus: int = 0

    @property
    def totals(self) -> range:
        ends = [(roll.sign * roll.keep, roll.sign * roll.keep * roll.sides) for roll in self.rolls]
        return range(self.bonus + sum(map(min, ends)), self.bonus + sum(map(max, ends)) + 1)

    @property
    def size(self) -> int:
        """The most that all the dice can show, kept or not."""
        return sum(roll.count * roll.sides for roll in self.rolls)

    def throw(self, random: Random) -> int:
        return self.bonus + sum(roll.throw(random) for roll in self.rolls)


def read_dice(text: str) -> Dice:
    parts = re.split(r"([-+−–])", text.lower())
    signs, terms = ["+", *parts[1::2]], [term.strip() for term in parts[::2]]
    if len(terms) > MAX_TERMS:
        raise PlaythroughError(f"the sum has {len(terms):,} terms, and the limit is {MAX_TERMS}")
    rolls, bonus = [], 0
    for written_sign, term in zip(signs, terms, strict=True):
        sign = 1 if written_sign == "+" else -1
        if _NUMBER.fullmatch(term):
            bonus += sign * int(term)
        elif roll := _read_roll(term, sign):
            rolls.append(roll)
        else:
            raise PlaythroughError(f'must be a whole number, or dice such as "2d6+1d4+3" or "4d6kh3", not {text!r}')
    dice = Dice(tuple(rolls), bonus)
    if dice.size > MAX_DICE_TOTAL:
        raise PlaythroughError(f"these dice can show {dice.size:,}, and the limit is {MAX_DICE_TOTAL:,}")
    return dice


def _read_roll(term: str, sign: int) -> Roll | None:
    match = _ROLL.fullmatch(term)
    if not match:
        return None
    count, sides = int(match[1] or 1), 100 if match[2] == "%" else int(match[2])
    if not count or not sides:
        return None
    rule, number = match[3], int(match[4] or 1)
    if rule is None:
        return Roll(count, sides, count, sign=sign)
    keep = number if rule.startswith("k") else count - number
    if not 1 <= keep <= count:
        raise PlaythroughError(f"{term!r} must keep from 1 to {count} of its dice")
    return Roll(count, sides, keep, highest=rule in ("kh", "k", "dl"), sign=sign)
