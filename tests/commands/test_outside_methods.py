import json
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tunes import AFTER_RESTS, abc, kern, put, read, run

import symseg
from symseg.core.outside_methods import tidied
from symseg.segmentation import Segmentation

SOURCE = (
    "print('loading')\n"
    "def rests(piece, granularity=0):\n    return piece.onset[piece.rest_before > granularity]\n"
)
PIECE = read("t.krn", kern()).piece


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(put(tmp_path, {"t.abc": abc(), "mine.py": SOURCE, "lib/far.py": SOURCE}))
    monkeypatch.setattr(sys, "path", [*sys.path])
    yield tmp_path
    for name in ("mine", "far"):
        sys.modules.pop(name, None)


@pytest.mark.parametrize("name", ["mine:rests", "lib/far.py:rests"])
def test_a_function_by_its_name(capfd, name):
    for granularity, notes in ((0, AFTER_RESTS), (50, [])):
        done = run(capfd, "phrases", "t.abc", "-m", name, "-g", granularity, "-f", "jsonl")
        assert [boundary["note"] for boundary in json.loads(done.out)["boundaries"]] == notes


def test_a_function_in_the_api_is_scored_like_one_of_ours():
    def mine(piece):
        return list(piece.onset[piece.rest_before > 0] - 0.01)[::-1]

    scores = symseg.evaluate("phrases", "t.abc", methods=[mine, "rests"]).scores
    assert [score.method for score in scores] == ["mine"] * 2 + ["rests"] * 2
    assert scores[0][1:] == scores[2][1:] and scores[0].f_score > 0


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["-m", "gone:rests"], "No module named 'gone'"),
        (["-m", "mine:gone"], "no attribute 'gone'"),
        (["-m", "mine:rests", "--model", "t.abc"], "'model'"),
    ],
)
def test_a_wrong_function_is_named_before_any_work(capfd, words, cause):
    done = run(capfd, "phrases", "t.abc", *words)
    assert done.code == 2 and cause in done.err


@given(st.lists(st.integers(-5, 60), max_size=8), st.booleans())
def test_any_times_become_inner_boundaries_that_keep_their_labels(times, at_notes):
    labels = ("first", *map(str, times))
    found = tidied(Segmentation(np.array(times) + 0.0, labels=labels), PIECE, at_notes)
    assert np.all(np.diff([0, *found.quarters, PIECE.end]) > 0)
    if at_notes:
        assert np.isin(found.quarters, PIECE.onset).all()
    else:
        assert list(map(float, found.labels[1:])) == found.quarters.tolist()
        assert set(found.quarters) == {time for time in times if 0 < time < PIECE.end}
