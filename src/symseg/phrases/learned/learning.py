"""Learn a model from a corpus, with its labels or without."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from symseg.core.choices import LINE, TEXTURE
from symseg.core.errors import SymsegError
from symseg.core.spool import Spool
from symseg.corpora.entry import Entry
from symseg.phrases.learned.calibration import Trial, calibrated
from symseg.phrases.learned.design import SMALL, Design
from symseg.phrases.learned.listener import Listener
from symseg.phrases.learned.melody import hear
from symseg.phrases.learned.model import PhraseModel, likely_starts
from symseg.phrases.learned.model_file import shapes_of
from symseg.phrases.learned.network import initial_weights
from symseg.phrases.learned.teacher import MelodyEvidence, PhraseRuleSettings, habits_of
from symseg.phrases.learned.texture_lessons import passages_of
from symseg.phrases.learned.training import PhraseLesson, Pool, Schedule, fit
from symseg.phrases.learned.variation import songs_of
from symseg.phrases.learned.windows import line_windows
from symseg.phrases.references import reference_notes
from symseg.piece import Piece

_ADAPTING_EPOCHS = 20
_FEWEST_ADAPTING_STEPS = 80
_ADAPTING_RATE = 2e-3
_HALF_TRUSTED_PIECES = 500
_STEPS = 1500
# Much noise keeps the network from copying the rules of thumb, mistakes and all.
_NOISE, PUPIL_NOISE = 0.2, 0.25
# For a new network for lines. Chosen on validation.
LINE_SCHEDULE = Schedule(_STEPS, noise=0.11, rate=8e-3, weight_decay=0.25)


def learn_without_labels(
    traditions: Mapping[str, Sequence[Piece]], steps: int = _STEPS, start: PhraseModel | None = None
) -> PhraseModel:
    """The rules of thumb are fitted to each tradition, and the network learns from their output.

    Adapting a `start` stops short of `steps` if the songs are few.
    """
    taught = [Spool(rule_trials(pieces)) for pieces in traditions.values()]
    design = start.line.design if start else SMALL
    lessons = taught_lessons(chain(*taught), design)
    line = _learn(LINE, lessons, Schedule(steps, PUPIL_NOISE), start.line if start else None)
    return PhraseModel(calibrated(line, taught))


def learn_from_labels(
    entries: Iterable[Entry],
    steps: int = _STEPS,
    validation: Iterable[Entry] = (),
    without: tuple[str, ...] = (),
) -> PhraseModel:
    """A small network for lines. Without `validation` songs it is not calibrated."""
    schedule = LINE_SCHEDULE._replace(steps=steps)
    line = _learn(LINE, lessons_of(entries, SMALL), schedule, None, without)
    return PhraseModel(calibrated(line, [Spool(map(labelled_trial, validation))]))


def adapt_to_labels(
    start: PhraseModel, entries: Sequence[Entry], steps: int = _STEPS
) -> PhraseModel:
    """Each network learns from the pieces of its style, for fewer `steps` if they are few."""
    by_style: dict[str, Spool[Entry]] = defaultdict(Spool)
    for entry in entries:
        by_style[LINE if entry.piece.texture is None else TEXTURE].append(entry)
    adapted = {}
    for style, own in (by_style or {LINE: Spool()}).items():
        old = vars(start)[style]
        new = _learn(style, lessons_of(own, old.design), Schedule(steps, _NOISE), old).weights
        # Few pieces pull the weights too far, so go only part of the way.
        share = (1 + len(own) / (len(own) + _HALF_TRUSTED_PIECES)) / 2
        weights = {name: was + share * (new[name] - was) for name, was in old.weights.items()}
        adapted[style] = replace(old, weights=weights)
    return replace(start, **adapted)


def learn_anew(
    style: str,
    design: Design,
    pools: Sequence[Pool],
    schedule: Schedule,
    without: tuple[str, ...] = (),
) -> Listener:
    start = initial_weights(shapes_of(style, design), schedule.seed)
    return Listener(design, fit(design, start, pools, schedule, without), without=without)


def by_tradition(entries: Iterable[Entry]) -> dict[str, Spool[Piece]]:
    """The pieces alone: the references go no further than this."""
    traditions: dict[str, Spool[Piece]] = defaultdict(Spool)
    for entry in entries:
        traditions[entry.group].append(entry.piece)
    return traditions


def lessons_of(entries: Iterable[Entry], design: Design) -> Iterator[PhraseLesson]:
    for entry in entries:
        piece, starts = entry.piece, reference_notes(entry)
        if piece.texture is None:
            yield from songs_of(piece, starts, design)
        else:
            yield from passages_of(piece.texture, piece.onset[starts], design)


def labelled_trial(entry: Entry) -> Trial:
    starts = np.isin(np.arange(len(entry.piece)), reference_notes(entry))
    return Trial(entry.piece, starts.astype(float))


def rule_trials(pieces: Sequence[Piece]) -> Iterator[Trial]:
    """What the rules of thumb make of each note, once they are fitted to these pieces."""
    if not any(map(len, pieces)):
        return
    habits = habits_of(
        hear(piece, window.heard) for piece in pieces for window in line_windows(piece, SMALL)
    )
    for piece in pieces:
        starts = np.zeros(len(piece))
        for window in line_windows(piece, SMALL):
            evidence = MelodyEvidence(hear(piece, window.heard))
            starts[window.kept] = window.keep(evidence.weigh(PhraseRuleSettings(), habits).starts)
        yield Trial(piece, starts)


def taught_lessons(trials: Iterable[Trial], design: Design) -> Iterator[PhraseLesson]:
    for piece, starts in trials:
        yield from songs_of(piece, likely_starts(starts, PhraseRuleSettings().threshold), design)


def _learn(
    style: str,
    lessons: Iterable[PhraseLesson],
    schedule: Schedule,
    start: Listener | None,
    without: tuple[str, ...] = (),
) -> Listener:
    lessons = list(lessons)
    if not any(lesson.size > 1 for lesson in lessons):
        raise SymsegError("no melodies to train on")
    if start is None:
        return learn_anew(style, SMALL, [Pool(lessons)], schedule, without)
    units = sum(lesson.size for lesson in lessons)
    warranted = _FEWEST_ADAPTING_STEPS + _ADAPTING_EPOCHS * units // schedule.units
    gentle = schedule._replace(
        steps=min(schedule.steps, warranted), rate=_ADAPTING_RATE, adapts=True
    )
    return replace(start, weights=fit(start.design, start.weights, [Pool(lessons)], gentle))
