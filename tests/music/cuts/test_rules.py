import pytest
from lxml import etree

from tests.music.cuts import notation
from tests.music.cuts.table import SPELLINGS, all_rules, read_back, score

RULES = all_rules()
CASES = [
    pytest.param(rule, form, id=f"{name} ({form})")
    for name, rule in RULES.items()
    for form in SPELLINGS
    if form not in rule.cannot
]
EVERY_SIGN = (
    'K:1 @A q=90 "dolce" {Am} !p < Ped (c=la/li d=_/lo | eb~ ~eb) * / || !fp > f#^ ^g / | {G7} r f~ | ~f "ten." |]'
)


@pytest.mark.parametrize(("rule", "form"), CASES)
def test_rule(rule, form):
    answer = rule.instead.get(form, rule)
    unfolded = score(rule.written, form).unfold(**rule.options)
    expected = notation.show(notation.parse(answer.played), barlines=rule.barlines)
    assert read_back(unfolded, form, barlines=rule.barlines) == expected
    assert sorted({problem.bar for problem in unfolded.problems if problem.code == "not-kept"}) == list(answer.lost)


@pytest.mark.parametrize("form", SPELLINGS)
def test_a_spelling_reads_back_as_it_was_written(form):
    spelling = SPELLINGS[form]
    assert notation.show(spelling.read(spelling.spell(notation.parse(EVERY_SIGN)))) == EVERY_SIGN


def test_musicxml_results_are_valid(shared):
    schema = etree.XMLSchema(etree.parse(shared / "music" / "schema" / "musicxml.xsd"))
    for name, rule in RULES.items():
        if "musicxml" not in rule.cannot:
            result = etree.fromstring(bytes(score(rule.written, "musicxml").unfold(**rule.options)))
            assert schema.validate(result), f"{name}: {schema.error_log}"


def test_the_examples_of_the_manual_are_rows_of_the_table(examples):
    page = (examples.parent / "docs" / "music" / "cuts.md").read_text(encoding="utf-8")
    shown = {tuple(side.strip() for side in line.split("→")) for line in page.splitlines() if "→" in line}
    assert shown
    assert shown <= {(rule.written, rule.played) for rule in RULES.values()}
