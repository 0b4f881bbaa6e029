"""Words that head a section of a song or dance."""

import re

# Compiled on first use: that takes a millisecond, and many scores have no words.
_SECTION = (
    r"(?i)[\[(]?((?:intro(?:duction|duzione)?|verse|(?:pre[- ]?|post[- ]?)?chorus|refrain|bridge|interlude|solos?|outro"
    r"|tag|coda|trio|head|minuet(?:to)?|menuet(?:to?)?|var(?:iation|\.)?|thema?e?|strophe|couplet|strofa|ritornello"
    r"|vorspiel|zwischenspiel|nachspiel|estrofa|estribillo|coro|puente|pont)(?: ?(?:\d{1,2}|[ivx]{1,4}))?)[\]).:]?"
)


def section_name(text: str) -> str | None:
    """The name, if these words are one alone, such as `Verse 2` or `[Chorus]`."""
    found = re.fullmatch(_SECTION, text.strip())
    return found[1] if found else None
