"""The MuseScore program, which alone can draw its own files."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playthrough.errors import PlaythroughError
from playthrough.music.formats.archive import Archive
from playthrough.music.formats.registry import MUSESCORE, head_of, is_zip

SETTING = "PLAYTHROUGH_MUSESCORE"
# The newest first, since it reads the files of the older.
_NAMES = ("mscore4portable", "musescore4", "MuseScore4", "mscore4", "mscore", "musescore")
_NAMES_OF_VERSION_3 = ("mscore3", "musescore3", "MuseScore3")
# Installers for macOS and Windows put nothing on the PATH.
_INSTALLED = (
    "/Applications/MuseScore 4.app/Contents/MacOS/mscore",
    "/Applications/MuseScore 3.app/Contents/MacOS/mscore",
    r"C:\Program Files\MuseScore 4\bin\MuseScore4.exe",
    r"C:\Program Files\MuseScore 3\bin\MuseScore3.exe",
)
_TOO_NEW = re.compile("newer version|too new")
_TIME_LIMIT = 300  # seconds


class MuseScoreMissingError(PlaythroughError):
    """MuseScore is not on the PATH, and no setting names it."""


def find_musescore() -> str:
    """The program that the setting names, or else the one on the PATH or where it is installed."""
    if named := os.environ.get(SETTING):
        if found := shutil.which(os.path.expanduser(named)):
            return found
        raise PlaythroughError(f"{SETTING} names '{named}', which is no program; set it to MuseScore's own file")
    for name in (*_NAMES, *_NAMES_OF_VERSION_3, *_INSTALLED):
        if found := shutil.which(name):
            return found
    raise MuseScoreMissingError(f"only MuseScore can engrave its files; put it on the PATH, or name it in {SETTING}")


def convert(data: bytes, suffix: str) -> bytes:
    """A MuseScore file, plain or zipped, as MuseScore exports it to a name that ends in `suffix`."""
    program = find_musescore()
    with TemporaryDirectory(prefix="playthrough-") as folder:
        source = Path(folder, "score.mscz" if is_zip(data) else "score.mscx")
        result = Path(folder, f"result{suffix}")
        source.write_bytes(data)
        said = _run([program, "-o", str(result), str(source)], folder)
        # If it is forced to, 3.2 reads the notes of a file from 3.6, but draws its dynamics as the wrong letters.
        if _TOO_NEW.search(said) and suffix != ".pdf" and _is_of_version_3(data):
            said = _run([program, "--force", "-o", str(result), str(source)], folder)
        if not result.is_file() or not result.stat().st_size:
            raise PlaythroughError(_why_not(program, said))
        return result.read_bytes()


def _is_of_version_3(data: bytes) -> bool:
    if is_zip(data):
        archive = Archive(data)
        data = archive.read(archive.score_name(MUSESCORE))
    return '<museScore version="3.' in head_of(data)


def _run(command: list[str], folder: str) -> str:
    """What the program printed. Its exit status says little: some versions crash once their work is done."""
    without_screen = {"QT_QPA_PLATFORM": "offscreen"} if sys.platform == "linux" else {}
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            env=without_screen | dict(os.environ),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_TIME_LIMIT,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise PlaythroughError(f"MuseScore did not finish in {_TIME_LIMIT} seconds") from None
    except OSError as error:
        raise PlaythroughError(f"MuseScore ({command[0]}) could not be started: {error.strerror}") from None
    return (done.stdout + done.stderr).decode(errors="replace")


def _why_not(program: str, said: str) -> str:
    if _TOO_NEW.search(said):
        return f"this score was saved by a newer MuseScore than {program}; name a newer one in {SETTING}"
    return f"MuseScore ({program}) could not convert this score; open it there to see why"
