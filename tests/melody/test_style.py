import json

import numpy as np
import pytest
import symusic

import symseg
from symseg.cli.main import main
from symseg.core.errors import SymsegError

RIGHT = "cdef gfed|efga bagf|gfed cBAG|[EGc]4 z4|"
LEFT = "C,2G,2 E,2G,2|C,2A,2 F,2A,2|G,,2G,2 D,2G,2|C,4 z4|"
TUNE = "c2d2 e2d2|e2f2 g2f2|e2d2 c2B2|c4 z4|"
CHORDS = "[C,E,G,]8|[C,F,A,]8|[B,,D,G,]8|[C,E,G,]8|"
# They move together in the first phrase, and only then differ in their number of notes.
LATE_RIGHT = TUNE * 2
LATE_LEFT = "C,2G,2 E,2G,2|C,2A,2 F,2A,2|G,,2G,2 D,2G,2|C,4 z4|C,G,E,G, C,G,E,G,|F,8|G,8|C,4 z4|"


def score(tmp_path, *voices, names=("", ""), words=""):
    lines = ["X:1", "M:4/4", "L:1/8", "K:C"]
    for number, (music, name) in enumerate(zip(voices, names, strict=False), 1):
        lines += [f"V:{number}" + f' name="{name}"' * bool(name), music * 4]
        lines += [f"w:{words}"] * bool(words and number == 1)
    (path := tmp_path / "piece.abc").write_text("\n".join(lines) + "\n")
    return path


@pytest.mark.parametrize(
    ("voices", "options", "style"),
    [
        ((RIGHT, LEFT), {}, "texture"),
        ((TUNE, CHORDS), {"names": ("Piano", "Piano")}, "texture"),
        (("z2ce gc'ge|" * 4, "C,8|" * 4), {"names": ("Piano", "Piano")}, "texture"),
        ((RIGHT,), {}, "line"),
        ((TUNE, CHORDS), {}, "line"),
        ((RIGHT, LEFT), {"names": ("Soprano", "Cello")}, "line"),
        ((RIGHT, LEFT), {"words": "la " * 25}, "line"),
    ],
    ids=[
        "two hands",
        "a pianist's chords",
        "broken chords",
        "solo",
        "tune and chords",
        "singer",
        "lyrics",
    ],
)
def test_the_style_is_judged_from_the_music(tmp_path, voices, options, style):
    assert symseg.find_phrases(score(tmp_path, *voices, **options)).style == style


@pytest.mark.parametrize(("program", "style"), [(42, "texture"), (33, "line")])
def test_an_electric_bass_makes_a_band(tmp_path, program, style):
    symseg.find_phrases(score(tmp_path, RIGHT, LEFT)).save(tmp_path / "piece.mid")
    midi = symusic.Score(tmp_path / "piece.mid")
    midi.tracks[1].program = program
    assert symseg.find_phrases(midi).style == style


def test_options_and_simple_methods_overrule_the_judgement(tmp_path):
    path = score(tmp_path, RIGHT, LEFT)
    for options in ({"style": "line"}, {"track": 1}, {"method": "lbdm"}):
        assert symseg.find_phrases(path, **options).style == "line"
    assert symseg.find_phrases(score(tmp_path, TUNE, CHORDS), style="texture").style == "texture"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"style": "chords"}, "choose from line, texture"),
        ({"style": "texture", "track": 1}, "name no track"),
        ({"style": "texture", "method": "unsupervised"}, "only the phrases of a line"),
    ],
)
def test_a_style_that_cannot_be_had_is_refused(tmp_path, options, cause):
    with pytest.raises(SymsegError, match=cause):
        symseg.find_phrases(score(tmp_path, RIGHT, LEFT), **options)


def test_the_command_says_which_it_chose(tmp_path, capfd):
    path = str(score(tmp_path, RIGHT, LEFT))
    for option in ([], ["--style", "line"]):
        assert main(["phrases", path, "-f", "jsonl", "-j", "1", *option]) == 0
    styles = [json.loads(line)["style"] for line in capfd.readouterr().out.splitlines()]
    assert styles == ["texture", "line"]


def test_a_textures_phrases_hold_every_note(tmp_path):
    result = symseg.find_phrases(score(tmp_path, RIGHT, LEFT))
    assert [(s.start.quarter, s.last_note_end_quarter) for s in result.segments] == [
        (start, start + 14) for start in range(0, 64, 16)
    ]
    result.save(tmp_path / "piece.mid")
    notes = result.symusic_notes(symusic.Score(tmp_path / "piece.mid"))
    assert list(map(len, notes)) == [40] * 4


@pytest.mark.parametrize("suffix", ["abc", "krn", "musicxml", "mid"])
def test_a_textures_marked_copy_is_scored_as_it_was_found(tmp_path, suffix):
    result = symseg.find_phrases(score(tmp_path, RIGHT, LEFT))
    result.save(copy := tmp_path / f"copy.{suffix}")
    scores = symseg.evaluate("phrases", copy).scores
    assert [score.convention for score in scores] == ["paper", "strict", "one_quarter"]
    assert np.array([score.f_score for score in scores]) == pytest.approx(100)


def table_of(tmp_path, path, suffix, *options):
    table = tmp_path / f"table.{suffix}"
    assert main(["phrases", str(path), "-o", str(table), "-j", "1", *options]) == 0
    return table


@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
@pytest.mark.parametrize(("style", "other"), [("line", "texture"), ("texture", "line")])
def test_a_table_counts_notes_in_its_own_style(tmp_path, suffix, style, other):
    path = score(tmp_path, LATE_RIGHT, LATE_LEFT)
    table = table_of(tmp_path, path, suffix, "--style", style)
    starts = [start.quarter for start in symseg.find_phrases(path, style=style).boundaries]
    (given,) = symseg.segment_files("phrases", path, labels=table, style=other)
    assert len(starts) > 2 and [start.quarter for start in given.boundaries] == starts
    for options in ({}, {"predictions": table}):
        found = symseg.evaluate("phrases", path, labels=table, **options)
        assert found.scores[1].f_score == 100 and not found.skipped


def test_another_melodys_notes_are_not_taken_for_corrections(tmp_path):
    path = score(tmp_path, LATE_RIGHT, LATE_LEFT)
    table = table_of(tmp_path, path, "csv", "--track", "1", "-m", "rests")
    (skipped,) = symseg.evaluate("phrases", path, labels=table, track=2).skipped
    assert "is not at quarter" in skipped.reason


def test_a_texture_is_heard_with_its_repeats_without_a_second_choice(tmp_path, monkeypatch):
    path = score(tmp_path, f"|:{RIGHT[:-1]}:|", f"|:{LEFT[:-1]}:|")
    music = symseg.find_phrases(path).music
    monkeypatch.delattr("symseg.prepare.melody.finder.follow_melody")
    heard = music.hearing("phrases").heard
    assert len(heard.piece.texture) == 2 * len(music.subject.texture)
