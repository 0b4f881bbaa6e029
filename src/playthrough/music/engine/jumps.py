"""Link each jump to its target, to the Fine or To Coda that it then looks for, and to where play goes on."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from playthrough.music.engine.codas import find_coda, find_exits
from playthrough.music.engine.landmarks import Landmarks, label_of, labelled
from playthrough.music.engine.targets import fault, find_target
from playthrough.music.limits import MAX_JUMPS
from playthrough.music.problems import Code, Finding
from playthrough.music.signs import Coda, Fine, Heading, Jump, Mark, MovementEnd, Segno, ToCoda, mark, printed


class LinkedJump(NamedTuple):
    """A jump with the places that it leads to."""

    mark: Mark
    sign: Jump
    target: Mark
    stop: Mark | None = None
    resume: Mark | None = None  # the coda, or after a Fine the next section or the end of the movement

    def leads_through(self, earlier: Mark) -> bool:
        """Whether taking this jump brings play back to an earlier sign."""
        stops_before = self.stop is not None and self.stop.place < earlier.place
        return self.target.place < earlier.place < self.mark.place and not stops_before


def link_jumps(landmarks: Landmarks, findings: list[Finding]) -> list[LinkedJump]:
    """The jumps that have a target, by place. Faults go to `findings`."""
    jumps = [(each, each.sign) for each in landmarks.of_kind(Jump) if isinstance(each.sign, Jump)]
    if not jumps:
        return []
    if len(jumps) > MAX_JUMPS:
        raise landmarks.roadmap.error(jumps[MAX_JUMPS][0].bar, f"more jumps than the limit of {MAX_JUMPS}")
    stops = _StopFinder(landmarks, findings)
    # Jumps that name their stop choose first, so that a bare one takes what is left.
    for here, sign in sorted(jumps, key=lambda pair: pair[1].until is None):
        if target := find_target(landmarks, here, sign, findings):
            stops.link(LinkedJump(here, sign, target))
    return sorted(stops.linked, key=lambda jump: jump.mark.place)


class _StopFinder:
    """Gives each jump its stop, and remembers the stops that are taken."""

    def __init__(self, landmarks: Landmarks, findings: list[Finding]) -> None:
        self.linked: list[LinkedJump] = []
        self._landmarks, self._findings = landmarks, findings
        self._claimed: set[Mark | None] = set()

    def link(self, jump: LinkedJump) -> None:
        match jump.sign.until:
            case "coda":
                jump = self._al_coda(jump)
            case "fine":
                jump = self._al_fine(jump)
            case "segno":
                jump = self._al_segno(jump)
            case None:
                jump = self._bare(jump)
        if jump.sign.stored_without_stop and jump.stop:
            where = f"stops in bar {self._landmarks.roadmap.name(jump.stop.bar)}, as the print asks"
            self._report("playback-contradicts-words", jump, f"{where}, but its playback data plays on; correct that")
        self.linked.append(jump)
        self._claimed.add(jump.stop)

    def _report(self, code: Code, jump: LinkedJump, message: str) -> None:
        self._findings.append(fault(code, jump.mark, message))

    def _end(self, jump: LinkedJump) -> Mark:
        return self._landmarks.movement_end(jump.mark)

    def _al_fine(self, jump: LinkedJump) -> LinkedJump:
        fines = labelled(self._landmarks.between(Fine, jump.target, self._end(jump)), jump.sign.stop)
        fine = fines[0] if fines else self._implied_fine(jump)
        return self._stopped(jump, fine, self._next_section(jump, fine))

    def _al_segno(self, jump: LinkedJump) -> LinkedJump:
        """Play stops at the segno, and goes on from a coda or a second segno that follows the jump."""
        segnos = self._landmarks.between(Segno, jump.target, jump.mark)
        stop = mark(Fine(), segnos[0].at - 1, "implied") if segnos and segnos[0].at > jump.target.at else None
        resume = self._landmarks.directly_after(Coda, jump.mark)
        if resume is None and self._landmarks.directly_after(Segno, jump.mark) and jump.mark.at < self._end(jump).at:
            resume = mark(Coda(), jump.mark.at, "implied")
        return self._stopped(jump, stop, resume or self._end(jump))

    def _stopped(self, jump: LinkedJump, fine: Mark | None, resume: Mark) -> LinkedJump:
        if fine is None:
            self._report("no-fine", jump, "finds no place to stop, and plays to the end; add a Fine")
            return jump
        return jump._replace(stop=fine, resume=resume)

    def _bare(self, jump: LinkedJump) -> LinkedJump:
        """A jump that names no stop obeys one on its way, but leaves a To Coda to a later jump that says al Coda."""
        landmarks = self._landmarks
        reserved = {each.stop.bar for each in self.linked if each.stop and _is_later_al_coda(each, jump)}
        exits = [each for each in find_exits(landmarks, jump.target, jump.mark, jump.mark) if each.bar not in reserved]
        stops = [*landmarks.between(Fine, jump.target, jump.mark), *(way[0] for way in self._ways(jump, exits))]
        stop = min(stops, key=lambda each: (each in self._claimed, each.place), default=None)
        if stop and isinstance(stop.sign, ToCoda):
            return self._by_best_way(jump, self._ways(jump, exits))
        if fine := stop or self._implied_fine(jump):
            coda = landmarks.directly_after(Coda, jump.mark)
            return jump._replace(stop=fine, resume=coda or self._next_section(jump, fine))
        return jump

    def _al_coda(self, jump: LinkedJump) -> LinkedJump:
        landmarks, end = self._landmarks, self._end(jump)
        exits = find_exits(landmarks, jump.target, jump.mark, end) or landmarks.between(Fine, jump.target, jump.mark)
        if not exits and landmarks.directly_after(Coda, jump.mark) and (implied := self._implied_fine(jump)):
            exits = [implied]
        if not exits and jump.mark.at < end.at:
            message = "has no place to leave, so all is played again before the coda; add a To Coda"
            self._report("no-to-coda", jump, message)
            return jump
        if ways := self._ways(jump, exits):
            return self._by_best_way(jump, ways)
        self._report("no-coda", jump, "has no coda to go to; add a coda sign where the coda begins")
        return jump

    def _ways(self, jump: LinkedJump, exits: Sequence[Mark]) -> list[tuple[Mark, Mark]]:
        """The places to leave that have a coda, each with that coda."""
        codas = (find_coda(self._landmarks, jump.target, jump.mark, each, jump.sign.coda) for each in exits)
        return [(each, coda) for each, coda in zip(exits, codas, strict=True) if coda]

    def _by_best_way(self, jump: LinkedJump, ways: Sequence[tuple[Mark, Mark]]) -> LinkedJump:
        """Of several ways, the jump takes the one that it names, or else that to the first coda after it."""
        if jump.sign.stop is not None:
            ways = [(stop, coda) for stop, coda in ways if label_of(stop) == jump.sign.stop] or ways
        stop, coda = min(ways, key=lambda way: (way[1].at < jump.mark.bar, way[1].at, way[0] in self._claimed))
        return jump._replace(stop=stop, resume=coda)

    def _implied_fine(self, jump: LinkedJump) -> Mark | None:
        """With no Fine, play stops at a fermata on a barline, or where the dance ends."""
        section = self._section_after_dance(jump)
        fermatas = self._landmarks.roadmap.fermatas
        index = bisect_left(fermatas, jump.target.at)
        if index < len(fermatas) and fermatas[index] < (section.at if section else jump.mark.bar):
            return mark(Fine(), fermatas[index], "implied")
        if section is None:
            return None
        if jump.sign.label is None or jump.sign.until == "fine":
            stops = "at the break" if isinstance(section.sign, MovementEnd) else f"before the {printed(section.sign)}"
            advice = f"add a Fine in bar {self._landmarks.roadmap.name(section.at - 1)}"
            self._report("no-fine", jump, f"has no Fine, so play stops {stops}; {advice}")
        return mark(Fine(), section.at - 1, "implied")

    def _section_after_dance(self, jump: LinkedJump) -> Mark | None:
        """The trio; if the da capo names its dance, any other section or movement too."""
        landmarks, target = self._landmarks, jump.target
        if jump.sign.to != "start":
            return None
        if jump.sign.label is None:
            sections = landmarks.trios_between(target, jump.mark)
        else:
            headings = [each for each in landmarks.between(Heading, target, jump.mark) if each.sign != target.sign]
            sections = [*headings, *landmarks.between(MovementEnd, target, jump.mark)]
        return min((each for each in sections if each.at > target.at), key=lambda each: each.at, default=None)

    def _next_section(self, jump: LinkedJump, fine: Mark | None) -> Mark:
        """Where play goes on after a Fine: at a second trio or other heading after the jump, or the next movement."""
        end = self._end(jump)
        if jump.mark.at == end.at:
            return end
        if heading := self._landmarks.directly_after(Heading, jump.mark):
            return heading
        if fine and fine.source == "implied":  # no music is left out for a Fine that is only inferred
            return mark(MovementEnd(firm=False), jump.mark.bar, "implied")
        return end


def _is_later_al_coda(other: LinkedJump, jump: LinkedJump) -> bool:
    return other.sign.until == "coda" and other.mark.place > jump.mark.place
