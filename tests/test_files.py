import pytest

from playthrough import PlaythroughError
from playthrough.files import decode, write_atomically
from playthrough.settings import read_settings


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_text_is_read_however_it_was_saved_and_can_be_saved_the_same_way(codec, newline):
    data = f"Bourrée{newline}€{newline}".encode(codec)
    text, encoding = decode(data)
    assert (text, encoding.encode(text)) == ("Bourrée\n€\n", data)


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
