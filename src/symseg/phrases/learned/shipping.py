"""The recipe for the models that ship in the package."""

import logging
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from symseg.corpora.entry import Entry
from symseg.corpora.essen import MAIN_GROUP, abc_sources, kern_sources, read_sources
from symseg.phrases.learned.learning import by_tradition, learn_from_labels, learn_without_labels
from symseg.phrases.learned.model import PhraseModel

_STEPS = {"unsupervised": 1500, "supervised": 6000}
_log = logging.getLogger(__name__)


def read_editions(kern_archive: str | Path) -> list[Entry]:
    """The kern edition, and the ABC edition with the training songs that kern lacks."""
    kern, _ = read_sources("kern", kern_sources(kern_archive))
    abc, _ = read_sources("abc", abc_sources())
    in_kern = (MAIN_GROUP, "chinese")
    return kern + [song for song in abc if song.split == "test" or song.group not in in_kern]


def distinct_songs(entries: Sequence[Entry], split: str) -> list[Entry]:
    """The split's songs, each tune once, and none that is also a test tune under another id."""
    seen = {_tune(entry) for entry in entries if entry.split == "test"}
    songs = []
    for entry in entries:
        if entry.split == split and _tune(entry) not in seen:
            seen.add(_tune(entry))
            songs.append(entry)
    return songs


def train_shipped(method: str, entries: Sequence[Entry]) -> PhraseModel:
    train = distinct_songs(entries, "train")
    _log.info("Training songs: %s", dict(Counter(song.group for song in train)))
    if method == "unsupervised":
        return learn_without_labels(by_tradition(train), _STEPS[method])
    return learn_from_labels(train, _STEPS[method], distinct_songs(entries, "validation"))


def _tune(entry: Entry) -> bytes:
    return np.diff(entry.piece.pitch).tobytes()
