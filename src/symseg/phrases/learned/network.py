"""The network, which gives each group of notes or beats the numbers that score phrases."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from symseg.core.product import aligned
from symseg.core.weights import Arrays
from symseg.phrases.learned.blocks import Blocks, Practice, Tensor, run_blocks, run_compiled
from symseg.phrases.learned.design import Design, Stack
from symseg.phrases.learned.groups import GROUP_CUES
from symseg.phrases.learned.relations import RELATIONS
from symseg.phrases.learned.span_scores import head_count
from symseg.piece import Singles

_SCOUT = "scout_"  # begins the names of its layers
_UNRELATED = np.empty((RELATIONS, 0, 0), np.float32)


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


class Network:
    """It predicts from one piece's arrays. Given its `drop`, it trains on batches of tensors.

    In those, `present` is 0 on padding, and else 1.
    """

    def __init__(
        self,
        design: Design,
        weights: Mapping[str, Tensor],
        drop: Callable[[Tensor], Tensor] | None = None,
    ) -> None:
        self.design, self._weights, self._drop = design, weights, drop
        stacks = {_SCOUT: design.scout, "": design.judge}
        self._blocks = {own: self._blocks_of(own, stack) for own, stack in stacks.items() if stack}

    def scout(self, cues: Tensor, present: Tensor = None) -> tuple[Tensor, Tensor]:
        """For each unit, what the scout has heard, and its log odds that a phrase starts there."""
        state, heads = self._run(_SCOUT, cues, _UNRELATED, present)
        return state, heads[..., 0]

    def judge(self, told: Tensor, relations: Tensor, present: Tensor = None) -> Tensor:
        """The heads of each group."""
        return self._run("", told, relations, present)[1]

    def _run(self, own: str, cues: Tensor, relations: Tensor, present: Tensor) -> Tensor:
        blocks, drop = self._blocks[own], self._drop
        if drop is None:
            return run_compiled(blocks, cues, relations, None)
        return run_blocks(blocks, drop(cues), relations, Practice(present, drop))

    def _blocks_of(self, own: str, stack: Stack) -> Blocks:
        def layer(name: str) -> Any:
            if "send" in name and not stack.message:  # a layer without outputs
                some = self._weights[f"{own}mix0"]
                return some[: stack.width, :0], some[0, :0]
            return self._weights[own + name], self._weights[f"{own}{name}_bias"]

        count = range(len(stack.reaches))
        rows = [[layer(f"{kind}{block}") for block in count] for kind in ("send", "mix", "add")]
        layers = [layer("input"), *rows, layer("heads")]
        if self._drop:
            return Blocks._make([*layers, stack.reaches])
        return Blocks._make([*map(_with_bias, layers), np.array(stack.reaches)])


def _with_bias(layers: Any) -> Singles:
    """One layer or a list of them, as one array."""
    is_one = isinstance(layers, tuple)
    return aligned(np.vstack(layers) if is_one else np.stack([*map(np.vstack, layers)]))


def briefing(cues: Tensor, heard: Tensor, ends: Tensor, group_cues: Tensor, xp: Any = np) -> Tensor:
    """What the judge is told. `ends` has each group's first and last row in `cues` and `heard`."""
    at_ends = heard[ends].reshape(*ends.shape[:-1], -1)
    return xp.concatenate([cues[ends[..., 0]], at_ends, group_cues], -1)
