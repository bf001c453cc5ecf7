"""The network, which gives each group of notes or beats the numbers that score phrases.

Residual blocks mix each row with two neighbours and with the rows related to it. The same
code runs on NumPy arrays to predict and on torch tensors to train: `xp` is either module.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from symseg.core.weights import Arrays
from symseg.phrases.learned.design import Design, Stack
from symseg.phrases.learned.groups import GROUP_CUES
from symseg.phrases.learned.relations import RELATIONS
from symseg.phrases.learned.span_scores import head_count

Tensor = Any
_SCOUT = "scout_"  # begins the names of its layers


def layer_shapes(design: Design, cues: int, extras: int) -> dict[str, tuple[int, int]]:
    """`extras` are outputs beyond those that score phrases."""
    outputs = head_count(design) + extras
    if design.scout is None:
        return _stack_shapes("", design.judge, cues, outputs)
    told = cues + 2 * design.scout.width + GROUP_CUES
    return _stack_shapes(_SCOUT, design.scout, cues, 1) | _stack_shapes(
        "", design.judge, told, outputs
    )


def _stack_shapes(own: str, stack: Stack, inputs: int, outputs: int) -> dict[str, tuple[int, int]]:
    width, messages = stack.width, RELATIONS * stack.message
    shapes = {f"{own}input": (inputs, width), f"{own}heads": (width, outputs)}
    for block in range(len(stack.reaches)):
        if messages:
            shapes[f"{own}send{block}"] = (width, messages)
        shapes[f"{own}mix{block}"] = (3 * width + messages, stack.hidden)
        shapes[f"{own}add{block}"] = (stack.hidden, width)
    return shapes


def initial_weights(shapes: Mapping[str, tuple[int, int]], seed: int) -> Arrays:
    generator = np.random.default_rng(seed)
    weights: Arrays = {}
    for name, (inputs, outputs) in shapes.items():
        gain = 0.1 if "heads" in name else 0.3 if "add" in name else 1.0
        matrix = generator.normal(0, gain / np.sqrt(inputs), (inputs, outputs))
        weights[name] = matrix.astype(np.float32)
        weights[f"{name}_bias"] = np.zeros(outputs, np.float32)
    return weights


def is_hidden_matrix(name: str) -> bool:
    return not name.endswith(("heads", "_bias"))


class Network(NamedTuple):
    """Tensors are indexed as [piece, row, value]. `present` is 0 on padding, and else 1."""

    xp: Any
    design: Design
    weights: Mapping[str, Tensor]
    drop: Callable[[Tensor], Tensor] = lambda values: values

    def scout(self, cues: Tensor, present: Tensor) -> tuple[Tensor, Tensor]:
        """For each unit, what the scout has heard, and its log odds that a phrase starts there."""
        assert self.design.scout
        state = self._run(_SCOUT, self.design.scout, cues, None, present)
        return state, self._layer(f"{_SCOUT}heads", state)[..., 0]

    def briefing(self, cues: Tensor, heard: Tensor, ends: Tensor, group_cues: Tensor) -> Tensor:
        """What the judge is told. `ends` has each group's first and last unit."""
        piece = self.xp.arange(len(heard))[:, None]
        at_ends = heard[piece[..., None], ends].reshape(*group_cues.shape[:2], -1)
        return self.xp.concatenate([cues[piece, ends[..., 0]], at_ends, group_cues], -1)

    def judge(self, told: Tensor, relations: Tensor, present: Tensor) -> Tensor:
        """The heads of each group."""
        return self._layer("heads", self._run("", self.design.judge, told, relations, present))

    def _layer(self, name: str, values: Tensor) -> Tensor:
        result = values @ self.weights[name]
        result += self.weights[f"{name}_bias"]
        return result

    def _run(
        self, own: str, stack: Stack, cues: Tensor, relations: Tensor, present: Tensor
    ) -> Tensor:
        xp, layer, (pieces, count, _) = self.xp, self._layer, cues.shape

        def normalised(values: Tensor) -> Tensor:
            power = xp.linalg.vecdot(values, values)[..., None]
            return values * (present * stack.width**0.5 / xp.sqrt(power + 1e-4 * stack.width))

        state = layer(f"{own}input", self.drop(cues))
        for block, reach in enumerate(stack.reaches):
            here = normalised(state)
            edge = xp.zeros((pieces, reach, stack.width), dtype=here.dtype)
            padded = xp.concatenate([edge, here, edge], 1)
            context = [padded[:, :count], here, padded[:, 2 * reach :]]
            if stack.message:
                sent = layer(f"{own}send{block}", here).reshape(pieces, count, RELATIONS, -1)
                heard = relations @ sent.swapaxes(1, 2)
                context.append(heard.swapaxes(1, 2).reshape(pieces, count, -1))
            hidden = layer(f"{own}mix{block}", xp.concatenate(context, -1))
            hidden = np.maximum(hidden, 0, out=hidden) if xp is np else hidden.relu_()
            state = state + self.drop(layer(f"{own}add{block}", hidden))
        return normalised(state)
