"""Every level and every name reaches each kind of file, and stays text there."""

import json
import xml.etree.ElementTree as ET

import mir_eval
import pytest
from band import band_midi
from hypothesis import given
from hypothesis import strategies as st
from layers import sections_at, song, waltz
from music21 import converter
from symusic import Score
from tunes import NOTES, abc, document, every_format, midi, notes_of, put, read

import symseg
from symseg.api.analysis import analyzer
from symseg.formats.labels.label_file import LabelFile
from symseg.prepare.music import from_document
from symseg.results.files import render_files
from symseg.results.names import parse_segment

FILES = every_format()
AWKWARD = ['a"]|%\\ <b>&amp;', "D.C. al Fine", "../../x", "=1+1", "サビ\tone\n!!two", "coda"]


def analysis_of(name, content=None, **options):
    music = from_document(document(name, content or FILES[name]))
    return analyzer(**(options or waltz()))(music)


def files_of(analysis, file_format, split=False):
    return dict(render_files(analysis, file_format, split))


def marked(name, content=None, **options):
    (copy,) = files_of(analysis_of(name, content, **options), "annotated").values()
    return copy


def markers(data):
    return [marker.text for marker in Score.from_midi(data).markers]


def test_midi_has_a_marker_for_every_segment():
    assert markers(files_of(analysis_of("t.krn"), "midi")[".analysis.mid"]) == [
        *("Section 1 (A, verse)", "Subsection 1 (a)", "Phrase 1", "Phrase 2", "Subsection 2 (b)"),
        *("Phrase 3", "Section 2 (B, chorus)", "Subsection 3 (a)", "Phrase 4", "Subsection 4 (b)"),
    ]


@pytest.mark.parametrize("name", ["t.krn", "t.abc", "t.musicxml"])
def test_a_marked_score_has_all_levels_and_a_second_run_replaces_them(name):
    first = marked(name)
    again = marked(name, first, **waltz(names=("intro", "outro")))
    for copy, names in ((first, ("verse", "chorus")), (again, ("intro", "outro"))):
        reading = read(name, copy)
        assert notes_of(reading.piece) == NOTES and reading.reference.tolist() == [12, 24, 36]
        wanted = {0: f"Section 1 (A, {names[0]})", 25: f"Section 2 (B, {names[1]})"}
        assert reading.section_marks == wanted
        current = [line for line in copy.decode().splitlines() if not line.startswith("!!was")]
        assert "".join(current).replace("was Sub", "").count("Subsection") == 4


def test_sections_alone_take_the_place_of_earlier_subsections_but_not_of_phrases(tmp_path):
    put(tmp_path, {"t.mid": marked("t.mid", **waltz(labels=("A", "A'")))})
    result = symseg.find_sections(tmp_path / "t.mid", method=sections_at([]))
    (copy,) = files_of(result, "midi").values()
    assert markers(copy) == ["Section 1 (A)", "Phrase 1", "Phrase 2", "Phrase 3", "Phrase 4"]


def test_a_song_goes_into_notation_with_its_rehearsal_marks():
    analysis = analysis_of("s.mid", band_midi(), **song())
    score = converter.parse(files_of(analysis, "musicxml")[".analysis.melody.musicxml"].decode())
    marks = [mark.content for mark in score["RehearsalMark"]]
    assert marks[:2] == ["Section 1 (A, verse)", "Section 2 (B, chorus)"] and len(marks) == 6
    assert len(score["Slur"]) == len(analysis.phrases)
    assert len(score["TextExpression"]) == len(analysis.subsections) == 11


def check_stays_text(name, label, text):
    analysis = analysis_of(name, **waltz(names=(text, text), labels=(label, "B")))
    reading, original = (
        read(name, *files_of(analysis, "annotated").values()),
        analysis.music.reading,
    )
    assert notes_of(reading.piece) == notes_of(original.piece)
    assert (reading.signs, reading.playing_order) == (original.signs, original.playing_order)
    assert [mark[:9] for mark in reading.section_marks.values()] == ["Section 1", "Section 2"]
    endings = list(files_of(analysis, "midi", split=True))
    assert all(parse_segment(f"t{ending}") for ending in endings) and len(endings) == 10
    assert not set("".join(endings)) & set('/\\<>:"|?*\n')
    lab = files_of(analysis, "lab")[".sections.lab"].decode()
    assert [line.count("\t") for line in lab.split("\n")] == [2, 2, 0]
    return reading


