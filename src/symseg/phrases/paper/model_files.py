"""Trained next-frame models on disk."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import torch

from symseg.core.weights import Weights, load_weights, save_weights
from symseg.phrases.paper.curve_files import Curve
from symseg.phrases.paper.frames import Frames
from symseg.phrases.paper.lstm import (
    Architecture,
    NextFrameModel,
    Pipeline,
    best_device,
    encode,
    loss_curves,
)

_KIND, FORMAT_VERSION = "phrases/lstm", 1


class Predictor(NamedTuple):
    model: NextFrameModel
    pipeline: Pipeline

    def curves(self, songs: Collection[Frames]) -> list[Curve]:
        losses = loss_curves(self.model, [encode(song, self.pipeline) for song in songs])
        return [Curve(loss, song.note_frames) for loss, song in zip(losses, songs, strict=True)]


def save_model(
    path: str | Path, model: NextFrameModel, architecture: Architecture, pipeline: Pipeline
) -> None:
    arrays = {name: tensor.cpu().numpy() for name, tensor in model.state_dict().items()}
    settings = {"architecture": architecture._asdict(), "pipeline": pipeline}
    save_weights(path, _KIND, FORMAT_VERSION, arrays, settings)


def read_model(path: str | Path) -> Weights:
    return load_weights(path, _KIND, FORMAT_VERSION)


def build_predictor(arrays: Mapping[str, Any], settings: Mapping[str, Any]) -> Predictor:
    model = NextFrameModel(Architecture(**settings["architecture"]))
    model.load_state_dict({name: torch.tensor(array) for name, array in arrays.items()})
    return Predictor(model.to(best_device()), settings["pipeline"])
