"""Write out the signs that stand for other notes, where a cut would change what they mean."""

from functools import partial
from itertools import product

from playthrough.music.cuts.bar_repeats import displaced
from playthrough.music.formats.mei.edits import Edits
from playthrough.music.formats.mei.markup import without_ids
from playthrough.music.formats.mei.syntax import enclosing, name_of, number, staff_of, target
from playthrough.music.formats.xml import Element
from playthrough.music.problems import Finding


def write_out_bar_repeats(edits: Edits) -> None:
    """Put the notes in place of each sign that no longer follows the bar that it means."""
    meant: dict[Element | None, Element | None] = {}  # for a layer with <mRpt>, the layer with its notes
    for bar, sign in edits.layout.inside["shorthands"]:
        layer = None
        if name_of(sign) == "mRpt":
            earlier = _layer_before(edits, bar, sign)
            layer = meant[enclosing(sign, "layer")] = meant.get(earlier, earlier)
        for visit in displaced(edits.order, bar, _reach(sign)):
            if layer is not None:
                edits.change(visit, sign, partial(_replace, layer))
            else:
                message = "this bar repeats earlier bars by a sign, but now follows others; write its notes out"
                edits.findings.append(Finding("not-kept", bar, message))


def _reach(sign: Element) -> int:
    """How many bars a sign repeats."""
    return {"multiRest": 0, "mRpt": 1, "mRpt2": 2}.get(name_of(sign), int(number(sign.get("num")) or 1))


def write_out_copies(edits: Edits) -> None:
    """Put in the content for which a `@copyof` or `@sameas` stands, if the route omits its bar."""
    played = edits.order.totals
    for bar, attribute in product(played if len(played) < len(edits.texts) else (), ("copyof", "sameas")):
        if f" {attribute}=" in edits.texts[bar]:
            for element in edits.layout.bars[bar].measure.iter("*"):
                name = target(element, attribute)
                if edits.copies.bar_of.get(name, bar) not in played and name in edits.layout.by_id:
                    edits.change_always(bar, element, partial(_fill, attribute, edits.layout.by_id[name]))


def _layer_before(edits: Edits, bar: int, sign: Element) -> Element | None:
    own, staff = enclosing(sign, "layer"), staff_of(sign)
    if own is None or bar == edits.layout.bars[bar].movement.first:
        return None
    layers = (each for each in edits.layout.bars[bar - 1].measure.iter("{*}layer") if staff_of(each) == staff)
    return max(layers, key=lambda each: each.get("n") == own.get("n"), default=None)


def _replace(layer: Element, sign: Element) -> None:
    for child in list(without_ids(layer)):
        sign.addprevious(child)
    if (parent := sign.getparent()) is not None:
        parent.remove(sign)


def _fill(attribute: str, original: Element, copy: Element) -> None:
    model = without_ids(original)
    del copy.attrib[attribute]
    copy.attrib.update({**model.attrib, **copy.attrib})
    if not len(copy):
        copy.text = model.text
        copy.extend(list(model))
