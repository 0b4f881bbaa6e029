import re
from copy import deepcopy

import pytest

from playthrough import PlaythroughError, rpg

TABLES = {
    "spells": {"bolt": {"cost": 5}, "ice lance": {"cost": 2}},
    "players": {"Dr. X": {"health": 10, "mana": 5, "spells": ["bolt", "ice lance"]}},
}
MEANT = [
    ("spells.bolt.hit", "0.6", 0.6),
    ("spells.bolt.hit", " 2/3 ", "2/3"),
    ("spells.bolt.damage", "2d6+3", "2d6+3"),
    ("spells.bolt.damage", '"2d6"', "2d6"),
    ("spells.ice lance.cost", 3, 3),
    ("players.Dr. X.mana", "none", "none"),
    ('players."Dr. X".name', "007", "007"),
    ("players.Dr. X.name", "true", "true"),
    *[
        ("players.Dr. X.spells", text, ["ice lance", "bolt"])
        for text in ("ice lance, bolt", "[ice lance,bolt]", '["ice lance", "bolt"]')
    ],
    ("players.Dr. X.spells", "", []),
]
REFUSED = {
    "hit": "'hit' is no full key",
    "spell.bolt.hit": "'spell.bolt.hit' is no full key",
    "spells.blot.cost": "spells.blot: there is no such table to override; did you mean 'bolt'?",
    "spells.bolt.hti": "spells.bolt.hti: unknown key",
    "spells.bolt.hit": "spells.bolt.hit: must be a chance",
    "rules.life": "rules.life: unknown key; did you mean 'lives'?",
}


@pytest.mark.parametrize(("key", "given", "value"), MEANT)
def test_an_override_equals_the_same_edit(key, given, value):
    before, edited = deepcopy(TABLES), deepcopy(TABLES)
    section, name, last = re.fullmatch(r'(\w+)\."?(.+?)"?\.(\w+)', key).groups()
    edited[section][name][last] = value
    assert rpg.load(TABLES, overrides={key: given}) == rpg.load(edited) != rpg.load(TABLES)
    assert before == TABLES


def test_a_loaded_game_gains_rules_and_a_spell():
    overrides = {"rules.lives": "2", "spells.new.cost": "1", "players.Dr. X.spells": "new"}
    fighter = rpg.load(rpg.load(TABLES), overrides=overrides).fighters["Dr. X"]
    assert (fighter.lives, [(spell.name, spell.cost) for spell in fighter.spells]) == (2, [("new", 1)])


@pytest.mark.parametrize(("key", "message"), REFUSED.items())
def test_a_slip_is_named(key, message):
    with pytest.raises(PlaythroughError, match=re.escape(message)):
        rpg.load(TABLES, overrides={key: "7"})
