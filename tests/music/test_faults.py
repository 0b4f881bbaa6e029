"""One tiny score for each kind of fault that real editions have shown."""

from pathlib import Path

import pytest

from tests.music.manifests import assert_case, parameters

FAULTS = Path(__file__).parent / "data" / "faults"
NOT_YET = [
    "a-list-for-each-section.krn",
    "abc-accidental-rule-changes.abc",
    "abc-part-order-continued.abc",
    "abc-program-in-i-field.abc",
    "apostrophe-in-the-container.mxl",
    "as-at-the-start-is-no-jump.musicxml",
    "bare-field.abc",
    "bass-run-is-no-jump.abc",
    "bridge-in-a-short-second-ending.musicxml",
    "capo-undone.musicxml",
    "da-capo-of-another-dance.mscx",
    "ds-then-ds-al-coda.musicxml",
    "ending-1-2-holds-ds.musicxml",
    "ending-numbers-across-dc.musicxml",
    "fermata-on-the-repeat-is-the-end.abc",
    "fine-with-duration.musicxml",
    "fine-written-a-bar-early.krn",
    "font-tags-in-the-words.musicxml",
    "for-part-restated.musicxml",
    "hammer-on-into-first-ending.musicxml",
    "joined-bom.abc",
    "kern-glissando-into-first-ending.krn",
    "latin2.abc",
    "mei-ending-label-range.mei",
    "mei-repeat-mark-glyph-uri.mei",
    "mei-segno-on-right-barline.mei",
    "metronome-tied-unit.musicxml",
    "midi-program-name.musicxml",
    "minuet-da-capo-after-variations.mscx",
    "movement-begins-after-a-double-bar.musicxml",
    "musescore-crescendo-before-repeat.mscx",
    "musescore-fp-leaves-p.mscx",
    "musescore4-a-tempo.mscx",
    "musescore4-half-slurs-over-repeat.mscx",
    "mxl-linked-part.mxl",
    "mxl-rootfile-without-suffix.mxl",
    "only-the-last-ending-is-bracketed.mscx",
    "part-field-holds-a-word.abc",
    "pizzicato-playback-undone.musicxml",
    "plain-dc-with-a-fine.mscx",
    "repeat-an-octave-higher.musicxml",
    "repeat-inside-a-bar.mscx",
    "root-is-music.mei",
    "second-ending-starts-the-next-repeat.mscx",
    "swing-restated.musicxml",
    "tempo-per-pass.musicxml",
    "third-time-to-coda-no-jump.musicxml",
    "times-on-last-ending.musicxml",
    "times-plus-three.musicxml",
    "trio-after-a-section-break.mscx",
    "verses-under-their-own-brackets.mscx",
    "volta-in-mid-repeat.mscx",
    "volta-text-says-more-than-its-list.mscx",
    "waltz-song.musicxml",
]


@pytest.mark.parametrize("row", parameters(FAULTS, NOT_YET))
def test_fault(row, run, tmp_path):
    assert_case(row, FAULTS, run, tmp_path)
