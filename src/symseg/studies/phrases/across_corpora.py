"""Score a model on every corpus. Nothing here imports torch, which would double the memory."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from symseg.core.spool import Spool
from symseg.core.tables import Row
from symseg.corpora.corpus import load_corpus
from symseg.corpora.entry import Entry
from symseg.corpora.store import read_corpus
from symseg.evaluation.predictions import predict_with
from symseg.evaluation.tally import Tally
from symseg.phrases.learned.model import PhraseModel
from symseg.phrases.learned.model_file import LearnedSegmenter

Tests = Mapping[str, Sequence[Entry]]  # by corpus


def read_tests(paths: Iterable[str]) -> Tests:
    """From stored corpora, whose folders have their names."""
    return {Path(path).parent.name: Spool(read_corpus(path, ["test"])) for path in paths}


def scores_of(model: PhraseModel, tests: Tests) -> Iterator[Row]:
    """Under each corpus's main convention. A calibrated mean confidence equals the precision."""
    for corpus, entries in tests.items():
        protocol = load_corpus(corpus).tasks["phrases"]
        assert protocol
        answers = predict_with("phrases", entries, LearnedSegmenter(model, 0.0))
        found = {answer.record["source"]: answer for answer in answers}
        tally = Tally(entries, {"": {name: own.found for name, own in found.items()}}, protocol)
        for group in tally.groups:
            convention = protocol.conventions[0]
            score = tally.score("", convention, group)
            hits, predicted, _ = tally.counts("", convention, group).sum(axis=0)
            records = (found[name].record.get("boundaries", ()) for name in tally.ids(group))
            confidences = [boundary["confidence"] for own in records for boundary in own]
            yield {
                "corpus": corpus,
                "group": group,
                "convention": convention,
                "pieces": score.pieces,
                "failed": sum(bool(found[name].error) for name in tally.ids(group)),
                "f_score": score.f_score,
                "f_score_low": score.f_low,
                "f_score_high": score.f_high,
                "percent_expected": 100 * float(np.mean(confidences or [np.nan])),
                "percent_correct": 100 * hits / max(predicted, 1),
                "split": "test",
            }
