from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symseg.core.decoding import Links, loss_gradient, marginals


def random_problem(seed, count, longest):
    generator = np.random.default_rng(seed)
    scores = generator.normal(scale=3, size=(count, longest))
    scores[:, 1:][generator.random((count, longest - 1)) < 0.2] = -np.inf
    reach = np.minimum(np.arange(count), longest)[:, None]
    previous = generator.integers(0, reach + 1, size=scores.shape)
    return scores, Links(previous, generator.uniform(0, 4, count))


def every_path(scores, links):
    """Each segmentation as (weight, boundaries, segments, linked starts)."""
    count, longest = scores.shape
    for size in range(count):
        for inner in combinations(range(1, count), size):
            parts = [(a, b - a - 1) for a, b in pairwise([0, *inner, count])]
            if all(column < longest for _, column in parts):
                linked = [b[0] for a, b in pairwise(parts) if links.previous[b] == a[1] + 1]
                weight = sum(scores[part] for part in parts) + links.bonus[linked].sum()
                yield weight, list(inner), parts, linked


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.integers(0, 10**6), st.integers(1, 8), st.integers(1, 5))
def test_decoding_agrees_with_enumeration(seed, count, longest):
    scores, links = random_problem(seed, count, longest)
    paths = list(every_path(scores, links))
    total = np.logaddexp.reduce([path[0] for path in paths])
    segments, linked = np.zeros_like(scores), np.zeros(count)
    for weight, _, parts, starts in paths:
        segments[tuple(zip(*parts, strict=True))] += np.exp(weight - total)
        linked[starts] += np.exp(weight - total)

    found = marginals(scores, links)
    assert found.log_total == pytest.approx(total)
    np.testing.assert_allclose(found.segments, segments, atol=1e-9)
    np.testing.assert_allclose(found.linked, linked, atol=1e-9)


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.integers(0, 10**6), st.integers(1, 8), st.integers(1, 5), st.sampled_from([2, np.inf]))
def test_the_gradient_is_the_slope_of_the_loss(seed, count, longest, firmness):
    scores, links = random_problem(seed, count, longest)
    paths = list(every_path(scores, links))
    labelled = [parts for weight, _, parts, _ in paths if weight > -np.inf]
    labels = np.full(scores.shape, -float(firmness))
    labels[tuple(zip(*labelled[seed % len(labelled)], strict=True))] = 0
    generator = np.random.default_rng(seed)
    along_scores, along_bonus = generator.random(scores.shape), generator.random(count)

    def loss(step):
        moved = scores + step * along_scores
        linked = Links(links.previous, links.bonus + step * along_bonus)
        return marginals(moved, linked).log_total - marginals(moved + labels, linked).log_total

    by_score, by_bonus = loss_gradient(scores, labels, links)
    slope = (by_score * along_scores).sum() + by_bonus @ along_bonus
    assert slope == pytest.approx((loss(1e-5) - loss(-1e-5)) / 2e-5, abs=1e-6)


def test_a_long_sequence_with_large_scores_stays_exact():
    scores = np.full((20_000, 6), -900.0)
    scores[:, 3] = 900.0
    np.testing.assert_allclose(marginals(scores).starts, np.arange(20_000) % 4 == 0, atol=1e-9)


def test_an_empty_sequence_has_no_boundaries():
    assert marginals(np.zeros((0, 4))).starts.tolist() == []


def test_scores_that_forbid_every_segmentation_are_refused():
    scores = np.full((3, 2), -np.inf)
    scores[:, 1] = 0.0
    with pytest.raises(ValueError, match="no segmentation"):
        marginals(scores)
