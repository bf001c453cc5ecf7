"""Tables that train further models: fewer labels, fewer cues and other traditions."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from scipy.optimize import brentq

from symseg.core.tables import Row
from symseg.corpora.entry import Entry
from symseg.evaluation.phrase_counts import count_phrases
from symseg.phrases.learned.learning import (
    adapt_to_labels,
    by_tradition,
    learn_from_labels,
    learn_without_labels,
)
from symseg.phrases.learned.melody import hear
from symseg.phrases.learned.melody_cues import CUE_GROUPS
from symseg.phrases.learned.model import PhraseModel, likely_starts
from symseg.phrases.learned.teacher import MelodyEvidence, PhraseRuleSettings, habits_of
from symseg.piece import Floats, Ints
from symseg.studies.phrases.scoring import count_with, summary

# Each rule of thumb, with the further settings that belong to it.
_RULES = {
    "rest": ("common_rests", "long_rest"),
    **dict.fromkeys(("long_note", "downbeat", "repeat", "even_bars"), ()),
    "under_two_bars": ("uneven_corpus",),
    "twin": (),
}
_FEW_LABELS = 30


def draw_songs(songs: Sequence[Entry], count: int, draw: int) -> list[Entry]:
    """A random sample, which holds the smaller samples of the same draw."""
    return [songs[index] for index in np.random.default_rng(draw).permutation(len(songs))[:count]]


def label_curve(
    train: Sequence[Entry],
    test: Sequence[Entry],
    models: Mapping[str, PhraseModel],
    sizes: Sequence[int],
    draws: int,
    max_steps: int,
) -> Iterator[Row]:
    """`unsupervised` adapted to so many labelled songs. The draws of a size are averaged."""

    def row(size: int, counts: Sequence[Ints]) -> Row:
        each = [summary(one) for one in counts]
        scores = [one["paper_f_score"] for one in each]
        return {
            "labelled_songs": size,
            **{column: float(np.mean([one[column] for one in each])) for column in each[0]},
            "draws": len(each),
            "worst_draw": min(scores),
            "best_draw": max(scores),
            "songs": len(test),
        }

    start = models["unsupervised"]
    yield row(0, [count_with(start.segment, test)])
    for size in sorted(size for size in sizes if size < len(train)):
        samples = [draw_songs(train, size, draw) for draw in range(draws)]
        adapted = [adapt_to_labels(start, sample, max_steps) for sample in samples]
        yield row(size, [count_with(model.segment, test) for model in adapted])
    yield row(len(train), [count_with(models["supervised"].segment, test)])


def cue_ablation(train: Sequence[Entry], test: Sequence[Entry], steps: int) -> Iterator[Row]:
    """The network, trained anew without each group of cues."""
    for without in [(), *((group,) for group in CUE_GROUPS)]:
        model = learn_from_labels(train, steps, without=without)
        counts = count_with(model.segment, test)
        name = without[0] if without else "nothing"
        yield {"model": "supervised", "without": name, **summary(counts), "songs": len(test)}


def rule_ablation(test: Sequence[Entry]) -> Iterator[Row]:
    """The rules of thumb without each rule, but held to as many phrases as with all of them."""
    songs = [MelodyEvidence(hear(song.piece)) for song in test]
    habits = habits_of(song.melody for song in songs)

    def starts(changes: Mapping[str, float], boundary: float) -> list[Floats]:
        return [
            song.weigh(PhraseRuleSettings(boundary, **changes), habits).starts for song in songs
        ]

    def surplus(boundary: float, changes: Mapping[str, float]) -> float:
        return float(np.concatenate(starts(changes, boundary)).sum() - phrases)

    phrases = np.concatenate(starts({}, PhraseRuleSettings().boundary)).sum()
    for rule in ("nothing", *_RULES):
        changes = dict.fromkeys((rule, *_RULES[rule]), 0.0) if rule in _RULES else {}
        found = starts(changes, brentq(surplus, -8, 6, (changes,), xtol=0.01))
        counts = count_phrases(
            test, [likely_starts(song, PhraseRuleSettings().threshold) for song in found]
        )
        yield {"model": "rules of thumb", "without": rule, **summary(counts), "songs": len(test)}


def traditions(
    songs: Sequence[Entry], models: Mapping[str, PhraseModel], max_steps: int
) -> Iterator[Row]:
    """Each method as trained elsewhere, and after adapting to the tradition's training songs."""
    for tradition in sorted({song.group for song in songs}):
        train, test = (
            [song for song in songs if (song.group, song.split) == (tradition, split)]
            for split in ("train", "test")
        )
        if not train or not test:
            continue
        few = draw_songs(train, _FEW_LABELS, 0)
        unlabelled = learn_without_labels(by_tradition(train), max_steps, models["unsupervised"])
        labelled = adapt_to_labels(models["supervised"], few, max_steps)
        for method, model, seen, labels in (
            ("unsupervised", models["unsupervised"], 0, 0),
            ("unsupervised", unlabelled, len(train), 0),
            ("supervised", models["supervised"], 0, 0),
            ("supervised", labelled, len(few), len(few)),
        ):
            yield {
                "tradition": tradition,
                "method": method,
                "adapted_to_songs": seen,
                "with_labels": labels,
                **summary(count_with(model.segment, test)),
                "songs": len(test),
            }
