import shutil

import pytest

from playthrough import PlaythroughError
from playthrough.music.formats.musescore.program import SETTING, convert

FORCED_ONLY = """#!/bin/sh
if [ "$1" = --force ]; then echo converted > "$3"; else echo "saved using a newer version"; fi
"""


@pytest.mark.skipif(not shutil.which("sh"), reason="needs a shell")
def test_an_older_musescore_is_forced_to_read_a_file_but_never_to_print_it(tmp_path, monkeypatch):
    program = tmp_path / "mscore"
    program.write_text(FORCED_ONLY)
    program.chmod(0o755)
    monkeypatch.setenv(SETTING, str(program))
    assert convert(b'<museScore version="3.02"/>', ".musicxml") == b"converted\n"
    with pytest.raises(PlaythroughError, match="saved by a newer MuseScore"):
        convert(b'<museScore version="3.02"/>', ".pdf")
