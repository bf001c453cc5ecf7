"""The section networks as a file."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from symseg.core.errors import SymsegError
from symseg.core.weights import Weights, load_weights, save_weights
from symseg.sections.bars.cues import CUE_COUNT
from symseg.sections.bars.naming import Vocabulary
from symseg.sections.bars.network import LEVELS, OFFSETS, NetworkSize, SectionModel
from symseg.sections.bars.sectioning import LONGEST, LONGEST_COARSE

_VERSION = 2


def save_model(
    path: str | Path, method: str, model: SectionModel, facts: Mapping[str, Any]
) -> None:
    """`facts` says what it was trained on."""
    arrays = {name: np.stack([net[name] for net in model.networks]) for name in model.networks[0]}
    arrays |= {"centre": model.centre, "scale": model.scale}
    own = {"names": model.names.families, "levels": model.levels, "longest": model.longest}
    save_weights(path, f"sections/{method}", _VERSION, arrays, {**facts, **own})


def load_model(path: str | Path, method: str) -> SectionModel:
    try:
        return _checked(load_weights(path, f"sections/{method}", _VERSION, {1: _from_format_1}))
    except (KeyError, IndexError, TypeError, ValueError):
        raise SymsegError(f"{path}: a damaged model file") from None


def _checked(weights: Weights) -> SectionModel:
    arrays, settings = weights
    names = Vocabulary(tuple(tuple(map(str, family)) for family in settings["names"]))
    count, levels, longest = len(arrays["cues.bias"]), settings["levels"], settings["longest"]
    layers = _shapes(count, NetworkSize.of(arrays), names)
    shapes = layers | dict.fromkeys(("centre", "scale"), (CUE_COUNT,))
    if not (
        count
        and {name: array.shape for name, array in arrays.items()} == shapes
        and all(np.isfinite(array).all() for array in arrays.values())
        and levels in (1, LEVELS)
        and longest in (LONGEST, LONGEST_COARSE)
    ):
        raise ValueError
    networks = [{name: arrays[name][index] for name in layers} for index in range(count)]
    return SectionModel(
        arrays["centre"], arrays["scale"], networks, names, int(levels), int(longest)
    )


def _shapes(count: int, size: NetworkSize, names: Vocabulary) -> dict[str, tuple[int, ...]]:
    shapes: dict[str, tuple[int, ...]] = {}
    for name, (inputs, outputs) in size.layers(names).items():
        shapes |= {f"{name}.weight": (count, inputs, outputs), f"{name}.bias": (count, outputs)}
    return shapes


def _from_format_1(weights: Weights) -> Weights:
    """Every input and output that came later gets weights of 0, so the boundaries stay."""
    old, size = dict(weights.arrays), NetworkSize()
    if old["cues.weight"].shape[1:] != (712, size.width) or len(old["centre"]) != 712:
        raise ValueError
    for block in range(size.blocks):
        before_mean = [size.message * (len(OFFSETS) + 3)] * size.message
        name = f"receive{block}.weight"
        old[name] = np.insert(old[name], before_mean, 0, axis=1)
    for name in ("lines.weight", "lines.bias"):
        old[name] = np.insert(old[name][..., ::-1], 1, 0, axis=-1)
    shapes = _shapes(len(old["cues.bias"]), size, Vocabulary())
    arrays = {}
    for name, shape in (shapes | dict.fromkeys(("centre", "scale"), (CUE_COUNT,))).items():
        arrays[name] = np.zeros(shape, np.float32)
        if name.split(".")[0] not in ("traits", "ears", "parts", "names"):
            arrays[name][tuple(map(slice, old[name].shape))] = old[name]
    return Weights(arrays, {"names": [], "levels": 1, "longest": LONGEST})
