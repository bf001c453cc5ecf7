import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from symseg.core.arrays import ahead, median, steps


@given(st.integers(0, 10**6), st.integers(1, 20), st.integers(-40, 40))
def test_they_equal_numpys(seed, count, rows):
    table = np.random.default_rng(seed).normal(size=(count, 3))
    np.testing.assert_array_equal(steps(table), np.diff(table))
    np.testing.assert_array_equal(ahead(table, rows), np.roll(table, -rows, axis=0))
    assert median(table[:, 0]) == np.median(table[:, 0])
