"""Find clefs, keys and time signatures on a staff. They are told from notes, but not read."""

from collections.abc import Sequence

from playthrough.music.formats.pdf.geometry import Box
from playthrough.music.formats.pdf.reading.marks import StaffMarks, starting

# In staff spaces.
CLEF = 3.0  # from the start of a staff to the end of its clef, at the least
WIDEST = 26  # a clef, a key and a time signature together
_BEFORE_KEY, _BEFORE_TIME = 1.35, 2.6  # the widest gaps
_BEFORE_NOTE = 0.75  # an accidental this close belongs to the note


def opening_signature(marks: StaffMarks) -> tuple[float, list[Box]]:
    """Where the clef and signatures at the start of a staff end, and the marks of those after the clef."""
    left = marks.staff.left
    clef_ends = max(
        [left + CLEF * marks.space, *(box.right for box in marks.on_staff(left, left + CLEF * marks.space))]
    )
    dots = marks.on_staff(clef_ends - marks.space, clef_ends + marks.space / 2)  # of a bass clef
    clef_ends = max([clef_ends, *(box.right for box in dots if box.height < 0.7 * marks.space)])
    signs = signature_at(marks, clef_ends)
    return max([clef_ends, *(box.right for box in signs)]), signs


def signature_at(marks: StaffMarks, left: float) -> list[Box]:
    """The key and the time signature that follow a point, if any do."""
    space, reach = marks.space, left
    ahead = [box for box in marks.on_staff(left, left + WIDEST * space) if box.height > 0.75 * space]
    key: list[Box] = []
    for box in ahead:
        if box.left > reach + _BEFORE_KEY * space or not _is_accidental(box, marks):
            break
        key.append(box)
        reach = max(reach, box.right)
    rest = ahead[len(key) :]
    if key and any(map(marks.is_notehead, marks.starting(reach - 0.2 * space, reach + _BEFORE_NOTE * space))):
        return key[:-1]
    if rest and rest[0].left < reach + _BEFORE_TIME * space:
        return key + time_signature(marks, [box for box in rest if box.left < rest[0].left + 2.4 * space])
    return key


def time_signature(marks: StaffMarks, signs: Sequence[Box]) -> list[Box]:
    """Those of some marks that make a time signature: figures in each half of the staff, or a C on its middle."""
    space, staff = marks.space, marks.staff
    figures = [box for box in signs if box.width > 0.9 * space and abs(box.height - 2 * space) < 0.35 * space]
    upper = [box for box in figures if abs(box.top - staff.top) < 0.3 * space]
    lower = [box for box in figures if abs(box.bottom - staff.bottom) < 0.3 * space]
    if any(abs(one.x - other.x) < space for one in upper for other in lower):
        return [*upper, *lower]
    return [box for box in signs if _is_common_time(box, marks)]


def is_clef(box: Box, marks: StaffMarks) -> bool:
    width, height = box.width / marks.space, box.height / marks.space
    is_treble, is_other = width > 1.85 and 4.8 < height < 8, max(2.2, width) < height < 1.75 * width  # no rest is
    is_sized = 1.5 < width < 3.3 and (is_treble or is_other)
    return is_sized and not marks.is_notehead(box) and not _is_played(box, marks)


def _is_accidental(box: Box, marks: StaffMarks) -> bool:
    if box in marks.accidentals:
        return True
    is_sized = box.width < 1.35 * marks.space and 1.7 < box.height / marks.space < 4.4 and not marks.is_notehead(box)
    return is_sized and not _is_played(box, marks) and not time_signature(marks, _stacked_with(box, marks))


def _stacked_with(box: Box, marks: StaffMarks) -> list[Box]:
    return marks.on_staff(box.left - 0.1, box.left + marks.space) if box.height < 2.35 * marks.space else []


def _is_common_time(box: Box, marks: StaffMarks) -> bool:
    """A slash is of the same size, but has a stem or comes again."""
    width, height = box.width / marks.space, box.height / marks.space
    if not (1.45 < width < 2.3 and 1.8 < height < 3.4 and abs(box.y - marks.staff.box.y) < 0.15 * marks.space):
        return False
    later = marks.starting(box.right, box.right + WIDEST * marks.space)
    has_twin = any(abs(each.width - box.width) < 0.02 > abs(each.top - box.top) for each in later)
    return not has_twin and not _is_played(box, marks)


def _is_played(box: Box, marks: StaffMarks) -> bool:
    """Whether a mark is a rest or a note by its font, or hangs on a stem as a flag does."""
    slack = 0.15 * marks.space
    stems = starting(marks.verticals, box.left - slack, box.right)
    is_on_stem = any(stem.meets(box.grown(slack, 0)) and not box.encloses(stem) for stem in stems)
    return is_on_stem or box in starting(marks.named, box.left, box.right)
