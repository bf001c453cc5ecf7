"""A phrase model's file, and the method that it makes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from symseg.core.choices import LINE, TEXTURE
from symseg.core.errors import SymsegError
from symseg.core.steps import Steps
from symseg.core.weights import Arrays, Weights, load_weights, save_weights
from symseg.methods import Options
from symseg.phrases.learned.design import FORMAT_1, Design, Stack
from symseg.phrases.learned.listener import Listener
from symseg.phrases.learned.melody_cues import MELODY_CUES
from symseg.phrases.learned.model import PhraseModel
from symseg.phrases.learned.network import layer_shapes
from symseg.phrases.learned.texture import SLOTS, TEXTURE_CUES
from symseg.piece import Piece
from symseg.segmentation import Segmentation

FORMAT_VERSION = 3
SHIPPED = Path(__file__).parent / "shipped"
_WIDEST_GRANULARITY = 100.0
_SIZES = {LINE: (MELODY_CUES, 0), TEXTURE: (TEXTURE_CUES, SLOTS)}


def shapes_of(style: str, design: Design) -> dict[str, tuple[int, int]]:
    return layer_shapes(design, *_SIZES[style])


def save_model(model: PhraseModel, path: str | Path, method: str) -> None:
    listeners = {style: listener for style, listener in vars(model).items() if listener}
    arrays = {
        f"{style}.{name}": array
        for style, listener in listeners.items()
        for name, array in listener.weights.items()
    }
    settings = {style: _settings(listener) for style, listener in listeners.items()}
    save_weights(path, f"{method} phrases", FORMAT_VERSION, arrays, settings)


def load_model(path: str | Path, method: str) -> PhraseModel:
    try:
        stored = load_weights(path, f"{method} phrases", FORMAT_VERSION, _UPGRADES)
        return PhraseModel(**{style: _listener(style, stored) for style in stored.settings})
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise SymsegError(f"{path}: a damaged model file") from error


@dataclass(frozen=True)
class LearnedSegmenter:
    model: PhraseModel
    granularity: float

    def __call__(self, pieces: Sequence[Piece]) -> list[Segmentation]:
        return self.model.segment(pieces, self.granularity)

    def steps(self, piece: Piece) -> Steps[Segmentation]:
        return self.model.steps(piece, self.granularity)

    @property
    def hears_textures(self) -> bool:
        return self.model.texture is not None


def segmenter(method: str, shipped: Path, options: Options) -> LearnedSegmenter:
    if options.settings:
        raise SymsegError(f"the method '{method}' has no setting '{next(iter(options.settings))}'")
    if not abs(options.granularity) <= _WIDEST_GRANULARITY:
        raise SymsegError(f"granularity must lie within {_WIDEST_GRANULARITY:g} of 0")
    return LearnedSegmenter(load_model(options.model or shipped, method), options.granularity)


def _settings(listener: Listener) -> dict[str, Any]:
    return {
        "design": listener.design,
        "temperature": listener.temperature,
        "calibration": listener.calibration,
    }


def _listener(style: str, stored: Weights) -> Listener:
    settings: dict[str, Any] = stored.settings[style]
    scout, judge, knots, *sizes = settings["design"]
    design = Design(scout and _stack(*scout), _stack(*judge), tuple(knots), *sizes)
    if not design.is_sound:
        raise ValueError("design")
    weights: Arrays = {}
    for name, shape in shapes_of(style, design).items():
        for key, wanted in ((name, shape), (f"{name}_bias", shape[1:])):
            array = weights[key] = stored.arrays[f"{style}.{key}"].astype(np.float32, copy=False)
            if array.shape != wanted or not np.isfinite(array).all():
                raise ValueError(key)
    temperature, (slope, offset) = settings["temperature"], settings["calibration"]
    if not (temperature > 0 and math.isfinite(temperature + slope + offset)):
        raise ValueError("calibration")
    return Listener(design, weights, temperature, (slope, offset))


def _stack(width: int, hidden: int, message: int, reaches: Sequence[int]) -> Stack:
    return Stack(width, hidden, message, tuple(reaches))


def _from_format_2(old: Weights) -> Weights:
    """Its networks have no scout, and that for lines gives the later cues no weight."""
    _add_later_cues(old.arrays, f"{LINE}.input")
    for settings in old.settings.values():
        sizes = settings["design"]
        judge = Stack(*map(sizes.pop, Stack._fields))
        settings["design"] = Design(None, judge, **sizes)
    return old


def _from_format_1(old: Weights) -> Weights:
    """It is a line's network that gives the later cues no weight, with a layer for each head."""
    arrays = dict(old.arrays)
    ends = [f"{end}_{of}" for end in ("first", "last") for of in ("length", "duration", "match")]
    for suffix in ("", "_bias"):
        heads = [arrays.pop(name + suffix) for name in ("boundary", *ends)]
        arrays[f"heads{suffix}"] = np.concatenate(heads, axis=-1)
    _add_later_cues(arrays, "input")
    line = _settings(Listener(FORMAT_1, arrays, old.settings["temperature"]))
    return Weights({f"{LINE}.{name}": own for name, own in arrays.items()}, {LINE: line})


def _add_later_cues(arrays: Arrays, name: str) -> None:
    arrays[name] = np.pad(arrays[name], ((0, MELODY_CUES - len(arrays[name])), (0, 0)))


_UPGRADES = {1: _from_format_1, 2: _from_format_2}
