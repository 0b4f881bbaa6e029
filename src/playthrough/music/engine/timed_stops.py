"""Stops that name their time, as "2nd time to Coda" does. They act on that hearing, with or without a jump."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from playthrough.music.engine.jumps import LinkedJump
from playthrough.music.engine.landmarks import Landmarks, label_of, labelled
from playthrough.music.engine.loops import Loop
from playthrough.music.limits import MAX_JUMPS, MAX_REPEAT_COUNT
from playthrough.music.signs import Coda, Fine, Mark, RepeatEnd, Time, ToCoda


class TimedStop(NamedTuple):
    """A Fine or To Coda that names the hearing on which it acts."""

    mark: Mark
    time: Time
    resume: Mark  # the coda, or the end of the movement


def link_timed_stops(landmarks: Landmarks, jumps: Sequence[LinkedJump]) -> list[TimedStop]:
    resumes = {jump.stop: jump.resume for jump in jumps}
    stops: list[TimedStop] = []
    for each in (*landmarks.of_kind(ToCoda), *landmarks.of_kind(Fine)):
        if not isinstance(each.sign, ToCoda | Fine) or not each.sign.time:
            continue
        if len(stops) == MAX_JUMPS:
            raise landmarks.roadmap.error(each.bar, f"more jumps than the limit of {MAX_JUMPS}")
        resume = resumes.get(each) or _own_resume(landmarks, each)
        if resume and resume.place > each.place:
            stops.append(TimedStop(each, each.sign.time, resume))
    return stops


def _own_resume(landmarks: Landmarks, stop: Mark) -> Mark | None:
    end = landmarks.movement_end(stop)
    if isinstance(stop.sign, Fine):
        return end
    return next(iter(labelled(landmarks.between(Coda, stop, end), label_of(stop))), None)


def fitted_to_loops(
    stops: Sequence[TimedStop], loops: list[Loop], jumps: Sequence[LinkedJump], counted: Container[int]
) -> list[TimedStop]:
    """The stops whose bar is heard more than once.

    Where one repeat alone brings those hearings, it gains the passes that the stop asks for. If it is among those
    `counted` by the options, their count holds, and the stop waits for the last pass.
    """
    fitted = []
    for stop in stops:
        around = [number for number, loop in enumerate(loops) if loop.start.at <= stop.mark.bar < loop.extent]
        if any(jump.leads_through(stop.mark) for jump in jumps) or len(around) > 1:
            fitted.append(stop)
        elif around and around[0] in counted:
            fitted.append(stop._replace(time="last"))
        elif around:
            loops[around[0]] = _long_enough(loops[around[0]], stop)
            fitted.append(stop)
    return fitted


def _long_enough(loop: Loop, stop: TimedStop) -> Loop:
    has_count = any(isinstance(end.sign, RepeatEnd) and end.sign.times not in (None, 2) for end in loop.ends)
    if has_count or loop.bracket_over(stop.mark.bar) or not isinstance(stop.time, int):
        return loop
    return loop.played(stop.time) if len(loop.numbers) < stop.time <= MAX_REPEAT_COUNT else loop
