import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from symseg.core.product import aligned, multiply


@given(st.integers(0, 14), st.integers(0, 9), st.integers(0, 50), st.sampled_from([-np.inf, 0.0]))
def test_the_product_equals_numpys(rows, depth, columns, floor):
    generator = np.random.default_rng(rows + depth + columns)
    values, weights, bias = (
        generator.standard_normal(shape, np.float32)
        for shape in ((rows, depth), (depth, columns), columns)
    )
    found = multiply(values, aligned(weights), bias, floor)
    np.testing.assert_allclose(found, np.maximum(values @ weights + bias, floor), atol=1e-5)


@pytest.mark.parametrize(("depth", "biases"), [(4, 16), (3, 15)])
def test_unfit_shapes_are_refused(depth, biases):
    values, weights, bias = (np.ones(shape, np.float32) for shape in ((2, 3), (depth, 16), biases))
    with pytest.raises(ValueError, match="shapes"):
        multiply(values, weights, bias, 0.0)
