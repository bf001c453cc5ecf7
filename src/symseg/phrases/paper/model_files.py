"""Trained next-frame models on disk. Only building one imports torch."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from symseg.core.weights import Weights, load_weights, save_weights

if TYPE_CHECKING:
    from symseg.phrases.paper.lstm import Architecture, NextFrameModel, Pipeline, Predictor

_KIND, FORMAT_VERSION = "phrases/lstm", 1


def save_model(
    path: str | Path, model: "NextFrameModel", architecture: "Architecture", pipeline: "Pipeline"
) -> None:
    arrays = {name: tensor.cpu().numpy() for name, tensor in model.state_dict().items()}
    settings = {"architecture": architecture._asdict(), "pipeline": pipeline}
    save_weights(path, _KIND, FORMAT_VERSION, arrays, settings)


def read_model(path: str | Path) -> Weights:
    return load_weights(path, _KIND, FORMAT_VERSION)


def build_predictor(arrays: Mapping[str, Any], settings: Mapping[str, Any]) -> "Predictor":
    import torch

    from symseg.phrases.paper.lstm import Architecture, NextFrameModel, Predictor, best_device

    model = NextFrameModel(Architecture(**settings["architecture"]))
    model.load_state_dict({name: torch.tensor(array) for name, array in arrays.items()})
    return Predictor(model.to(best_device()), settings["pipeline"])
