"""Find the places to leave for a coda, and the coda that belongs to each."""

from playthrough.music.engine.landmarks import Landmarks, label_of
from playthrough.music.signs import Coda, Mark, ToCoda, mark


def find_exits(landmarks: Landmarks, target: Mark, jump: Mark, before: Mark) -> list[Mark]:
    """The To Coda signs between a jump's target and `before`; failing those, bare coda signs on the way to the jump."""
    if exits := landmarks.between(ToCoda, target, before):
        return exits
    for each in landmarks.between(Coda, target, jump):
        at = each.at + 1 if _is_late(each) else each.at
        if target.at < at <= jump.bar:
            exits.append(mark(ToCoda(label_of(each)), at - 1, "implied"))
    return exits


def find_coda(landmarks: Landmarks, target: Mark, jump: Mark, exit_: Mark, label: str | None) -> Mark | None:
    """The coda for a place to leave: one with the label asked for, and one after the jump, if there is a choice."""
    end = landmarks.movement_end(jump)
    codas = landmarks.between(Coda, target, end)
    if exit_.source == "implied":  # the sign that stands for it is among these
        codas = [each for each in codas if each.at >= jump.bar and each.at > exit_.at]
    for coda in _likeliest(codas, jump, label or label_of(exit_)):
        if coda.place > exit_.place:
            return _landing(coda, jump, end)
    return None


def _likeliest(codas: list[Mark], jump: Mark, label: str | None) -> list[Mark]:
    """The codas that have the label and follow the jump; failing those, the one or the other; failing that, all."""
    after_jump = _after(codas, jump)
    named = [each for each in codas if label is not None and label_of(each) == label]
    named_after_jump = [each for each in after_jump if each in named]
    return named_after_jump or named or after_jump or codas


def _after(codas: list[Mark], jump: Mark) -> list[Mark]:
    """The codas after a jump, or else those in its own bar."""
    return [each for each in codas if each.at >= jump.at] or [each for each in codas if each.at == jump.bar]


def _landing(coda: Mark, jump: Mark, end: Mark) -> Mark | None:
    """A coda late in the jump's own bar is drawn just before the barline that it marks."""
    if coda.bar != jump.bar or not _is_late(coda):
        return coda
    return mark(coda.sign, coda.bar + 1, "implied") if coda.at + 1 < end.at else None


def _is_late(coda: Mark) -> bool:
    return isinstance(coda.sign, Coda) and coda.sign.late
