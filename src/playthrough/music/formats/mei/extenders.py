"""Stop the extender lines of lyrics at cuts."""

from playthrough.music.formats.mei.edits import Edits, is_sounding


def close_extenders(edits: Edits) -> None:
    """A syllable on the last note before a cut is not held on, unless a note without words follows."""
    for visit, left, entered in edits.cuts:
        if left is None or ' con="u"' not in edits.texts[left]:
            continue
        for voice, events in edits.events(left).items():
            following = [] if entered is None else edits.events(entered).get(voice, [])
            if following and is_sounding(following[0]) and next(following[0].iter("{*}syl"), None) is None:
                continue
            for syllable in events[-1].iterfind(".//{*}syl[@con='u']") if events else ():
                edits.set(visit - 1, syllable, {"con": None})
