"""The section networks as a file."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from symseg.core.errors import SymsegError
from symseg.core.weights import Arrays, Weights, load_weights, save_weights
from symseg.sections.bars.cues import CUE_COUNT, REPEAT_KINDS
from symseg.sections.bars.naming import Vocabulary
from symseg.sections.bars.network import LEVELS, OFFSETS, NetworkSize, SectionModel
from symseg.sections.bars.sectioning import LONGEST, LONGEST_COARSE

_VERSION = 3


def save_model(
    path: str | Path, method: str, model: SectionModel, facts: Mapping[str, Any]
) -> None:
    """`facts` says what it was trained on."""
    arrays = {name: np.stack([net[name] for net in model.networks]) for name in model.networks[0]}
    arrays |= {"centre": model.centre, "scale": model.scale}
    own = {"names": model.names.families, "levels": model.levels, "longest": model.longest}
    own |= {"succession": model.names.succession}
    save_weights(path, f"sections/{method}", _VERSION, arrays, {**facts, **own})


def load_model(path: str | Path, method: str) -> SectionModel:
    try:
        upgrades = {1: _from_format_1, 2: _from_format_2}
        return _checked(load_weights(path, f"sections/{method}", _VERSION, upgrades))
    except (KeyError, IndexError, TypeError, ValueError):
        raise SymsegError(f"{path}: a damaged model file") from None


def _checked(weights: Weights) -> SectionModel:
    arrays, settings = weights
    lift = np.array(settings.get("succession", ()), float)
    families = tuple(tuple(map(str, family)) for family in settings["names"])
    names = Vocabulary(families, tuple(map(tuple, lift.tolist())))
    count, levels, longest = len(arrays["cues.bias"]), settings["levels"], settings["longest"]
    layers = _shapes(count, NetworkSize.of(arrays), names)
    shapes = layers | dict.fromkeys(("centre", "scale"), (CUE_COUNT,))
    if not (
        count
        and {name: array.shape for name, array in arrays.items()} == shapes
        and all(np.isfinite(array).all() for array in arrays.values())
        and lift.shape in ((0,), (len(names.classes),) * 2)
        and (np.isfinite(lift) & (lift > 0)).all()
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


def _from_format_2(weights: Weights) -> Weights:
    return weights._replace(arrays=_with_later_inputs(weights.arrays, cues=779, repeat_kinds=4))


def _from_format_1(weights: Weights) -> Weights:
    """Every output and layer that came later gets weights of 0."""
    old = _with_later_inputs(weights.arrays, cues=712, repeat_kinds=3)
    for name in ("lines.weight", "lines.bias"):
        old[name] = np.insert(old[name][..., ::-1], 1, 0, axis=-1)
    arrays = {name: old[name] for name in ("centre", "scale")}
    for name, shape in _shapes(len(old["cues.bias"]), NetworkSize(), Vocabulary()).items():
        arrays[name] = np.zeros(shape, np.float32)
        if name.split(".")[0] not in ("traits", "ears", "parts", "names"):
            arrays[name][tuple(map(slice, old[name].shape))] = old[name]
    return Weights(arrays, {"names": [], "levels": 1, "longest": LONGEST})


def _with_later_inputs(old: Arrays, cues: int, repeat_kinds: int) -> Arrays:
    """From a model that had only so many. The others get weights of 0, so the boundaries stay."""
    arrays, size = dict(old), NetworkSize.of(old)
    for name, axis in (("cues.weight", 1), ("centre", 0), ("scale", 0)):
        arrays[name] = np.insert(old[name], [cues] * (CUE_COUNT - cues), 0, axis)
    before_mean = size.message * (len(OFFSETS) + repeat_kinds)
    added = [before_mean] * (size.message * (REPEAT_KINDS - repeat_kinds))
    for name in (f"receive{block}.weight" for block in range(size.blocks)):
        arrays[name] = np.insert(old[name], added, 0, axis=1)
    return arrays
