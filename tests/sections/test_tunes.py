"""Short tunes get their strains from exact repeats, with or without signs."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import symseg
from symseg.formats.abc.reader import read_abc
from symseg.formats.midi.writer import to_midi

HEAD = "X:1\nM:4/4\nL:1/8\nK:G\n"
A = "G2BG dGBG|c2ec gcec|G2BG dGBd|AGFG A2D2|G2BG dGBG|c2ec gcec|dBGB cAFA|"
B = "g2dg bgdg|a2fa d2fa|g2dg bgdg|fgaf d2ef|gfed edcB|cdef g2fe|dBGB cAFA|"
CLOSE = "G2B2 G4|"


def sections(music, **options):
    return symseg.find_sections(read_abc(HEAD + music).piece, **options)


def test_a_reel_has_one_form_as_abc_and_as_midi(tmp_path):
    (abc := tmp_path / "reel.abc").write_text(f"{HEAD}D2|:{A}1 G4 G2D2:|2 G4 G2ef||\n|:{B}G8:|")
    written = symseg.find_sections(abc)
    assert [(s.start.bar, s.start.label) for s in written.segments] == [(0, "A"), (10, "B")]
    played = symseg.find_sections(abc, unfold=True).music.piece
    (midi := tmp_path / "reel.mid").write_bytes(to_midi(played))
    assert written.form == symseg.find_sections(midi).form == "AABB"


@pytest.mark.parametrize("form", ["AB", "AAB", "AABB", "AABBAABB", "AAAABB", "AABA"])
def test_strains_are_found_without_signs(form):
    result = sections("".join({"A": A, "B": B}[strain] + CLOSE for strain in form))
    assert result.form == form
    assert [b.bar for b in result.boundaries] == list(range(9, 8 * len(form), 8))


def test_a_tune_keeps_its_strains_however_often_it_is_played():
    assert sections(((A + CLOSE) * 2 + (B + CLOSE) * 2) * 6).form == "AABB" * 6


def test_a_repeated_song_of_32_bars_is_divided():
    opening = A[: A.index("A2D2|") + 5]
    answers = ("E2G2 B2e2|d8|c2A2 F2D2|D8|", "e2c2 A2G2|F8|E2F2 A2c2|B8|", "b4 a4|g4 e4|d4 F4|G8|")
    first, second, last = (opening + answer for answer in answers)
    result = sections((first + second + B + "d8|" + last) * 2)
    bars = {boundary.bar for boundary in result.boundaries}
    assert {17, 33, 49} <= bars <= set(range(9, 64, 8))


def test_a_closing_note_is_no_strain():
    assert sections((A + CLOSE) * 2 + (B + CLOSE) * 2 + "G8|").form == "AABB"


def test_a_short_repeat_inside_a_repeated_part_is_one_strain(tmp_path):
    half, head = A[: A.index("A2D2|") + 4], HEAD.replace("K:", "P:AABB\nK:")
    (path := tmp_path / "reel.abc").write_text(f"{head}P:A\n|:{half}:|\nP:B\n{B}{CLOSE}")
    assert symseg.find_sections(path).form == "AABB"


def test_a_finer_granularity_only_adds_boundaries():
    music = (A + CLOSE) * 2 + (B + CLOSE) * 2
    coarse, fine = ({b.bar for b in sections(music, granularity=g).boundaries} for g in (0, 3))
    assert coarse < fine


@pytest.mark.parametrize("method", ["supervised", "unsupervised"])
def test_repeat_signs_part_the_strains_of_any_score(tmp_path, method):
    first, second = "[CEG]8|[DFA]8|[EGB]8|[DFA]8|[CEG]8", "[CEG]8|[FAc]8|[EGB]8|" * 2 + "[CEG]8"
    (path := tmp_path / "chords.abc").write_text(f"{HEAD}|:{first}::{second}:|")
    result = symseg.find_sections(path, method=method)
    assert ([b.bar for b in result.boundaries], result.form) == ([6], "AABB")


def test_a_repeated_bar_is_no_strain(tmp_path):
    (path := tmp_path / "figure.abc").write_text(
        HEAD + "|:G2BG dGBG:|" + A[20:] + CLOSE + B + CLOSE
    )
    assert [b.bar for b in symseg.find_sections(path).boundaries] == [8]


@settings(derandomize=True, max_examples=15, deadline=None)
@given(st.integers(-12, 12), st.integers(0, 3))
def test_neither_key_nor_a_rest_before_the_upbeat_changes_the_form(shift, rest):
    upbeat = "z2" * rest + "D2" * (4 - rest) + "|" if rest else ""
    piece = read_abc(HEAD + upbeat + (A + CLOSE) * 2 + (B + CLOSE) * 2).piece
    result = symseg.find_sections(replace(piece, pitch=piece.pitch + shift))
    assert result.form == "AABB"
    assert np.diff([b.bar for b in result.boundaries]).tolist() == [8, 8]
