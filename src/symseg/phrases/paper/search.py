"""The grid search over learning rate, batch size and sequence length."""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from symseg.phrases.paper.frames import Frames
from symseg.phrases.paper.lstm import Architecture
from symseg.phrases.paper.training import LstmRecipe, train


def search_grid(
    songs: Sequence[Frames],
    validation: Sequence[Frames],
    architecture: Architecture,
    search: Mapping[str, Any],
    epochs: int,
) -> list[dict[str, Any]]:
    """Each recipe of the config's `phrases.search` with its validation loss, the best first.

    The loss decides, not F, so that the models depend on no label and no peak setting.
    """
    order = np.random.default_rng(0).permutation(len(songs))
    sample = [songs[index] for index in order[: search["songs"]]]
    results = []
    for point in itertools.product(*(search[name] for name in LstmRecipe._fields)):
        recipe = LstmRecipe(*point)
        _, loss = train(sample, validation, architecture, recipe, "one_key", 0, epochs)
        results.append({"recipe": recipe._asdict(), "validation_loss": loss})
    return sorted(results, key=lambda result: result["validation_loss"])
