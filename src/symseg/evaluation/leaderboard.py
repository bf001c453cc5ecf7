"""The leaderboard: every method on every corpus, under each of the corpus's conventions."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from symseg.corpora.census import Census
from symseg.corpora.corpus import load_corpus
from symseg.corpora.store import read_corpus
from symseg.evaluation.predictions import stored_predictions
from symseg.evaluation.tally import Tally
from symseg.methods import load_method

Runs = Mapping[tuple[str, str], str | Path]
_PLACE = ["task", "corpus", "group", "level", "convention"]


def corpus_scores(
    task: Any, census: Census, corpus: str | Path, runs: Runs
) -> Iterator[dict[str, Any]]:
    """`runs` gives the stored predictions of each method and model."""
    unseen = {run: path for run, path in runs.items() if run[1] != census.corpus}
    for split in census.scored_splits:
        # A model that was trained here has seen all but the test pieces.
        yield from _split_scores(task, census, corpus, split, runs if split == "test" else unseen)


def model_name(task: Any, method: str, model: str) -> str:
    """Empty for a method that has no model."""
    if model != "shipped":
        return f"trained on {model}"
    return model if hasattr(load_method(task, method), "train") else ""


def _split_scores(
    task: Any, census: Census, corpus: str | Path, split: str, runs: Runs
) -> Iterator[dict[str, Any]]:
    assert census.protocol
    stored = {run: {p.record["source"]: p for p in stored_predictions(runs[run])} for run in runs}
    found = {str(run): {name: p.found for name, p in stored[run].items()} for run in runs}
    tally = Tally(read_corpus(corpus, [split]), found, census.protocol)
    for group in sorted(tally.groups, key=lambda group: (group != census.main_group, group)):
        for level in tally.levels:
            for (method, model), predictions in stored.items():
                for convention in tally.conventions_of(str((method, model)), group, level):
                    score = tally.score(str((method, model)), convention, group, level=level)
                    yield {
                        "task": task,
                        "corpus": census.corpus,
                        "group": group if len(tally.groups) > 1 else "",
                        "level": level,
                        "method": method,
                        "model": model_name(task, method, model),
                        "convention": convention,
                        "precision": score.precision,
                        "recall": score.recall,
                        "f_score": score.f_score,
                        "f_score_low": score.f_low,
                        "f_score_high": score.f_high,
                        "pieces": score.pieces,
                        "failed": sum(bool(predictions[name].error) for name in tally.ids(group)),
                        "split": split,
                        "labels": load_method(task, method).LABELS,
                        "music": census.title,
                    }


def read_scores(paths: Iterable[str | Path]) -> pd.DataFrame:
    texts = dict.fromkeys([*_PLACE, "method", "model", "labels", "music"], str)
    tables = [pd.read_csv(path, dtype=texts, keep_default_na=False) for path in paths]
    return pd.concat(tables, ignore_index=True)


def compact(scores: pd.DataFrame) -> pd.DataFrame:
    """F under each corpus's first convention, with a column for each method and model."""
    first = scores.groupby(["task", "corpus"])["convention"].transform("first")
    rows = scores[scores["convention"] == first]
    is_trained = rows["model"].str.startswith("trained")
    rows = rows.assign(run=rows["method"].mask(is_trained, rows["method"] + ", " + rows["model"]))
    table = rows.pivot_table(
        "f_score", [*_PLACE, "music", "split", "pieces"], "run", sort=False
    ).reset_index()
    published = [_best_published(*place) for place in table[_PLACE].to_numpy()]
    return table.join(pd.DataFrame(published, columns=["published", "published_source"]))


def _best_published(
    task: str, corpus: str, group: str, _: str, convention: str
) -> tuple[float | None, str | None]:
    figures = [
        (figure.f_score, f"{figure.method}, {figure.source}")
        for figure in load_corpus(corpus).published
        if (figure.task, figure.group, figure.convention) == (task, group, convention)
    ]
    return max(figures, default=(None, None))
