"""Every phrase method on one corpus, by meter."""

from collections.abc import Iterable, Iterator, Mapping

from symseg.core.tables import Row
from symseg.corpora.corpus import Protocol
from symseg.corpora.entry import Entry
from symseg.corpora.prepared import view_of
from symseg.evaluation.metrics import r_value
from symseg.evaluation.tally import ALL, Tally
from symseg.methods import load_method
from symseg.phrases.meters import METER_GROUPS, meter_group
from symseg.segmentation import Segmentation


def leaderboard(
    songs: Iterable[Entry],
    runs: Mapping[str, Mapping[str, Segmentation]],
    milliseconds: Mapping[str, float],
) -> Iterator[Row]:
    """The best method first."""

    def meter_of(song: Entry) -> str:
        return meter_group(view_of(song, "phrases").piece)

    tally = Tally(songs, runs, Protocol(("paper", "strict")), meter_of)
    for name in sorted(runs, key=lambda name: -tally.score(name, "paper").f_score):
        for meter in (ALL, *(group for group in METER_GROUPS if group in tally.groups)):
            for convention in tally.conventions:
                score = tally.score(name, convention, meter)
                yield {
                    "method": name,
                    "labels": load_method("phrases", name).LABELS,
                    "meter": meter,
                    "convention": convention,
                    "precision": score.precision,
                    "recall": score.recall,
                    "f_score": score.f_score,
                    "r_value": r_value(score.precision, score.recall),
                    "f_score_low": score.f_low,
                    "f_score_high": score.f_high,
                    "songs": score.pieces,
                    "ms_per_song": milliseconds[name] if meter == ALL else None,
                }
