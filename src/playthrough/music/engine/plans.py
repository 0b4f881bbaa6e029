"""Choose among the orders that a file states outright, and lay one out as a roadmap."""

import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import replace

from playthrough.errors import PlaythroughError, suggestion
from playthrough.music.limits import refuse_long_route
from playthrough.music.options import RouteOptions, repeat_counts
from playthrough.music.problems import Finding
from playthrough.music.roadmap import Passage, Plan, Roadmap
from playthrough.music.signs import Ending, Heading, Mark, MovementEnd, RepeatEnd, RepeatStart, mark


def choose_plan(roadmap: Roadmap, options: RouteOptions, findings: list[Finding]) -> Plan | None:
    """The plan to follow, or None to go by the signs."""
    if (name := options.get("expansion")) is not None:
        return _expansion(roadmap, name, options)
    default = next((plan for plan in roadmap.plans if plan.default), None)
    plan = _under_options(roadmap, default, options)
    if default and not plan:
        message = "the options ask for another order than the one that the file states, so the signs are followed"
        advice = "use the `order` option if they do not tell the whole route"
        findings.append(Finding("plan-ignored", 0, f"{message}; {advice}"))
    return plan


def _expansion(roadmap: Roadmap, name: str, options: RouteOptions) -> Plan:
    plan = _named_plan(roadmap, name)
    if plan.takes_repeats or not _has_counts(options):
        return plan
    if recounted := _recounted(roadmap, plan, options):
        return recounted
    raise PlaythroughError(f"the expansion '{name}' takes no repeat that closes in the bar named")


def _under_options(roadmap: Roadmap, default: Plan | None, options: RouteOptions) -> Plan | None:
    """The plan that does what the options ask, if there is one."""
    if options.get("repeats") == "none":
        return None if _has_counts(options) else _plan_without_repeats(roadmap)
    if default is None or default.takes_repeats:
        return default
    if _needs_the_signs(options):
        return None
    return _recounted(roadmap, default, options) if _has_counts(options) else default


def _has_counts(options: RouteOptions) -> bool:
    return bool(options.get("times") or options.get("skip_repeat"))


def _needs_the_signs(options: RouteOptions) -> bool:
    """Whether the options change what a plan cannot show: a jump, or the signs themselves."""
    return options.get("after_jump", "written") != "written" or any(map(options.get, ("skip_jump", "sign", "no_sign")))


def _named_plan(roadmap: Roadmap, name: str) -> Plan:
    named = {plan.name: plan for plan in roadmap.plans if plan.name}
    if name not in named:
        raise PlaythroughError(f"there is no expansion '{name}'{suggestion(name, named) or '; the file names none'}")
    return named[name]


def _recounted(roadmap: Roadmap, plan: Plan, options: RouteOptions) -> Plan | None:
    """The plan with some of its repeats left out or played more often, and all else as it is.

    None if the options ask for a repeat that the plan does not take.
    """
    from playthrough.music.engine.repeats import stated_returns, taken_repeats

    _refuse_long_plan(plan)
    bars = [bar for passage in plan.passages for bar in passage.bars]
    repeats = taken_repeats(bars, stated_returns(roadmap, bars))
    signed = roadmap.bars_with(RepeatEnd)
    if any(passage.by_signs and not signed.isdisjoint(passage.bars) for passage in plan.passages):
        return None
    gone: set[int] = set()
    added: dict[range, int] = {}
    for named, times in repeat_counts(roadmap, options, signed.union(*(each.closings for each in repeats))).items():
        own = [each for each in repeats if not set(each.closings).isdisjoint(named)]
        if not own and (times > 1 or signed.isdisjoint(named)):
            return None
        for repeat in own:
            gone.update(*repeat.spare[: max(repeat.times - times, 0)])
            added[repeat.spare[-1]] = max(times - repeat.times, 0)
    return plan._replace(passages=_rebuilt(plan.passages, gone, added))


def _rebuilt(passages: Sequence[Passage], gone: set[int], added: Mapping[range, int]) -> list[Passage]:
    """The passages less those whose visits are gone, and with each pass in `added` so many times more."""
    stops = {visits.stop: visits for visits in added}
    rebuilt: list[Passage] = []
    index_at: dict[int, int] = {}
    visit = 0
    for passage in passages:
        index_at[visit] = len(rebuilt)
        if visit not in gone:
            rebuilt.append(passage)
        visit += len(passage.bars)
        if (visits := stops.pop(visit, None)) and visits.start in index_at:
            played = rebuilt[index_at[visits.start] :]
            refuse_long_route(len(played) * added[visits])
            rebuilt += played * added[visits]
    return rebuilt


def _plan_without_repeats(roadmap: Roadmap) -> Plan | None:
    named = [plan for plan in roadmap.plans if re.search(r"(?i)no.?rep|minimal", plan.name)]
    once = [plan for plan in roadmap.plans if len(set(plan.passages)) == len(plan.passages)]
    return next(iter(named + once), None)


def _refuse_long_plan(plan: Plan) -> None:
    refuse_long_route(sum(len(passage.bars) for passage in plan.passages))


def laid_out(roadmap: Roadmap, plan: Plan) -> tuple[Roadmap, list[int]]:
    """The plan's passages end to end, each closed off like a movement, and the written bar for each of its bars."""
    _refuse_long_plan(plan)
    written = sorted(roadmap.marks, key=lambda each: each.bar)
    origins: list[int] = []
    marks: list[Mark] = []
    for name, bars, by_signs in filter(lambda passage: passage.bars, plan.passages):
        shift = len(origins) - bars.start
        origins += bars
        marks.append(mark(Heading(name), bars.start + shift, "implied"))
        low, high = (bisect_left(written, edge, key=lambda each: each.bar) for edge in (bars.start, bars.stop))
        for each in written[low:high]:
            sign = each.sign
            is_of_repeat = isinstance(sign, RepeatStart | RepeatEnd | Ending)
            if not (by_signs or (plan.takes_repeats and is_of_repeat)):
                continue
            if isinstance(sign, Ending) and sign.length:
                sign = replace(sign, length=min(sign.length, bars.stop - each.bar))
            marks.append(mark(sign, each.bar + shift, each.source))
        marks.append(mark(MovementEnd(), len(origins) - 1))
    marks.sort(key=lambda each: each.place)
    return _LaidOut(roadmap, origins, marks), origins


class _LaidOut(Roadmap):
    """Its bars keep the names that they have in the written piece."""

    def __init__(self, written: Roadmap, origins: list[int], marks: list[Mark]) -> None:
        labels, positions = [written.labels[bar] for bar in origins], [written.positions[bar] for bar in origins]
        super().__init__(labels, positions, marks, place=written.place, starts_optional=written.starts_optional)
        self._written, self._origins = written, origins

    def name(self, bar: int) -> str:
        return self._written.name(self._origins[bar])
