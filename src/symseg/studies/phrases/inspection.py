"""Tables about trained models: missing notation, granularity and calibration."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from symseg.core.tables import Row
from symseg.corpora.entry import Entry
from symseg.phrases.learned.melody import without_bars
from symseg.phrases.learned.model import PhraseModel
from symseg.phrases.references import reference_notes
from symseg.piece import Piece
from symseg.studies.phrases.scoring import count_with, summary

_GRANULARITIES = (-2.0, -1.0, 0.0, 1.0, 2.0)
_CONFIDENCE_BINS = (0.0, 0.6, 0.7, 0.8, 0.9, 0.97, 1.0)


def _bars_from_first_note(piece: Piece) -> Piece:
    if not piece.meters:
        return piece
    lines = np.arange(piece.onset[0], piece.end, piece.meters[0].bar_length)
    return replace(piece, bar_starts=lines, meters=piece.meters[:1])


_LOSSES: dict[str, Callable[[Piece], Piece]] = {
    "nothing": lambda piece: piece,
    "key": lambda piece: replace(piece, key=None),
    "meter": lambda piece: replace(piece, meters=()),
    "bar lines": lambda piece: replace(piece, bar_starts=piece.bar_starts[:0]),
    "key, meter and bar lines": lambda piece: replace(without_bars(piece), key=None),
    "the upbeat: bars counted from the first note": _bars_from_first_note,
    "rests: notes held through them": lambda piece: replace(
        piece, duration=piece.duration + np.roll(piece.rest_before, -1)
    ),
}


def missing_notation(songs: Sequence[Entry], models: Mapping[str, PhraseModel]) -> Iterator[Row]:
    for method, model in models.items():
        for missing, strip in _LOSSES.items():
            stripped = [replace(song, piece=strip(song.piece)) for song in songs]
            scores = summary(count_with(model.segment, stripped))
            yield {"method": method, "missing": missing, **scores, "songs": len(songs)}


def granularity(songs: Sequence[Entry], models: Mapping[str, PhraseModel]) -> Iterator[Row]:
    notes = sum(len(song.piece) for song in songs)
    for method, model in models.items():
        for value in _GRANULARITIES:
            counts = count_with(partial(model.segment, granularity=value), songs)
            yield {
                "method": method,
                "granularity": value,
                "notes_per_phrase": notes / float((counts[:, 1] + 1).sum()),
                **summary(counts),
                "songs": len(songs),
            }


def calibration(songs: Sequence[Entry], models: Mapping[str, PhraseModel]) -> Iterator[Row]:
    """How often the reported boundaries of each confidence are in the reference."""
    pieces = [song.piece for song in songs]
    for method, model in models.items():
        results = model.segment(pieces)
        confidence = np.concatenate([np.asarray(result.confidence) for result in results])
        correct = np.concatenate(
            [
                np.isin(song.piece.note_at(result.quarters), reference_notes(song))
                for song, result in zip(songs, results, strict=True)
            ]
        )
        bins = np.digitize(confidence, _CONFIDENCE_BINS[1:-1])
        for index in np.unique(bins):
            yield {
                "method": method,
                "confidence_from": _CONFIDENCE_BINS[index],
                "confidence_to": _CONFIDENCE_BINS[index + 1],
                "boundaries": int((bins == index).sum()),
                "percent_expected": 100 * float(confidence[bins == index].mean()),
                "percent_correct": 100 * float(correct[bins == index].mean()),
            }
