"""Every phrase method on one labelled corpus."""

import logging
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from symseg.core.errors import SymsegError
from symseg.core.tables import Row
from symseg.corpora.entry import Entry
from symseg.evaluation.metrics import bootstrap_f, paper
from symseg.methods import Options, build_segmenter, load_method, method_table
from symseg.phrases.meters import METER_GROUPS, meter_group
from symseg.studies.phrases.scoring import CONVENTIONS, count_with

_log = logging.getLogger(__name__)


def leaderboard(songs: Sequence[Entry], models: Mapping[str, str | Path]) -> Iterator[Row]:
    """The best method first. `models` names the files to use in place of shipped models."""
    results = []
    for name in method_table("phrases"):
        model = Path(models[name]) if name in models else None
        try:
            segment = build_segmenter("phrases", name, Options(model))
        except SymsegError as error:
            if model:
                raise
            _log.warning("%s is left out: %s", name, error)
            continue
        segment([songs[0].piece])  # loads and compiles, which the time leaves out
        began = time.process_time()
        counts = count_with(segment, songs)
        results.append((name, counts, 1000 * (time.process_time() - began) / len(songs)))

    groups = np.array([meter_group(song.piece) for song in songs])
    for name, counts, milliseconds in sorted(results, key=lambda result: -paper(result[1]).f_score):
        for meter in ("all", *(group for group in METER_GROUPS if group in groups)):
            chosen = counts if meter == "all" else counts[groups == meter]
            for convention, score in CONVENTIONS.items():
                low, high = bootstrap_f(chosen, score)
                yield {
                    "method": name,
                    "labels": load_method("phrases", name).LABELS,
                    "meter": meter,
                    "convention": convention,
                    **score(chosen)._asdict(),
                    "f_score_low": low,
                    "f_score_high": high,
                    "songs": len(chosen),
                    "ms_per_song": milliseconds if meter == "all" else None,
                }
