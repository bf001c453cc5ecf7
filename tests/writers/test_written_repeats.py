"""Repeats, endings and jumps in conversions, cuts and pictures."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symseg.formats.abc.reader import read_abc
from symseg.formats.table import load_format

NOTATIONS = ("kern", "musicxml")
BARS = ("|", "|", "||", "|]", "|:", ":|", "::", "::|", "|1", ":|2", "|1,3", ":|4")
WORDS = ("", "", "", "", "", "", "!segno!", "!fine!", "!D.C.!", "!D.S.!", "!coda!", "!dacoda!")
TWO_STRAINS = "G|:C4|1D3G:|2E3||A|:c4|d3::B|e4|f3:|"


def tune(music):
    return read_abc(f"X:1\nM:4/4\nL:1/4\nK:C\n{music}\n")


def converted(reading, notation):
    module = load_format(notation)
    data = module.write(reading.piece, reading.signs)
    return data, module.read(data)


def segments(music, notation, starts):
    module = load_format(notation)
    return module.cut(*converted(tune(music), notation), np.array(starts, float))


def kinds(data, notation):
    signs = load_format(notation).read(data).signs
    return [sign.kind for sign in signs if sign.kind != "double bar"]


@pytest.mark.parametrize("notation", NOTATIONS)
@pytest.mark.parametrize(
    "music",
    [
        TWO_STRAINS,
        "|:C4|1D4:|2E4!fine!||F4|G4!D.C.!|]",
        "C4|!segno!D4!dacoda!|E4!D.S.!||!coda!F4|]",
        "|::C4::|D4|1-3E4:|4F4|]",
        "C4|D4||E4|F4:|",
        "C4|D2[1E2:|2F2|G4|]",
    ],
)
def test_a_conversion_is_played_and_barred_like_its_original(music, notation):
    original = tune(music)
    _, copy = converted(original, notation)
    assert copy.playing_order == original.playing_order != ()
    assert copy.piece.bar_starts.tolist() == original.piece.bar_starts.tolist()


def in_parts(order, notation):
    """The order of playing of a tune in three parts, and that of its conversion."""
    music = "P:A\nG|C4|D3\nP:B\nA|c4|d3\nP:C\nB|:e4|1f4:|2g4|]"
    original, module = (
        read_abc(f"X:1\nM:4/4\nL:1/4\nP:{order}\nK:C\n{music}"),
        load_format(notation),
    )
    copy = module.read(module.write(original.piece, original.signs, original.playing_order))
    assert copy.piece.onset.tolist() == original.piece.onset.tolist()
    return original.playing_order, copy.playing_order


@pytest.mark.parametrize("order", ["AABBC", "A3BC", "ABAC", "ABCA", "AABBCB", "ABABC"])
def test_musicxml_says_an_order_of_parts_with_repeats_and_one_jump(order):
    original, copy = in_parts(order, "musicxml")
    assert copy == original


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.text("ABC", min_size=1, max_size=7))
def test_kern_says_any_order_of_parts(order):
    original, copy = in_parts(order, "kern")
    assert copy == original


@pytest.mark.parametrize("notation", NOTATIONS)
def test_a_conversion_numbers_a_split_bar_once(notation):
    _, copy = converted(tune("G|C4|D3:|A|c4|d3|]"), notation)
    assert copy.piece.bar_numbers.tolist() == [0, 1, 2, 3, 4]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from(BARS)), min_size=2, max_size=9),
    st.sampled_from(NOTATIONS),
    st.integers(1, 8),
)
def test_any_signs_can_be_converted_and_cut(bars, notation, cut):
    original = tune("".join(f"{words}C4{line} " for words, line in bars))
    data, copy = converted(original, notation)
    assert copy.piece.onset.tolist() == original.piece.onset.tolist()
    module = load_format(notation)
    parts = module.cut(data, copy, np.array([0, 4.0 * min(cut, len(bars) - 1)]))
    assert sum(len(module.read(part).piece) for part in parts) == len(bars)
    for part in map(module.read, parts):
        has_signs = any(sign.kind not in ("double bar", "coda") for sign in part.signs)
        assert has_signs == bool(part.playing_order)


@pytest.mark.parametrize("notation", NOTATIONS)
def test_a_segment_keeps_the_repeats_that_lie_wholly_in_it(notation):
    first, second = segments(TWO_STRAINS, notation, [0, 12])
    read = load_format(notation).read
    assert read(first).playing_order == ((0, 9), (1, 5), (9, 12))
    assert read(second).playing_order == ((0, 8), (1, 16), (8, 16))


@pytest.mark.parametrize("notation", NOTATIONS)
def test_a_segment_with_all_the_endings_repeats_from_its_own_start(notation):
    first, second = segments("|:C4|D4|1E4:|2F4|]", notation, [0, 4])
    assert kinds(first, notation) == []
    assert load_format(notation).read(second).playing_order == ((0, 8), (0, 4), (8, 12))


@pytest.mark.parametrize("notation", NOTATIONS)
def test_a_segment_has_no_dangling_sign(notation):
    music = "C4|:D4|1E4|F4:|2G4!fine!||A4|B4!D.C.!|]"
    for data in segments(music, notation, [0, 12, 16, 24]):
        assert kinds(data, notation) == []
        assert not re.search(rb"<ending|\*>A\d|Fine|D\.C\.", data)


@pytest.mark.parametrize(
    ("notation", "start"), [("kern", rb"(?<=:\|!)\|:"), ("musicxml", rb'<repeat direction="f.*?>')]
)
def test_a_repeat_gets_its_start_when_the_one_before_it_is_cut(notation, start):
    module = load_format(notation)
    data = re.sub(start, b"", converted(tune("C4|D4:|E4:|"), notation)[0])
    _, second = module.cut(data, module.read(data), np.array([0.0, 4.0]))
    assert module.read(second).playing_order == ((0, 8), (4, 8))
