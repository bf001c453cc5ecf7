"""A network that scores whole phrases, trained on labelled songs."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from symseg.corpora.entry import Entry
from symseg.methods import Options, Segmenter
from symseg.phrases.learned.model import SHIPPED, PhraseModel, segmenter

LABELS = "training"
_MODEL = SHIPPED / "phrases-supervised.safetensors"


def build(options: Options) -> Segmenter:
    return segmenter("supervised", _MODEL, options)


def train(entries: Sequence[Entry], path: Path) -> None:
    """Adapt the shipped model to these labelled songs."""
    from symseg.phrases.learned.learning import learn_from_labels  # imports torch

    learn_from_labels(entries, start=PhraseModel.load(_MODEL, "supervised")).save(
        path, "supervised"
    )


def fit(
    read_entries: Callable[[], Iterable[Entry]], path: Path, settings: Mapping[str, Any]
) -> None:
    from symseg.phrases.learned.learning import learn_from_labels

    songs = list(read_entries())
    training, validation = ([s for s in songs if s.split == n] for n in ("train", "validation"))
    learn_from_labels(training, settings["steps"], validation).save(path, "supervised")
