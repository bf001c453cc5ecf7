"""The paper's Tables 2 to 6, computed on the test split."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from symseg.core.tables import Row
from symseg.corpora.entry import Entry
from symseg.evaluation.metrics import Scores, bootstrap_f, paper, strict
from symseg.evaluation.phrase_counts import count_phrases
from symseg.phrases.meters import METER_GROUPS, meter_group
from symseg.phrases.references import in_split
from symseg.studies.paper import published
from symseg.studies.paper.predictions import PredictedStarts


class ScoreTables:
    def __init__(
        self, corpus: str, entries: Sequence[Entry], predictions: Mapping[str, PredictedStarts]
    ) -> None:
        self._source = {
            "source": "computed",
            "corpus": corpus,
            "split": "test",
            "convention": "paper",
        }
        self._songs = in_split(entries, "test")
        self._predictions = predictions

    def table2(self) -> Iterator[Row]:
        for name, (kind, scores, variant) in published.TABLE_2.items():
            if variant:
                row = self._scores(variant) | _published(scores) | self._source
            else:
                row = _as_floats(scores) | _published(scores) | {"source": "quoted"}
                row["corpus"] = "Essen, as in the paper"
            first = {column: row[column] for column in (*Scores._fields, "source")}
            yield {"model": name} | first | row | {"kind": kind}

    def table3(self) -> Iterator[Row]:
        for meter, scores in published.TABLE_3.items():
            yield (
                {"meter": meter}
                | self._scores("ensemble", meter)
                | _published(scores)
                | self._source
            )

    def table4(self) -> Iterator[Row]:
        return self._ablation(published.TABLE_4)

    def table5(self) -> Iterator[Row]:
        yield from self._ablation(published.TABLE_5)
        yield {"model": "Random curve with Bars,Pause"} | self._scores("random") | self._source

    def table6(self) -> Iterator[Row]:
        for index, meter in enumerate(METER_GROUPS):
            row: dict[str, Any] = {"meter": meter}
            details = {}
            for name, (f_scores, variant) in published.TABLE_6.items():
                scores = self._scores(variant, meter)
                row[name] = scores["f_score"]
                for column in ("strict_f_score", "f_score_low", "f_score_high"):
                    details[f"{name} {column}"] = scores[column]
                details[f"{name} published_f_score"] = f_scores[index]
            yield row | details | {"songs": scores["songs"]} | self._source

    def chosen_settings(self) -> Iterator[Row]:
        source = {"corpus": self._source["corpus"], "split": "validation"}
        for variant, predictions in self._predictions.items():
            for meter, settings in predictions.settings.items():
                yield {"variant": variant, "meter": meter} | source | settings

    def _ablation(self, table: Mapping[str, tuple[Scores, str]]) -> Iterator[Row]:
        for name, (scores, variant) in table.items():
            yield {"model": name} | self._scores(variant) | _published(scores) | self._source

    def _scores(self, variant: str, meter: str | None = None) -> dict[str, Any]:
        songs = [song for song in self._songs if meter in (None, meter_group(song.piece))]
        counts = count_phrases(songs, [self._predictions[variant].notes[song.id] for song in songs])
        low, high = bootstrap_f(counts, paper)
        return paper(counts)._asdict() | {
            "strict_f_score": strict(counts).f_score,
            "f_score_low": low,
            "f_score_high": high,
            "songs": len(songs),
        }


def _as_floats(scores: Scores) -> dict[str, Any]:
    return {name: float(value) for name, value in scores._asdict().items()}


def _published(scores: Scores) -> dict[str, Any]:
    return {f"published_{name}": value for name, value in _as_floats(scores).items()}
