"""Find the segno, dance or beginning to which a jump goes. Faults go to `findings`."""

from playthrough.music.engine.landmarks import Landmarks, label_of, labelled
from playthrough.music.problems import Code, Finding
from playthrough.music.signs import Fine, Heading, Jump, Mark, MovementEnd, Segno, printed


def fault(code: Code, jump: Mark, message: str) -> Finding:
    """A finding whose message begins with the jump's name."""
    return Finding(code, jump.bar, f"the {printed(jump.sign)} {message}")


def find_target(landmarks: Landmarks, here: Mark, jump: Jump, findings: list[Finding]) -> Mark | None:
    if jump.to == "segno":
        return _segno(landmarks, here, jump, findings)
    return _named_dance(landmarks, here, jump) or _beginning(landmarks, here, jump)


def _segno(landmarks: Landmarks, here: Mark, jump: Jump, findings: list[Finding]) -> Mark | None:
    segnos = labelled(landmarks.between(Segno, landmarks.firm_start(here), here), jump.label)
    if not segnos:
        findings.append(fault("no-segno", here, "has no segno before it; add one, or write D.C."))
        return None
    # A segno in the jump's own bar is usually part of its wording.
    in_earlier_bars = [each for each in segnos if each.bar != here.bar]
    segno = (in_earlier_bars or segnos)[-1]
    if not in_earlier_bars and {segno.source, here.source} != {"playback"}:
        advice = "if more is meant, add a segno where the return begins"
        message = f"has no segno but in its own bar, so only that is repeated; {advice}"
        findings.append(fault("doubtful-segno", here, message))
    if jump.label and label_of(segno) not in (None, jump.label):
        taken = f"the one in bar {landmarks.roadmap.name(segno.bar)} is taken"
        findings.append(fault("label-mismatch", here, f"names a segno '{jump.label}' that is not there; {taken}"))
    return segno


def _named_dance(landmarks: Landmarks, here: Mark, jump: Jump) -> Mark | None:
    if jump.label is None:
        return None
    for each in reversed(landmarks.between(Heading, landmarks.first, here)):
        if each.sign == Heading(jump.label) and each.bar < here.bar:
            return each
    return None


def _beginning(landmarks: Landmarks, here: Mark, jump: Jump) -> Mark:
    """The start of the jump's movement, or of the dance to which that movement is only the trio."""
    start = landmarks.movement_start(here)
    if start.sign != MovementEnd(firm=False) or landmarks.between(Fine, start, here):
        return start
    earlier = landmarks.movement_start(start)
    if _opens_trio(landmarks, start, here):
        while earlier.sign == MovementEnd(firm=False) and _opens_trio(landmarks, earlier, here):
            earlier = landmarks.movement_start(earlier)
        return earlier
    has_unused_fine = landmarks.between(Fine, earlier, start) and not landmarks.between(Jump, earlier, start)
    return earlier if has_unused_fine and (jump.label or jump.until == "fine") else start


def _opens_trio(landmarks: Landmarks, start: Mark, here: Mark) -> bool:
    return any(each.at == start.at for each in landmarks.trios_between(start, here))
