import weakref

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from symseg.phrases.learned.design import FORMAT_1, LINE, TEXTURE
from symseg.phrases.learned.network import Network, initial_weights, layer_shapes
from symseg.phrases.learned.relations import RELATIONS


@pytest.mark.parametrize("design", [LINE, TEXTURE, FORMAT_1], ids=["line", "texture", "format 1"])
@given(st.integers(1, 40))
def test_the_compiled_network_computes_what_torch_trained(design, count):
    generator = np.random.default_rng(count)
    shapes = layer_shapes(design, 20, 3)
    weights = {
        name: own + 0.05 * generator.standard_normal(own.shape, np.float32)
        for name, own in initial_weights(shapes, count).items()
    }
    compiled = Network(design, weights)
    tensors = {name: torch.tensor(own) for name, own in weights.items()}
    learner = Network(design, tensors, lambda values: values)
    cues, told = (
        generator.standard_normal((count, width), np.float32) for width in (20, shapes["input"][0])
    )
    relations = generator.random((RELATIONS, count, count), np.float32) / count
    wanted = learner.judge(torch.tensor(told[None]), torch.tensor(relations[None]), 1.0)
    np.testing.assert_allclose(compiled.judge(told, relations), wanted[0], atol=1e-4)
    if design.scout:
        scouted = learner.scout(torch.tensor(cues[None]), 1.0)
        for found, wanted in zip(compiled.scout(cues), scouted, strict=True):
            np.testing.assert_allclose(found, wanted[0], atol=1e-4)


def test_a_steps_network_is_freed_without_the_garbage_collector():
    weights = initial_weights(layer_shapes(LINE, 20, 0), 0)
    tensors = {name: torch.tensor(own) for name, own in weights.items()}
    network = weakref.ref(Network(LINE, tensors, lambda values: values))
    assert network() is None
