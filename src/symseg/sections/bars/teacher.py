"""A rule with five cues, a prior on lengths and ten settings. Its guesses stand in for labels
when the `unsupervised` method's networks are trained."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from symseg.core.decoding import marginals
from symseg.core.errors import SymsegError
from symseg.core.weights import load_weights, save_weights
from symseg.corpora.entry import Entry
from symseg.methods import Options
from symseg.piece import Floats, Ints, Singles
from symseg.prepare.grid.sounds import CRASHES
from symseg.sections.bars.grid import Grid, bar_grid, shifted, standard_scores
from symseg.sections.bars.naming import Vocabulary
from symseg.sections.bars.sectioning import (
    OPEN_LENGTH,
    BarScores,
    build_from_scorer,
    section_lengths,
)
from symseg.sections.bars.similarity import (
    CONTENT,
    bar_vectors,
    block_novelty,
    repeat_weights,
    runs,
    similarities,
    view_indices,
)
from symseg.sections.bars.targets import coarse_trust, marked_lines

_KIND, _VERSION = "sections/teacher", 1
_RHYTHM = view_indices("rhythm", "track_rhythm")
_PLAYERS = view_indices("tracks", "density", "register")
_DRUMS = view_indices("drum_kit", "drum_pattern")
_TUNING_STEPS = (0.4, 0.2, 0.1, 0.05)
_TUNING_STRETCHES_PER_GROUP = 300


class SectionRuleSettings(NamedTuple):
    """The defaults are only where tuning starts."""

    rhythm: float = 0.5  # the rhythm changes
    sound: float = 0.5  # the instruments, their registers or the drum pattern change
    repeat: float = 0.5  # a passage starts or ends that is also heard elsewhere
    accent: float = 0.5  # instruments enter, or a cymbal crashes
    split: float = 2.0  # the bar before is written as two
    echo: float = 0.5  # the share of evidence that a bar line takes from its repeats
    cost: float = 4.0  # of each boundary
    regularity: float = 1.0  # the reward for a multiple of 2, 4 and 8 bars
    log_length: float = 2.5  # of a typical section, in bars
    strictness: float = 0.5  # the cost of straying from that length


class BarEvidence(NamedTuple):
    cues: Floats  # a row for each of the first five settings
    echoes: Floats  # the same, averaged over each bar line's repeats
    lengths: Ints


def gather_evidence(grid: Grid, similarity: Singles) -> BarEvidence:
    novelty = block_novelty(similarity, (2, 4, 8)).mean(axis=1)
    rhythm, players, drums = (novelty[views].mean(axis=0) for views in (_RHYTHM, _PLAYERS, _DRUMS))
    content = similarity[CONTENT].mean(axis=0)
    eights = runs(similarity.mean(axis=0) ** 2, 0, 4, -8, -4)
    starts = (eights[:2].mean(axis=0) - eights[2:].mean(axis=0)).max(axis=0)
    edges = np.sqrt(np.square(np.subtract(*runs(content**2, 0, -4))).mean(axis=0))
    active = grid.table(grid.bar, grid.track, int(grid.track.max(initial=0)) + 1) > 0
    entries = np.sqrt((active & ~shifted(active, 1) & ~shifted(active, 2)).sum(axis=1))
    is_crash = grid.is_drum & np.isin(grid.pitch, CRASHES) & (grid.step == 0)
    crashes = np.bincount(grid.bar[is_crash], minlength=len(grid)) > 0
    cues = np.array(
        [
            standard_scores(rhythm),
            standard_scores(players) + standard_scores(drums),
            standard_scores(_peakedness(starts)) + standard_scores(_peakedness(edges)),
            standard_scores(entries) + standard_scores(1.0 * crashes),
            shifted(grid.was_split, 1),
        ]
    )
    (repeats,) = repeat_weights(*runs(content, 0))
    return BarEvidence(cues, cues @ repeats.T, section_lengths(grid))


def _peakedness(curve: Floats) -> Floats:
    padded = np.pad(curve, 1, "edge")
    return np.asarray(curve - (padded[2:] + padded[:-2]) / 2)


def line_probabilities(evidence: BarEvidence, settings: SectionRuleSettings) -> Floats:
    lines = np.array(settings[: len(evidence.cues)]) @ (
        evidence.cues + settings.echo * evidence.echoes
    )
    bars = np.arange(OPEN_LENGTH + 1)
    regular = ((bars % 2 == 0) / 2 + (bars % 4 == 0) + (bars % 8 == 0) / 2) * (bars > 0)
    stray = np.square(np.log(np.maximum(bars, 0.5)) - settings.log_length)
    prior = settings.regularity * regular - settings.strictness * stray
    prior[OPEN_LENGTH] = settings.regularity
    return marginals(lines[:, None] - settings.cost + prior[evidence.lengths]).starts


def with_guesses(entries: Iterable[Entry], settings: SectionRuleSettings) -> Iterator[Entry]:
    """The entries with the rule's boundaries in place of any reference."""

    def score(grid: Grid, similarity: Singles) -> BarScores:
        lines = line_probabilities(gather_evidence(grid, similarity), settings)[:, None]
        return BarScores(lines, np.ones_like(lines))

    segment = build_from_scorer(score, Options(), Vocabulary())
    for entry in entries:
        yield replace(entry, reference=segment([entry.piece])[0].quarters, reference_labels=None)


def tune(entries: Iterable[Entry]) -> SectionRuleSettings:
    """A coordinate search for the lowest log loss, in which each group counts the same."""
    cases: list[tuple[str, BarEvidence, NDArray[np.bool_]]] = []
    sizes: Counter[str] = Counter()
    for entry in entries:
        if entry.reference is not None and len(entry.piece):
            for grid, _ in bar_grid(entry.piece).windows():
                if sizes[entry.group] < _TUNING_STRETCHES_PER_GROUP:
                    evidence = gather_evidence(grid, similarities(bar_vectors(grid)))
                    cases.append((entry.group, evidence, marked_lines(grid, entry.reference)))
                    sizes[entry.group] += 1
    if not any(is_boundary[1:].any() for _, _, is_boundary in cases):
        raise SymsegError("no piece has section boundaries to tune on")

    def loss(settings: SectionRuleSettings) -> float:
        total = 0.0
        for group, evidence, is_boundary in cases:
            trust = coarse_trust(len(is_boundary))
            likelihood = np.abs(1 - is_boundary - line_probabilities(evidence, settings))
            total -= float(trust @ np.log(likelihood + 1e-3)) / sizes[group]
        return total

    best, lowest = SectionRuleSettings(), loss(SectionRuleSettings())
    for step in _TUNING_STEPS:
        for name in SectionRuleSettings._fields:
            for move in (step, -step):
                while True:
                    trial = best._replace(**{name: round(getattr(best, name) + move, 2)})
                    if (value := loss(trial)) >= lowest - 1e-3:
                        break
                    best, lowest = trial, value
    return best


def save_settings(path: str | Path, settings: SectionRuleSettings) -> None:
    save_weights(path, _KIND, _VERSION, {"settings": np.array(settings)})


def load_settings(path: str | Path) -> SectionRuleSettings:
    values = load_weights(path, _KIND, _VERSION).arrays.get("settings", np.empty(0))
    if values.shape != (len(SectionRuleSettings._fields),) or not np.isfinite(values).all():
        raise SymsegError(f"{path}: a damaged model file")
    return SectionRuleSettings(*values.tolist())
