"""The API's keywords are the commands' options."""

import inspect
import json

import pytest
from band import band_midi
from tunes import AFTER_RESTS, PHRASE_NOTES, kern, put, read, run

import symseg
from symseg.api.analysis import AnalysisOptions
from symseg.cli.arguments import build_parser

POSITIONAL = {"task", "paths", "music"}
PRINTING = {"help", "quiet", "skipped", "notes"}  # a function returns what these would print
PYTHON_ONLY = {"settings", "progress", "formats", "methods"}
FOR_MANY = {"format", "output", "split", "overwrite", "jobs"}


def options(command):
    (commands,) = (action for action in build_parser()._actions if action.dest == "command")
    flags = (action.option_strings for action in commands.choices[command]._actions)
    return {names[-1][2:].replace("-", "_") for names in flags if names} - PRINTING


def keywords(function):
    names = set(inspect.signature(function).parameters)
    if "options" in names:
        names = (names - {"options"}) | set(AnalysisOptions.__annotations__)
    return names - POSITIONAL - PYTHON_ONLY


@pytest.mark.parametrize(
    ("function", "commands", "not_taken"),
    [
        ("find_phrases", ["phrases"], FOR_MANY),
        ("find_sections", ["sections"], FOR_MANY),
        ("find_beats", ["beats"], FOR_MANY),
        ("analyze", ["analyze"], FOR_MANY),
        ("segment_files", ["phrases", "sections"], set()),
        ("track_files", ["beats"], set()),
        ("analyze_files", ["analyze"], set()),
        ("evaluate", ["evaluate"], {"format", "overwrite"}),  # it writes no file
        ("train", ["train"], set()),
    ],
)
def test_a_function_takes_its_commands_options(function, commands, not_taken):
    expected = set().union(*map(options, commands)) - not_taken
    assert keywords(getattr(symseg, function)) == expected


def test_a_penalty_means_the_same_everywhere(tmp_path, capfd):
    song = put(tmp_path, {"song.mid": band_midi(form="AB")}) / "song.mid"
    printed = run(capfd, "sections", song, "-m", "binseg", "--penalty", 1, "-f", "jsonl").out
    notes = [boundary["note"] for boundary in json.loads(printed)["boundaries"]]
    for found in (
        symseg.find_sections(song, method="binseg", penalty=1),
        symseg.find_sections(song, method="binseg", settings={"penalty": 1}),
        *symseg.segment_files("sections", song, method="binseg", penalty=1),
    ):
        assert [boundary.note for boundary in found.boundaries] == notes
    assert len(symseg.find_sections(song, method="binseg", penalty=1000).boundaries) < len(notes)


@pytest.mark.parametrize(
    ("given", "endings"),
    [
        ({"format": "lab"}, [".lab"]),
        ({"format": "lab,annotated"}, [".lab", ".krn"]),
        ({"format": ["lab", "annotated"]}, [".lab", ".krn"]),
        ({"formats": ["lab"]}, [".lab"]),
        ({"split": True}, [".mid"] * 3),
    ],
)
def test_formats_are_named_as_on_the_command_line(tmp_path, given, endings):
    tune = put(tmp_path, {"t.krn": kern()}) / "t.krn"
    (found,) = symseg.segment_files("phrases", tune, method="rests", output=tmp_path / "o", **given)
    assert [name[-4:] for name in found.files] == endings


@pytest.mark.parametrize("method", ["rests,lbdm", ["rests", "lbdm"]])
def test_evaluate_takes_several_methods(tmp_path, method):
    put(tmp_path, {"t.krn": kern(marked=True)})
    scores = symseg.evaluate("phrases", tmp_path, method=method).scores
    assert [score.method for score in scores] == ["rests", "rests", "lbdm", "lbdm"]


def test_one_piece_takes_its_segments_from_labels(tmp_path):
    rows = "".join(f"t.krn,phrases,{note}\n" for note in PHRASE_NOTES)
    put(tmp_path, {"t.krn": kern(), "l.csv": "source,level,note\n" + rows})
    tune, labels = tmp_path / "t.krn", tmp_path / "l.csv"
    assert PHRASE_NOTES != AFTER_RESTS
    for phrases in (
        symseg.find_phrases(tune, method="rests", labels=labels).segments,
        symseg.analyze(tune, phrase_method="rests", labels=labels).phrases,
    ):
        assert [phrase.start.note for phrase in phrases[1:]] == PHRASE_NOTES
    with pytest.raises(symseg.SymsegError, match="give the piece as a path"):
        symseg.find_phrases(read("t.krn", kern()).piece, labels=labels)
