"""The written bars as a MeasureMap, version 1.0.0: https://github.com/measure-map/specification"""

import json
import re
from itertools import pairwise

from playthrough.errors import PlaythroughError
from playthrough.music.routed import RoutedPiece
from playthrough.music.signs import RepeatEnd, RepeatStart


def make_measure_map(routed: RoutedPiece) -> list[dict[str, object]]:
    """One entry a bar, or a stretch where a sign splits one. `next` lists what follows it on the route."""
    roadmap = routed.roadmap
    if len(roadmap) < 2:
        cause = f"a MeasureMap needs two bars at least, and this piece has {len(roadmap)}"
        raise PlaythroughError(cause, place=roadmap.place)
    following: list[list[int]] = [[] for _ in range(len(roadmap))]
    for bar, after in dict.fromkeys(pairwise(routed.order.bars)):
        following[bar].append(after + 1)
    signs = {(each.bar, type(each.sign)) for each in roadmap.marks}
    entries: list[dict[str, object]] = []
    elapsed, number = 0.0, 0
    for bar, time in enumerate(routed.document.timing(routed.piece)):
        length, metre = float(time.length), time.metre
        position, label = roadmap.positions[bar], roadmap.labels[bar]
        stretches = roadmap.bars_at(position)
        if digits := re.match(r"[0-9]{1,9}", label):  # a bar such as X1 shares the number of the one before
            number = int(digits[0])
        entry = {
            "ID": f"{position}.{stretches.index(bar) + 1}" if len(stretches) > 1 else str(position),
            "count": bar + 1,
            "qstamp": round(elapsed, 6),
            "number": number,
            "name": label,
            "time_signature": f"{metre[0]}/{metre[1]}" if metre else "unmeasured",
            "nominal_length": round(4 * metre[0] / metre[1], 6) if metre else None,
            "actual_length": round(length, 6),
            "start_repeat": (bar, RepeatStart) in signs,
            "end_repeat": (bar, RepeatEnd) in signs,
            "next": following[bar],
        }
        if not entry["actual_length"]:  # the schema allows no length of 0
            del entry["actual_length"]
        entries.append(entry)
        elapsed += length
    return entries


def as_json(entries: list[dict[str, object]]) -> bytes:
    """One array, with a line for each bar."""
    return ("[\n" + ",\n".join(f"  {json.dumps(entry)}" for entry in entries) + "\n]\n").encode()
