from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def data():
    """The project's own scores, each beside its source: MuseScore 3 (MuseJazz), LilyPond 2.24 and abcm2ps 8.14.

    Ghostscript made reel-outlined.pdf from reel.pdf, with -dNoOutputFonts.
    """
    return lambda name: (Path(__file__).with_name("data") / f"{name}.pdf").read_bytes()
