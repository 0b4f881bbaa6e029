"""Aim each jump: where it goes, what it then looks for, and where play resumes."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from playthrough.music.limits import MAX_JUMPS
from playthrough.music.problems import Code, Finding
from playthrough.music.roadmap import Roadmap
from playthrough.music.signs import (
    Coda,
    Fine,
    Heading,
    Jump,
    Mark,
    MovementEnd,
    Segno,
    Sign,
    ToCoda,
    is_trio,
    mark,
    printed,
)


class Aim(NamedTuple):
    mark: Mark
    jump: Jump
    target: Mark
    stop: Mark | None = None
    resume: Mark | None = None  # the coda, or after a Fine the next trio or the end of the movement


def label_of(sign: Sign) -> str | None:
    return sign.label if isinstance(sign, Segno | Coda | ToCoda | Fine) else None


def _labelled(marks: Sequence[Mark], label: str | None) -> Sequence[Mark]:
    """The marks with this label; failing that all of them, since a player sees no labels."""
    return [each for each in marks if label_of(each.sign) == label] or marks


class Aimer:
    """`first` and `last` are the marks that bound the piece. Faults go to `findings`."""

    def __init__(self, roadmap: Roadmap, first: Mark, last: Mark, findings: list[Finding]) -> None:
        self.roadmap, self.findings = roadmap, findings
        self.by_kind: defaultdict[type[Sign], list[Mark]] = defaultdict(list)
        for each in (first, *roadmap.marks, last):
            self.by_kind[type(each.sign)].append(each)
        self.bounds = self.by_kind[MovementEnd]
        self.claimed: set[Mark | None] = set()

    def aims(self) -> list[Aim]:
        jumps = [(each, each.sign) for each in self.by_kind[Jump] if isinstance(each.sign, Jump)]
        if len(jumps) > MAX_JUMPS:
            raise self.roadmap.error(jumps[MAX_JUMPS][0].bar, f"more jumps than the limit of {MAX_JUMPS}")
        aims = []
        # Jumps that name their stop choose first, so that a bare one takes what is left.
        for here, jump in sorted(jumps, key=lambda pair: pair[1].until is None):
            if target := self._segno(here, jump) if jump.to == "segno" else self._start(here, jump):
                aims.append(self._with_stop(Aim(here, jump, target)))
                self.claimed.add(aims[-1].stop)
        return sorted(aims, key=lambda aim: aim.mark.place)

    def _between(self, kind: type[Sign], after: Mark, before: Mark) -> list[Mark]:
        marks = self.by_kind[kind]
        low, high = (bisect_left(marks, bound.place, key=lambda each: each.place) for bound in (after, before))
        return [each for each in marks[low:high] if each is not after]

    def _movement(self, here: Mark) -> int:
        return bisect_left(self.bounds, here.place, key=lambda each: each.place) - 1

    def _reach(self, here: Mark) -> Mark:
        """The earliest place to which a jump may go."""
        index = self._movement(here)
        while self.bounds[index].sign == MovementEnd(firm=False):
            index -= 1
        return self.bounds[index]

    def _report(self, code: Code, here: Mark, message: str) -> None:
        self.findings.append(Finding(code, here.bar, f"the {printed(here.sign)} {message}"))

    def _segno(self, here: Mark, jump: Jump) -> Mark | None:
        segnos = _labelled(self._between(Segno, self._reach(here), here), jump.label)
        if not segnos:
            self._report("no-segno", here, "has no segno before it; add one, or write D.C.")
            return None
        # A segno in the jump's own bar is usually part of its wording.
        segno = ([each for each in segnos if each.bar != here.bar] or segnos)[-1]
        if segno.bar == here.bar and {segno.source, here.source} != {"playback"}:
            advice = "if more is meant, add a segno where the return begins"
            self._report("doubtful-segno", here, f"has no segno but in its own bar, so only that is repeated; {advice}")
        if jump.label and label_of(segno.sign) not in (None, jump.label):
            taken = f"the one in bar {self.roadmap.name(segno.bar)} is taken"
            self._report("label-mismatch", here, f"names a segno '{jump.label}' that is not there; {taken}")
        return segno

    def _start(self, here: Mark, jump: Jump) -> Mark:
        headings = self._between(Heading, self._reach(here), here)
        if named := [each for each in headings if each.sign == Heading(jump.label or "") and each.bar < here.bar]:
            return named[-1]
        index = self._movement(here)
        start = self.bounds[index]
        if start.sign == MovementEnd(firm=False) and not self._between(Fine, start, here):
            earlier = self.bounds[index - 1]
            in_trio = any(each.at == start.at for each in self._trios(start, here))
            waiting_fine = self._between(Fine, earlier, start) and not self._between(Jump, earlier, start)
            if in_trio or (waiting_fine and (jump.label or jump.until == "fine")):
                return earlier
        return start

    def _trios(self, after: Mark, before: Mark) -> list[Mark]:
        return [each for each in self._between(Heading, after, before) if is_trio(each.sign)]

    def _with_stop(self, aim: Aim) -> Aim:
        end = self.bounds[self._movement(aim.mark) + 1]
        match aim.jump.until:
            case "end":
                return aim
            case "coda":
                return self._al_coda(aim, end)
            case "fine":
                fines = _labelled(self._between(Fine, aim.target, end), aim.jump.stop)
                return self._al_fine(
                    aim, fines[0] if fines else self._implied_fine(aim), self._next_trio(aim, end) or end
                )
            case "segno":
                segnos = self._between(Segno, aim.target, aim.mark)
                stop = mark(Fine(), segnos[0].at - 1, "implied") if segnos and segnos[0].at > aim.target.at else None
                return self._al_fine(aim, stop, self._coda_after(aim) or self._twin_segno(aim, end) or end)
            case None:
                return self._bare(aim, end)

    def _al_fine(self, aim: Aim, fine: Mark | None, resume: Mark) -> Aim:
        if fine is None:
            self._report("no-fine", aim.mark, "finds no place to stop, and plays to the end; add a Fine")
            return aim
        return aim._replace(stop=fine, resume=resume)

    def _implied_fine(self, aim: Aim) -> Mark | None:
        """A minuet played again ends where its trio begins."""
        trios = [each for each in self._trios(aim.target, aim.mark) if each.at > aim.target.at]
        if aim.jump.to != "start" or not trios:
            return None
        bar = trios[0].at - 1
        advice = f"add a Fine in bar {self.roadmap.name(bar)}"
        self._report("no-fine", aim.mark, f"has no Fine, so play stops before the {printed(trios[0].sign)}; {advice}")
        return mark(Fine(), bar, "implied")

    def _bare(self, aim: Aim, end: Mark) -> Aim:
        fines = self._between(Fine, aim.target, aim.mark)
        exits = [each for each in self._exits(aim, aim.mark) if self._coda(aim, each, end)]
        stops = sorted((*fines, *exits), key=lambda each: (each in self.claimed, each.place))
        if stops and isinstance(stops[0].sign, ToCoda):
            return self._al_coda(aim, end)
        if fine := stops[0] if stops else self._implied_fine(aim):
            return aim._replace(stop=fine, resume=self._coda_after(aim) or self._next_trio(aim, end) or end)
        return aim

    def _al_coda(self, aim: Aim, end: Mark) -> Aim:
        exits = self._exits(aim, end) or self._between(Fine, aim.target, aim.mark)
        if not exits and self._coda_after(aim) and (implied := self._implied_fine(aim)):
            exits = [implied]
        if not exits and aim.mark.at < end.at:
            self._report(
                "no-to-coda", aim.mark, "has no place to leave, so all is played again before the coda; add a To Coda"
            )
            return aim
        ways = [(each, coda) for each in exits if (coda := self._coda(aim, each, end))]
        if not ways:
            self._report("no-coda", aim.mark, "has no coda to go to; add a coda sign where the coda begins")
            return aim
        if aim.jump.stop is not None:
            ways = [way for way in ways if label_of(way[0].sign) == aim.jump.stop] or ways
        # Of several, the one that leads to the first coda after this jump.
        stop, coda = min(ways, key=lambda way: (way[1].at < aim.mark.bar, way[1].at, way[0] in self.claimed))
        return aim._replace(stop=stop, resume=coda)

    def _exits(self, aim: Aim, before: Mark) -> list[Mark]:
        """The To Coda marks after the target; failing those, bare coda signs on the way to the jump."""
        if exits := self._between(ToCoda, aim.target, before):
            return exits
        for each in self._between(Coda, aim.target, aim.mark):
            if isinstance(each.sign, Coda) and (at := each.at + each.sign.late) > aim.target.at:
                exits.append(mark(ToCoda(each.sign.label), at - 1, "implied"))
        return [each for each in exits if each.bar < aim.mark.bar]

    def _coda(self, aim: Aim, stop: Mark, end: Mark) -> Mark | None:
        later = self._between(Coda, aim.target, end)
        if stop.source == "implied":
            later = [each for each in later if each.at >= aim.mark.bar and each.at > stop.at]
        ahead = [each for each in later if each.at >= aim.mark.at] or [e for e in later if e.at == aim.mark.bar]
        label = aim.jump.coda or label_of(stop.sign)
        named = [each for each in later if label is not None and label_of(each.sign) == label]
        codas = [each for each in ahead if each in named] or named or ahead
        coda = next((each for each in codas or later if each.place > stop.place), None)
        if coda and coda.bar == aim.mark.bar and isinstance(coda.sign, Coda) and coda.sign.late:
            return mark(coda.sign, coda.bar + 1, "implied") if coda.at + 1 < end.at else None
        return coda

    def _coda_after(self, aim: Aim) -> Mark | None:
        """A coda that begins where the jump stands, and so can only follow it."""
        return next((each for each in self.by_kind[Coda] if each.at == aim.mark.at), None)

    def _twin_segno(self, aim: Aim, end: Mark) -> Mark | None:
        """After "D.C. al Segno", a second segno where the jump stands is where to go on."""
        twins = [each for each in self._between(Segno, aim.mark, end) if each.at == aim.mark.at]
        return mark(Coda(), aim.mark.at, "implied") if twins else None

    def _next_trio(self, aim: Aim, end: Mark) -> Mark | None:
        """A second trio follows the return from the first, and has a jump of its own."""
        trios = [each for each in self._trios(aim.mark, end) if each.at == aim.mark.at]
        return trios[0] if trios and self._between(Jump, trios[0], end) else None