@pytest.mark.parametrize("name", ["t.krn", "t.abc", "t.musicxml", "t.mid"])
def test_awkward_names_come_back_as_they_were_written(name):
    for text in AWKWARD:
        marks = list(check_stays_text(name, text, text).section_marks.values())
        assert marks[1] == f"Section 2 (B, {' '.join(text.split())})"


@given(st.sampled_from(["t.krn", "t.abc", "t.musicxml", "t.mid"]), st.text(), st.text())
def test_no_name_can_damage_a_file(name, label, text):
    check_stays_text(name, label, text)


def test_splitting_gives_every_level_and_a_section_keeps_its_upbeat():
    files = files_of(analysis_of("t.mid", **waltz(("Verse 1", None), ("A", "A'"))), "midi", True)
    assert list(files)[:3] == [
        ".section-01-verse-1-A.mid",
        ".section-02-A'.mid",
        ".subsection-01-a.mid",
    ]
    for name in ("t.krn", "t.abc"):
        for kind, suffix in (("kern", ".krn"), ("midi", ".mid")):
            files = files_of(analysis_of(name), kind, split=True)
            second = notes_of(read(f"x{suffix}", files[f".section-02-chorus-B{suffix}"]).piece)
            shift = 24 - second[0][0]
            assert [(time + shift, *rest) for time, *rest in second] == NOTES[23:]


def test_a_rerun_removes_named_segments_but_not_one_that_was_renamed(tmp_path):
    put(tmp_path, {"in/t.abc": abc()})
    options = {"format": "midi", "output": tmp_path, "split": True, "overwrite": True}
    list(symseg.analyze_files(tmp_path / "in", **options, **waltz()))
    kept = (tmp_path / "t.section-01-verse-A.mid").rename(
        tmp_path / "t.section-01-verse-A-best.mid"
    )
    (answer,) = symseg.analyze_files(tmp_path / "in", **options, **waltz(names=("intro", None)))
    assert {str(path) for path in tmp_path.glob("*.mid")} == {*answer.files, str(kept)}


def test_lab_and_jams_give_a_hierarchy_that_mir_eval_takes(tmp_path):
    analysis = analysis_of("t.krn")
    put(tmp_path, {f"t{ending}": data for ending, data in files_of(analysis, "lab").items()})
    paths = [tmp_path / f"t.{level}.lab" for level in analysis.levels]
    intervals = [mir_eval.io.load_labeled_intervals(str(path))[0] for path in paths]
    mir_eval.hierarchy.validate_hier_intervals(intervals[:2])
    assert [own[:, 0].tolist() for own in intervals] == [
        [0, 12.5],
        [0, 6.5, 12.5, 18.5],
        [0, 6, 12, 18],
    ]
    annotations = json.loads(files_of(analysis, "jams")[".analysis.jams"])["annotations"]
    values = [[item["value"] for item in own["data"]] for own in annotations]
    assert values[:3] == [["A", "B"], ["verse", "chorus"], list("abab")]
    assert annotations[1]["data"][0]["confidence"] == 0.75
    assert annotations[-1]["namespace"] == "multi_segment"
    assert [value["level"] for value in values[-1]] == [0] * 2 + [1] * 4 + [2] * 4
    analysis.save(tmp_path / "all.lab")
    assert (tmp_path / "all.lab").read_text().splitlines()[2].endswith("\tsubsection a")


@pytest.mark.parametrize("kind", ["lab", "jams", "jsonl", "frame"])
def test_an_analysis_serves_as_labels_for_each_level(tmp_path, kind):
    analysis = analysis_of("t.krn")
    labels = analysis.to_dataframe() if kind == "frame" else tmp_path
    if kind == "jsonl":
        labels = put(tmp_path, {"l.jsonl": json.dumps(analysis.to_dict())}) / "l.jsonl"
    elif kind != "frame":
        put(tmp_path, {f"t{ending}": data for ending, data in files_of(analysis, kind).items()})
    for task, fine, seconds in (
        ("sections", False, [0, 12.5]),
        ("sections", True, [0, 6.5, 12.5, 18.5]),
        ("phrases", False, [0, 6, 12, 18]),
    ):
        positions = LabelFile(labels, task, fine).take(analysis.music.document)
        assert [position.seconds for position in positions] == seconds


def test_a_notebook_shows_a_picture(tmp_path):
    path = put(tmp_path, {"t.mid": midi()}) / "t.mid"
    sections = symseg.find_sections(path, method=waltz()["section_method"])
    for result in (symseg.analyze(path, **waltz()), sections):
        assert "chorus" in "".join(ET.fromstring(result._repr_svg_()).itertext())
