import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mir_eval.util import match_events

from symseg.evaluation.metrics import bootstrap_f, count_hits, count_songs, paper, r_value, strict

boundaries = st.sets(st.integers(1, 30)).map(lambda found: np.array(sorted(found), dtype=float))
# Song one: 1 hit of 2 predicted and 3 wanted. Song two: nothing predicted, 1 wanted.
COUNTS = count_songs([np.array([4, 9]), np.array([])], [np.array([4, 8, 12]), np.array([5])])


@pytest.mark.parametrize(
    ("precision", "recall", "expected"),
    [(76.96, 80.81, 81.53), (75.62, 74.32, 78.66), (98.28, 48.74, 63.76), (100, 100, 100)],
)
def test_r_value_gives_the_papers_figures(precision, recall, expected):
    assert r_value(precision, recall) == pytest.approx(expected, abs=0.011)


def test_the_paper_convention_counts_the_first_note_and_averages_songs():
    scores = paper(COUNTS)
    assert scores.precision == pytest.approx(100 * (2 / 3 + 1) / 2)
    assert scores.recall == pytest.approx(50)
    assert scores.f_score == pytest.approx(100 * (4 / 7 + 2 / 3) / 2)


def test_the_strict_convention_pools_inner_boundaries():
    # With P 0.5 and R 0.25: r1 = sqrt(0.75^2 + 0.5^2) = 0.90139, |r2| = 0.25 / sqrt(2) = 0.17678.
    assert strict(COUNTS) == pytest.approx((50, 25, 100 / 3, 46.09), abs=0.005)


def test_no_songs_give_no_score():
    nothing = count_songs([], [])
    assert all(map(math.isnan, [*paper(nothing), *strict(nothing), *bootstrap_f(nothing, paper)]))


@given(boundaries, boundaries, st.integers(0, 3))
def test_hits_equal_mir_evals_maximum_matching(predicted, reference, tolerance):
    expected = len(match_events(reference, predicted, tolerance))
    assert count_hits(predicted, reference, tolerance) == expected


def test_the_interval_matches_the_normal_approximation():
    # Half the songs score 100 and half 50, so the standard error is 25 / sqrt(400).
    counts = np.array([[1, 1, 1], [0, 1, 1]] * 200)
    assert bootstrap_f(counts, paper) == pytest.approx((72.55, 77.45), abs=0.3)
