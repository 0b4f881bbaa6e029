"""Run the cases of a `manifest.jsonl` through the command, in this process.

A row names its `file`, and says in `about` or `expect` why the answer is right. Its other fields:

    order                the playing order; the unfolded file must play as many bars, straight through
    options, style       flags for every command; flags for `unfold` alone
    played               the order of the unfolded file, where that keeps a repeat
    has, lacks           patterns in the unfolded file, or in the `member` of its archive
    sung                 MusicXML: the lyrics of each played bar, with "/" between lines
    marks                MusicXML: for a pattern, the played bars whose markings hold it
    seconds              the length of the timeline
    performance, starts  a performance, and when each of its bars starts
    problems             [] if `check` must be silent
    warns                true if `unfold` must warn

A row with `args` runs that command instead. There "{}" is the file and "{out}" a scratch folder:

    status               the exit status
    lines                the fields that each printed line of JSON must have
    says                 a pattern in what is printed
    output, has, lacks   a file in the scratch folder, and patterns in it
"""

import json
import re
import zipfile
from contextlib import chdir

import pytest
from lxml import etree

_WORDED = ("words", "rehearsal", "other-dynamics", "root-step", "per-minute")


def rows(folder):
    return [json.loads(line) for line in (folder / "manifest.jsonl").read_text("utf-8").splitlines()]


def parameters(folder, not_yet=()):
    """The rows, for `parametrize`. Those whose file is in `not_yet` must fail."""
    fails = pytest.mark.xfail(strict=True, reason="not mended yet")
    return [pytest.param(row, id=row["file"], marks=[fails] if row["file"] in not_yet else []) for row in rows(folder)]


def assert_case(row, folder, run, scratch):
    """`run` is the fixture of that name, and `scratch` an empty folder."""
    with chdir(folder):
        if "args" in row:
            _assert_command(row, run, scratch)
        else:
            _assert_answers(row, run)
            _assert_unfolded(row, run, scratch / row["file"].rpartition("/")[2])


def _ask(run, *arguments):
    return json.loads(run("music", *arguments, "--json").stdout.splitlines()[0])


def _assert_answers(row, run):
    file, options = row["file"], row.get("options", [])
    assert _ask(run, "order", file, *options).get("order") == row["order"]
    if "problems" in row:
        assert _ask(run, "check", file)["problems"] == row["problems"]
    if "seconds" in row:
        assert _ask(run, "timeline", file, *options)["seconds"] == pytest.approx(row["seconds"], abs=0.001)
    if "starts" in row:
        assert _ask(run, "match", file, row["performance"])["seconds"] == pytest.approx(row["starts"], abs=0.01)


def _assert_unfolded(row, run, result):
    done = run("music", "unfold", row["file"], *row.get("options", []), *row.get("style", []), "-o", result)
    assert result.exists(), done.stderr
    straight = list(range(1, len(row["order"]) + 1))
    assert _ask(run, "order", result).get("order") == row.get("played", straight)
    if row.get("warns"):
        assert "warning" in done.stderr
    _assert_patterns(row, result)
    if "sung" in row:
        assert [_lyrics(bar) for bar in _top_part(result)] == row["sung"]
    for pattern, wanted in row.get("marks", {}).items():
        marked = [number for number, bar in enumerate(_top_part(result), 1) if re.search(pattern, _markings(bar))]
        assert marked == wanted, pattern


def _assert_command(row, run, scratch):
    arguments = [row["file"] if word == "{}" else word.replace("{out}", str(scratch)) for word in row["args"]]
    done = run(*arguments)
    if "status" in row:
        assert done.exit_code == row["status"], done.stderr
    if "lines" in row:
        _assert_holds([json.loads(line) for line in done.stdout.splitlines()], row["lines"])
    if "says" in row:
        assert re.search(row["says"], done.stdout + done.stderr)
    if "output" in row:
        _assert_patterns(row, scratch / row["output"])


def _assert_holds(found, wanted):
    """Objects may have more fields than are wanted."""
    if isinstance(wanted, dict):
        for name, value in wanted.items():
            _assert_holds(found[name], value)
    elif isinstance(wanted, list):
        for each, value in zip(found, wanted, strict=True):
            _assert_holds(each, value)
    else:
        assert found == (pytest.approx(wanted, abs=1e-6) if isinstance(wanted, float) else wanted)


def _assert_patterns(row, path):
    if "member" in row:
        with zipfile.ZipFile(path) as archive:
            data = archive.read(row["member"])
    else:
        data = path.read_bytes()
    text = data.decode(errors="replace")
    for pattern in row.get("has", []):
        assert re.search(pattern, text), f"the result lacks {pattern}"
    for pattern in row.get("lacks", []):
        assert not re.search(pattern, text), f"the result holds {pattern}"


def _top_part(path):
    return etree.parse(str(path)).xpath("part[1]/measure")


def _lyrics(bar):
    syllables = [(text.getparent().get("number", "1"), text.text) for text in bar.xpath("note/lyric/text[1]")]
    lines = sorted({line for line, _ in syllables})
    return "/".join(" ".join(text for own, text in syllables if own == line) for line in lines)


def _markings(bar):
    words = [each.text or "" for each in bar.iter(*_WORDED)]
    levels = [each.tag for each in bar.xpath(".//dynamics/*[not(self::other-dynamics)]")]
    return " ".join(words + levels)
