"""A damaged file is refused with a cause, or else read, segmented and copied soundly."""

import random
import re

import numpy as np
import pytest
from tunes import document, every_format, musicxml, read, xml_note, xml_score

from symseg.api.find import LevelFinder
from symseg.api.segmenters import ChosenMethod
from symseg.core.errors import SymsegError
from symseg.formats.labels.label_file import LabelFile
from symseg.prepare.music import from_document
from symseg.results.files import render_files

NUMBERS = ["", "0", "-1", "7", "129", "0.5", "1e308", "9" * 5000]
JUNK = {
    "t.abc": "[ ] | :: (3 (9:0:0 & >>> - Z3 z /7 ''' { \" % \\ [CE] [K:Cb] [M:3/7] !longphrase!"
    " \nV:2\n \nM:none\n \nP:A\n \n\n",
    "t.krn": "\t { } [ ] _ q r 00 %3 ... \r \n=\n \n*^\n \n*v\t*v\n \n*+\n \n.\n \n*>A\n \n*M3/7\n",
    "t.musicxml": "<chord/> <grace/> <cue/> <unpitched/> <note/> <measure/> <!--<note>--> </note>"
    " <staff>2</staff> <backup><duration>9</duration></backup>",
    "l.csv": ', ; " \n \r \0 nan',
    "l.jsonl": '[ ] { } " , \n null [] {}',
}


def damaged(name, data, dice):
    for _ in range(dice.randint(1, 3)):
        at = dice.randrange(len(data))
        span, new = (at, at + 1), dice.randbytes(1)
        if name in JUNK and dice.random() < 0.3 and (found := list(re.finditer(rb"\d+", data))):
            span, new = dice.choice(found).span(), dice.choice(NUMBERS).encode()
        elif name in JUNK:
            at = data.rfind(b"<", 0, at + 1) if name == "t.musicxml" else at
            span, new = (at, at), dice.choice(JUNK[name].split(" ")).encode()
        data = data[: span[0]] + new + data[span[1] :]
    return data


def pitches(piece):
    return sorted(piece.pitch[[not piece.tracks[track].is_drum for track in piece.track]])


def check(name, data, task, target):
    """Raises SymsegError for a file that is refused, but not for a copy that is."""
    segmenter = ChosenMethod(task, "rests" if task == "phrases" else "eight_bars")
    result = LevelFinder(task, segmenter)(from_document(document(name, data)))
    piece = result.music.piece
    assert np.all(np.diff(piece.onset) >= 0)
    assert np.all(piece.onset + piece.duration <= piece.end + 1e-6)
    ((ending, copy),) = render_files(result, target, split=False)
    try:
        assert pitches(read("copy" + ending, copy).piece) == pitches(piece) or ".melody" in ending
    except SymsegError as error:
        pytest.fail(f"our own copy is refused: {error}")


@pytest.mark.parametrize("name", every_format())
def test_music(name):
    dice, whole, refused = random.Random(0), every_format()[name], 0
    for _ in range(120):
        task = dice.choice(["phrases", "sections"])
        target = dice.choice(["annotated", "annotated", "midi", "kern", "musicxml"])
        try:
            check(name, damaged(name, whole, dice), task, target)
        except SymsegError:
            refused += 1
    assert 0 < refused < 120


@pytest.mark.parametrize(
    ("name", "whole"),
    [
        ("l.csv", b"source,note,quarter\nt.krn,12,12.0\nt.krn,23,24.0\n"),
        ("l.jsonl", b'{"source": "t.krn", "boundaries": [{"note": 12}, {"bar": 3}]}\n'),
    ],
)
def test_labels(tmp_path, name, whole):
    dice, refused = random.Random(0), 0
    for _ in range(200):
        (tmp_path / name).write_bytes(damaged(name, whole, dice))
        try:
            positions = LabelFile(tmp_path / name, "phrases").take(document("t.krn", ""))
        except SymsegError:
            refused += 1
        else:
            values = [value for position in positions for value in position if type(value) is float]
            assert all(0 <= value < np.inf for value in values)
    assert 0 < refused < 200


DRUM = "<note><unpitched/><duration>4</duration></note>"


@pytest.mark.parametrize(
    ("name", "text", "target", "cause"),
    [
        ("t.krn", f"**kern\n*M{'9' * 5000}/4\n4c\n*-\n", "annotated", "impossible meter"),
        ("t.abc", "X:1\nK:C\nC999999 D", "midi", "quarter notes in a MIDI file"),
        ("t.abc", "X:1\nK:C\nC/99999 D", "kern", "too short"),
        ("t.xml", xml_score(("Drums", [DRUM])), "kern", "no pitched notes"),
    ],
    ids=["meter", "long note", "short note", "drums"],
)
def test_findings_that_are_refused(name, text, target, cause):
    with pytest.raises(SymsegError, match=cause):
        check(name, text.encode(), "sections", target)


def test_a_note_inside_a_note_is_passed_over():
    nested = musicxml().replace("<duration>", xml_note("C", 4, 1) + "<duration>", 1)
    check("t.xml", nested.encode(), "phrases", "annotated")
