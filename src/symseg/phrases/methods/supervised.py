"""Networks that score whole phrases, trained on labelled songs, solos and classical movements."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from symseg.core.spool import Spool
from symseg.corpora.entry import Entry
from symseg.methods import Options, Segmenter
from symseg.phrases.learned.model_file import SHIPPED, load_model, save_model, segmenter

LABELS = "training"
hears_textures = True
_MODEL = SHIPPED / "phrases-supervised.safetensors"


def build(options: Options) -> Segmenter:
    return segmenter("supervised", _MODEL, options)


def train(entries: Sequence[Entry], path: Path) -> None:
    """Adapt the shipped model to these labelled pieces."""
    from symseg.phrases.learned.learning import adapt_to_labels  # imports torch

    save_model(adapt_to_labels(load_model(_MODEL, "supervised"), entries), path, "supervised")


def fit(
    read_entries: Callable[[], Iterable[Entry]], path: Path, settings: Mapping[str, Any]
) -> None:
    from symseg.phrases.learned.learning import learn_from_labels

    lines = Spool(song for song in read_entries() if song.piece.texture is None)
    training = (song for song in lines if song.split == "train")
    validation = (song for song in lines if song.split == "validation")
    save_model(learn_from_labels(training, settings["steps"], validation), path, "supervised")
