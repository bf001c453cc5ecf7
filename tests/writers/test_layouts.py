"""Conversions to MusicXML of orders that need some of the music written a second time."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import symseg
from symseg.formats.layouts import layout_for
from symseg.formats.signs import Passage, Sign
from symseg.prepare.music import from_document, only_document
from symseg.segmentation import Segmentation

HEAD = "X:1\nM:4/4\nL:1/4\nP:{}\nK:C\n"
REPEATED = "P:A\n|:C4|D4:|\nP:B\nE4|F4|]"
PARTS = (
    "G|C4|D3",
    "|:C2E2-|E4:|",
    "G|:c4|1d4-:|2d3",
    "|::A4::|B4||",
    "[M:3/4]|:e3|1f3:|2g3||a3|[M:4/4]",
    "z4|(3CDE F2|",
)


def music_in(path):
    return from_document(only_document(path, ""))


def played(path):
    piece = music_in(path).unfolded().piece
    return [own.round(4).tolist() for own in (piece.onset, piece.duration, piece.pitch)]


def written(folder, order, music):
    (path := folder / "tune.abc").write_text(HEAD.format(order) + music + "\n")
    return path


def saved(result, folder):
    result.save(copy := folder / "copy.musicxml", overwrite=True)
    return copy


def every_bar(piece):
    return piece.bar_starts[1:]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.text("ABC", min_size=1, max_size=9),
    st.lists(st.sampled_from(PARTS), min_size=3, max_size=3),
    st.sampled_from([symseg.find_phrases, symseg.find_sections]),
)
def test_musicxml_plays_any_order_of_parts(tmp_path_factory, order, parts, find):
    folder = tmp_path_factory.getbasetemp()
    music = "\n".join(f"P:{name}\n{part}" for name, part in zip("ABC", parts, strict=True))
    path = written(folder, order, music)
    assert played(saved(find(path, method=every_bar), folder)) == played(path)


def test_musicxml_plays_kerns_expansion_list(tmp_path):
    lines = "**kern *>[B,A,B] *M4/4 *>A =1 1c *>B =2 1d == *-"
    (path := tmp_path / "tune.krn").write_text("\n".join(lines.split()))
    assert played(saved(symseg.find_sections(path), tmp_path))[2] == [62, 60, 62]


def test_a_part_that_returns_with_its_repeat_is_written_and_marked_again(tmp_path):
    def strains(_):
        return Segmentation(np.arange(8.0, 56, 8), labels=tuple("AAAABAA"))

    copy = saved(
        symseg.find_sections(written(tmp_path, "AABA", REPEATED), method=strains), tmp_path
    )
    reading = music_in(copy).reading
    assert reading.piece.pitch.tolist() == [60, 62, 64, 65, 60, 62]
    assert reading.piece.bar_numbers.tolist() == [1, 2, 3, 4, 1, 2]
    assert reading.section_marks == {0: "Section 1 (A)", 8: "Section 2 (B)", 16: "Section 1 (A)"}
    assert re.findall(r"Play \d+ times", copy.read_text()) == ["Play 4 times"]


@pytest.mark.parametrize("style", ["line", "texture"])
def test_each_copy_of_a_phrase_has_its_slur(tmp_path, style):
    path = written(tmp_path, "ABA", "P:A\nG|:[Cc]4|D3G:|\nP:B\nE4|F3")
    (labels := tmp_path / "labels.csv").write_text("source,quarter\ntune,5\ntune,9")
    result = symseg.find_phrases(path, labels=labels, style=style)
    assert result.style == style
    assert music_in(saved(result, tmp_path)).reading.phrase_marks == {0: [0, 5, 9, 16, 21]}


def test_a_part_that_is_written_again_keeps_its_endings():
    with_endings = [Passage(0, 8), Passage(0, 4)]
    order = [*with_endings, Passage(8, 20), *with_endings, Passage(8, 12)]
    passages, signs = layout_for(order, [Sign(4, "ending", (1,)), Sign(8, "ending", (2,))])
    assert passages == [(0, 20), (0, 12)]
    endings = [(sign.quarter, *sign.numbers) for sign in signs if sign.kind == "ending"]
    assert endings == [(4, 1), (8, 2), (24, 1), (28, 2)]


def test_more_passes_than_a_sign_can_have_take_two_repeats(tmp_path):
    path = written(tmp_path, "A20B", REPEATED)
    copy = saved(symseg.find_sections(path, method=every_bar), tmp_path)
    assert played(copy) == played(path)
    assert len(music_in(copy).piece) == 6
