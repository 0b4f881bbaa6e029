import errno
import io
import os
from contextlib import chdir

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from playthrough import PlaythroughError, music
from playthrough.files import decode, write_atomically
from playthrough.settings import read_settings


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_text_is_read_however_it_was_saved_and_can_be_saved_the_same_way(codec, newline):
    data = f"Bourrée{newline}€{newline}".encode(codec)
    text, encoding = decode(data)
    assert (text, encoding.encode(text)) == ("Bourrée\n€\n", data)


@pytest.mark.parametrize("codec", ["utf-8", "cp1252", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("word", ["Søren", "O’Neill", "½", "\u00a0", "ÉMILE", "– “x”", "Zoë", ""])
@pytest.mark.parametrize("around", ["ab {}\n", "X:1\nT:{}\nK:C\n|:C2^d'/>[ce]:|\n", "Bowler,Game\n{},X 7/ 9-\n"])
def test_short_notation_is_not_taken_for_another_encoding(codec, word, around):
    assert decode(around.format(word).encode(codec))[0] == around.format(word)


def test_latin_1_with_a_byte_that_windows_lacks():
    assert decode(b"caf\xe9 \x81\n")[0] == "café \x81\n"


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"\xef\xbb\xbfcaf\xe9 ", "not valid UTF-8"), (b"a\0\0\0b", "not a text"), (b"X:1\nK:C\0\nC|\n", "not a text")],
)
def test_what_is_no_text_is_refused(data, cause):
    with pytest.raises(PlaythroughError, match=cause):
        decode(data)


@pytest.mark.parametrize("codec", ["iso-8859-2", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("declaration", ["%%abc-charset iso-8859-2", "I:abc-charset ISO-8859-2"])
def test_a_declared_encoding_is_obeyed_unless_a_mark_says_otherwise(declaration, codec):
    score = music.load(f"{declaration}\nX:1\nT:PĚŠKY\nK:C\nC|D:|\n".encode(codec))  # also valid as UTF-8
    assert score.pieces[0].title == "PĚŠKY"
    assert "T:PĚŠKY\n" in bytes(score.unfold()).decode(codec)


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("piece", ["X:1\nK:C\nC|D:|\n\n", "**kern\n=1\n1c\n=2\n1d\n=:|!\n*-\n"])
def test_two_joined_files_each_bring_their_mark(piece, codec):
    assert music.load(piece.encode(codec) * 2).route(piece=2).order == (1, 2, 1, 2)


def test_a_score_loads_from_bytes_or_a_stream(examples):
    path = examples / "music" / "song.musicxml"
    with path.open("rb") as stream:
        orders = {music.load(each).route().order for each in (path, path.read_bytes(), stream)}
    assert len(orders) == 1
    with pytest.raises(PlaythroughError, match=r"^upload\.abc: the file is empty"):
        music.load(io.BytesIO(), name="upload.abc")


DETOURS = st.lists(st.sampled_from(["./", "no/../", "sub/../", "here/", "sub/.././/", "a.abc/../"]), max_size=3)


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    absolute=st.booleans(),
    detours=DETOURS,
    name=st.sampled_from(["a.abc", "soft.abc", "hard.abc", "other.abc"]),
    tail=st.sampled_from(["", "", "/", "/.", "//", "/x/.."]),
    force=st.booleans(),
)
def test_however_a_path_is_spelled_nothing_is_lost(run, tmp_path_factory, absolute, detours, name, tail, force):
    folder, tune = tmp_path_factory.mktemp("spelled"), "X:1\nK:C\nC|D:|\n"
    (folder / "sub").mkdir()
    (folder / "here").symlink_to(".")
    (folder / "a.abc").write_text(tune)
    (folder / "other.abc").write_text("other")
    (folder / "soft.abc").symlink_to("a.abc")
    (folder / "hard.abc").hardlink_to(folder / "a.abc")
    before = sorted(os.listdir(folder))
    output = f"{folder}/" * absolute + "".join(detours) + name + tail
    with chdir(folder):
        result = run("music", "unfold", "a.abc", "-o", output, *["--force"] * force)
    asked = force and name == "other.abc" and not tail
    assert result.exit_code == (0 if asked else 1)
    assert (folder / "a.abc").read_text() == (folder / "hard.abc").read_text() == tune
    assert ((folder / "other.abc").read_text() != "other") == asked
    assert sorted(os.listdir(folder)) == before


def test_the_name_of_a_folder_makes_no_plain_file(tmp_path):
    with pytest.raises(IsADirectoryError):
        write_atomically(f"{tmp_path}/played/", b"new")
    assert os.listdir(tmp_path) == []


@pytest.mark.parametrize("has_links", [True, False])
def test_a_file_that_appears_during_the_write_survives(tmp_path, monkeypatch, has_links):
    def no_links(*_):
        raise OSError(errno.EPERM, "not on this kind of disk")

    def chunks():
        (tmp_path / "late").write_text("theirs")
        yield b"ours"

    if not has_links:
        monkeypatch.setattr(os, "link", no_links)
    with pytest.raises(FileExistsError):
        write_atomically(tmp_path / "late", chunks())
    write_atomically(tmp_path / "free", b"ours")
    assert {each.name: each.read_text() for each in tmp_path.iterdir()} == {"late": "theirs", "free": "ours"}


def test_a_live_sheet_is_flushed_to_disk_with_its_folder(run, tmp_path, monkeypatch):
    flushed = []
    monkeypatch.setattr(os, "fsync", lambda descriptor: flushed.append(os.fstat(descriptor).st_ino))
    run("bowling", "play", "Ana", "--file", tmp_path / "sheet.txt", input="X\n")
    assert flushed == [(tmp_path / "sheet.txt").stat().st_ino, tmp_path.stat().st_ino]


def test_a_file_is_replaced_only_on_request_and_keeps_its_link_and_mode(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.write_text("old")
    real.chmod(0o600)
    link.symlink_to(real)
    with pytest.raises(FileExistsError):
        write_atomically(link, b"new")
    write_atomically(link, b"new", overwrite=True)
    assert (real.read_text(), real.stat().st_mode & 0o777, link.is_symlink()) == ("new", 0o600, True)


def test_settings_pasted_from_a_page_are_read(tmp_path):
    (tmp_path / "a.toml").write_text('```toml\nbase\u00a0=\u00a0220\nname = "A\u00a0B"\n```\n', "utf-8")
    assert read_settings(tmp_path / "a.toml").values["base"] == 220


def test_a_mistake_in_settings_names_its_key(tmp_path):
    (tmp_path / "a.toml").write_text("[rules]\nlifes = 2")
    with pytest.raises(PlaythroughError, match=r"a\.toml: rules\.lifes: unknown key; did you mean 'lives'"):
        read_settings(tmp_path / "a.toml").table("rules").allow(["lives"])


def test_words_about_an_encoding_do_not_choose_one():
    text = "% coding: latin-1\nT:Café\n"
    assert decode(text.encode())[0] == text
