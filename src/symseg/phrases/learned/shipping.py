"""The recipe for the models that ship in the package."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from symseg.corpora.entry import Entry
from symseg.corpora.prepared import as_seen
from symseg.phrases.learned.learning import by_tradition, learn_from_labels, learn_without_labels
from symseg.phrases.learned.model import PhraseModel

_STEPS = {"unsupervised": 1500, "supervised": 6000}
_log = logging.getLogger(__name__)


def merge_editions(kern: Iterable[Entry], abc: Iterable[Entry]) -> list[Entry]:
    """The kern edition, and the traditions that only the ABC edition has."""
    songs = list(kern)
    groups = {song.group for song in songs}
    return songs + [song for song in abc if song.group not in groups]


def distinct_songs(entries: Sequence[Entry], split: str) -> list[Entry]:
    """The split's songs, each tune once."""
    songs: dict[bytes, Entry] = {}
    for entry in entries:
        if entry.split == split:
            songs.setdefault(_tune(entry), entry)
    return list(songs.values())


def train_shipped(method: str, entries: Sequence[Entry]) -> PhraseModel:
    train, validation = (
        [as_seen(song, "phrases") for song in distinct_songs(entries, split)]
        for split in ("train", "validation")
    )
    _log.info("Training songs: %s", dict(Counter(song.group for song in train)))
    if method == "unsupervised":
        return learn_without_labels(by_tradition(train), _STEPS[method])
    return learn_from_labels(train, _STEPS[method], validation)


def _tune(entry: Entry) -> bytes:
    return np.diff(entry.piece.pitch).tobytes()
