"""The rehearsal page: one file that holds the route, the engraved score, its sound and the player."""

import gzip
import json
import re
from base64 import b64encode
from collections.abc import Mapping, Sequence
from importlib.resources import files

from playthrough.errors import PlaythroughError
from playthrough.music.maps.engraving import Engraving
from playthrough.music.routed import RoutedPiece
from playthrough.music.sound.performing import make_sound
from playthrough.pages import render

WIDTHS = (220, 110)  # millimetres: for a desk or a tablet, and for a phone
_PLAYER = files("playthrough.music") / "templates" / "player"


def page(routed: RoutedPiece, route: Mapping[str, object], picture: str, engravings: Sequence[Engraving]) -> str:
    """`picture` is what a printer gets, and a reader whose browser runs no script."""
    content = {"route": route, "engravings": [each.as_json() for each in engravings], **_sound(routed)}
    packed = gzip.compress(json.dumps(content, separators=(",", ":")).encode(), compresslevel=6, mtime=0)
    return render(
        "playthrough.music",
        "map.html",
        title=route["title"],
        picture=picture,
        remark=engravings[0].remark,
        content=b64encode(packed).decode(),
        modules={"imports": _modules()},
    )


def _sound(routed: RoutedPiece) -> dict[str, object]:
    try:
        return {"sound": make_sound(routed.require_route(), None).as_json(), "silence": ""}
    except PlaythroughError as error:
        return {"sound": None, "silence": error.cause}


def _modules() -> dict[str, str]:
    """The player's modules as an import map. One that is given as data has no folder, so it names the others."""
    modules = {}
    for file in sorted(_PLAYER.iterdir(), key=lambda each: each.name):
        if file.name.endswith(".js"):
            source = re.sub(r'(?<=from ")\./', "player/", file.read_text("utf-8"))
            modules[f"player/{file.name}"] = f"data:text/javascript;base64,{b64encode(source.encode()).decode()}"
    return modules
