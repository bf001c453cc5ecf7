"""Teach the section networks to find in a performance what they find in its score."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import cycle

import numpy as np

from symseg.corpora.asap_scores import Pairing
from symseg.corpora.entry import Entry
from symseg.corpora.retiming import annotated_pulse
from symseg.methods import Options
from symseg.prepare.grid.laying import TRACKED_GRID, lay_bars
from symseg.prepare.grid.pulse import Pulse
from symseg.prepare.grid.retiming import quarters_at
from symseg.prepare.grid.sounds import Sounds
from symseg.prepare.grid.tracker import track_throughout
from symseg.prepare.view import View
from symseg.sections.bars.examples import prepare_lessons
from symseg.sections.bars.network import SectionModel, build_predictor
from symseg.sections.bars.solo import in_two_hands
from symseg.sections.bars.targets import Annotation
from symseg.sections.bars.training import SectionRecipe, train_model
from symseg.segmentation import Segmentation

IMITATING = SectionRecipe(warm_up_passes=0, rounds=6, round_size=400, learning_rate=1e-3)
_MOST_PERFORMANCES = 3  # of a work
# The tracker has learnt these performances. At a wrong speed it errs as it does on new ones.
_STRETCHES = (0.62, 1.45, 0.7)


def imitate(
    pairings: Iterable[Pairing], teacher: SectionModel, recipe: SectionRecipe = IMITATING
) -> SectionModel:
    known: dict[str, Annotation] = {}

    def entries() -> Iterator[Entry]:
        for entry, annotation in _taught(pairings, teacher):
            known[entry.id] = annotation
            yield entry

    lessons = prepare_lessons(entries(), {"": 1}, lambda e: known[e.id], teacher.names)
    return train_model(lessons, recipe, teacher)


def _taught(
    pairings: Iterable[Pairing], teacher: SectionModel
) -> Iterator[tuple[Entry, Annotation]]:
    """The first performances of each work, with what the teacher finds in its score."""
    segment, stretches = build_predictor(teacher, Options()), cycle(_STRETCHES)
    performances: Counter[str] = Counter()
    in_score: dict[str, Annotation] = {}
    for pairing in pairings:
        work, entry = pairing.work, pairing.performance
        performances[work] += 1
        if performances[work] > _MOST_PERFORMANCES:
            continue
        if work not in in_score:
            in_score[work] = _as_annotation(segment([pairing.score])[0])
        in_file = in_score[work].moved(pairing.as_played).moved(partial(quarters_at, entry.piece))
        for number, view in enumerate(_barred(entry, next(stretches))):
            barred = Entry(f"{entry.id}#{number}", in_two_hands(view.piece), split="train")
            yield barred, in_file.moved(view.grid_from_file)


def _as_annotation(found: Segmentation) -> Annotation:
    assert found.finer
    names = tuple((name,) if name else () for name in found.names or [None])
    starts = found.quarters if found.names else np.empty(0)
    return Annotation(found.quarters, found.finer.quarters, name_starts=starts, names=names)


def _barred(entry: Entry, stretch: float) -> Iterator[View]:
    """Under its true bars, and under tracked ones."""
    piece, sounds = entry.piece, Sounds.of(entry.piece)
    stretched = sounds._replace(onset=stretch * sounds.onset, duration=stretch * sounds.duration)
    beats, numbers = track_throughout(stretched, has_click=True).pulse()
    for pulse in (annotated_pulse(entry), Pulse(beats / stretch, numbers)):
        downbeats, whole = np.flatnonzero(pulse.numbers == 1), View.whole(piece, played=True)
        yield lay_bars(whole, quarters_at(piece, pulse.seconds), downbeats, TRACKED_GRID)
