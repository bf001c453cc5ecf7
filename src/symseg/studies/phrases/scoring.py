"""What the tables about phrase methods share: songs, scores and their provenance."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from symseg.core.errors import SymsegError
from symseg.core.tables import Row, write_table
from symseg.corpora.entry import Entry
from symseg.corpora.prepared import as_seen
from symseg.corpora.store import read_corpus
from symseg.evaluation.metrics import bootstrap_f, paper, strict
from symseg.evaluation.phrase_counts import count_phrases
from symseg.methods import Segmenter
from symseg.phrases.learned.model import PhraseModel
from symseg.phrases.learned.model_file import load_model
from symseg.piece import Ints


def labelled_songs(path: str | Path, split: str) -> list[Entry]:
    """The songs of one split, or of "all", that have phrase marks, as methods see them."""
    entries = read_corpus(path, [split])
    if songs := [as_seen(entry, "phrases") for entry in entries if entry.reference is not None]:
        return songs
    raise SymsegError(f"{path}: no labelled songs" + f" in the {split} split" * (split != "all"))


def load_models(paths: Mapping[str, str]) -> dict[str, PhraseModel]:
    return {name: load_model(paths[name], name) for name in ("unsupervised", "supervised")}


def write_scores(path: str | Path, rows: Iterable[Row], corpus: str, split: str) -> None:
    write_table(path, ({**row, "corpus": corpus, "split": split} for row in rows))


def count_with(segment: Segmenter, songs: Sequence[Entry]) -> Ints:
    """Hits, predictions and references for each song. The method gets the pieces alone."""
    pieces = [song.piece for song in songs]
    found = zip(pieces, segment(pieces), strict=True)
    return count_phrases(songs, [piece.note_at(result.quarters) for piece, result in found])


def summary(counts: Ints) -> dict[str, Any]:
    """F under both conventions, with the interval of the first."""
    scores, (low, high) = paper(counts), bootstrap_f(counts, paper)
    return {
        "paper_f_score": scores.f_score,
        "paper_f_score_low": low,
        "paper_f_score_high": high,
        "paper_precision": scores.precision,
        "paper_recall": scores.recall,
        "strict_f_score": strict(counts).f_score,
    }
