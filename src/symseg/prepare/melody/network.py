"""Two small networks, which choose the melody's track and the passages in which others take over.

Each scores a few options, and sees each beside the best of them all. The same code runs on NumPy
arrays to predict and on torch tensors to train.
"""

from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from symseg.core.errors import SymsegError
from symseg.core.weights import load_weights, save_weights
from symseg.prepare.melody.cues import PASSAGE_CUES, TRACK_CUES

Network = Mapping[str, Any]

SHIPPED = Path(__file__).with_name("melody_finder.safetensors")
_KIND, _VERSION = "melody/finder", 1
_WIDTH = 64
SHAPES = {
    f"{choice}.{name}": shape
    for choice, cues in {"track": TRACK_CUES, "passage": PASSAGE_CUES}.items()
    for name, shape in {
        "centre": (cues,),
        "scale": (cues,),
        "cues": (cues, _WIDTH),
        "cues_bias": (_WIDTH,),
        "own": (_WIDTH, _WIDTH),
        "rivals": (_WIDTH, _WIDTH),
        "own_bias": (_WIDTH,),
        "score": (2 * _WIDTH,),
        "score_bias": (1,),
    }.items()
}


def forward(
    network: Network,
    choice: str,
    cues: Any,
    strongest: Callable[[Any], Any] = lambda values: values.max(axis=0),
    dropout: Callable[[Any], Any] = lambda values: values,
) -> Any:
    """A logit for each row of cues. `strongest` gives each row the maximum over its rivals."""

    def part(name: str) -> Any:
        return network[f"{choice}.{name}"]

    given = ((cues - part("centre")) * part("scale")).clip(-5, 5)
    own = (dropout(given) @ part("cues") + part("cues_bias")).clip(min=0)
    compared = dropout(own) @ part("own") + (strongest(own) - own) @ part("rivals")
    compared = (compared + part("own_bias")).clip(min=0)
    score = part("score")
    return own @ score[:_WIDTH] + dropout(compared) @ score[_WIDTH:] + part("score_bias")


def save_network(path: str | Path, network: Network, facts: Mapping[str, Any]) -> None:
    """`facts` says what it was trained on."""
    halved = {name: array.astype(np.float16) for name, array in network.items()}
    save_weights(path, _KIND, _VERSION, halved, facts)


@cache
def load_network(path: str | Path = SHIPPED) -> Network:
    arrays = load_weights(path, _KIND, _VERSION).arrays
    if {name: array.shape for name, array in arrays.items()} != SHAPES:
        raise SymsegError(f"{path}: a damaged model file")
    return {name: array.astype(np.float32) for name, array in arrays.items()}
