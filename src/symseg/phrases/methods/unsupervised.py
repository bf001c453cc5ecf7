"""A network that scores whole phrases, taught by rules of thumb that fit themselves to a corpus."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from symseg.corpora.entry import Entry
from symseg.methods import Options, Segmenter
from symseg.phrases.learned.model_file import SHIPPED, load_model, save_model, segmenter

LABELS = "settings"
_MODEL = SHIPPED / "phrases-unsupervised.safetensors"


def build(options: Options) -> Segmenter:
    return segmenter("unsupervised", _MODEL, options)


def train(entries: Sequence[Entry], path: Path) -> None:
    """Adapt the shipped model to these songs, whose references are never read."""
    from symseg.phrases.learned.learning import by_tradition, learn_without_labels  # imports torch

    start = load_model(_MODEL, "unsupervised")
    save_model(learn_without_labels(by_tradition(entries), start=start), path, "unsupervised")


def fit(
    read_entries: Callable[[], Iterable[Entry]], path: Path, settings: Mapping[str, Any]
) -> None:
    from symseg.phrases.learned.learning import by_tradition, learn_without_labels

    songs = (song for song in read_entries() if song.split == "train")
    save_model(learn_without_labels(by_tradition(songs), settings["steps"]), path, "unsupervised")
