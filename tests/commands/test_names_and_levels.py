"""Names and the fine level, on their way from a method to the user."""

import csv
import io
import json
from dataclasses import replace

import numpy as np
import pytest

import symseg
from symseg.results.streams import write_csv, write_jsonl, write_text
from symseg.segmentation import Segmentation

BARS = "CDEF|GABc|cBAG|C4"
FINE = Segmentation(np.arange(8.0, 64, 8), labels=("a", "b", "a", "b'", "c", "d'", "c", "d"))
FOUND = Segmentation(
    np.array([16.0, 32, 48]),
    labels=("A", "A'", "B", "B"),
    names=("verse", "verse", None, None),
    name_confidence=np.array([0.9, 0.8, 0.1, 0.2]),
    finer=FINE,
)


@pytest.fixture
def tune(tmp_path):
    path = tmp_path / "tune.abc"
    path.write_text(f"X:1\nM:4/4\nL:1/4\nK:C\n|:{BARS}:||:{BARS.lower()}:|\n")
    return path


def written(writer, result):
    file = io.BytesIO()
    writer([result], file)
    return file.getvalue().decode()


def test_names_and_the_fine_level_go_back_to_the_written_bars(tune):
    coarse = symseg.find_sections(tune, method=lambda _: FOUND)
    starts = [segment.start for segment in coarse.segments]
    assert [(s.quarter, s.label, s.name, s.name_confidence) for s in starts] == [
        (0, "A", "verse", 0.9),
        (16, "B", None, None),
    ]
    fine = symseg.find_sections(tune, method=lambda _: FOUND, fine=True)
    assert [boundary.quarter for boundary in fine.boundaries] == [8, 16, 24]
    assert [segment.start.label for segment in fine.segments] == list("abcd")


def test_every_table_has_the_names(tune):
    result = symseg.find_sections(tune, method=lambda _: FOUND, unfold=True)
    record = json.loads(written(write_jsonl, result))
    assert (record["first_name"], record["first_name_confidence"]) == ("verse", 0.9)
    assert [boundary["name"] for boundary in record["boundaries"]] == ["verse", None, None]
    rows = list(csv.DictReader(written(write_csv, result).splitlines()))
    assert [(row["name"], row["name_confidence"]) for row in rows[1:3]] == [
        ("verse", "0.8"),
        ("", ""),
    ]
    assert "verse (0.90)" in written(write_text, result)


@pytest.mark.parametrize(
    ("method", "cause"),
    [
        ("eight_bars", "'eight_bars' gives no fine level"),
        (lambda _: [16], "gives no fine level"),
        (lambda _: replace(FOUND, finer=Segmentation(np.array([8.0]))), "every boundary"),
        (lambda _: replace(FOUND, names=("verse",)), "one name for each segment"),
    ],
)
def test_a_method_without_a_sound_fine_level_is_refused(tune, method, cause):
    with pytest.raises(symseg.SymsegError, match=cause):
        symseg.find_sections(tune, method=method, fine=True)
