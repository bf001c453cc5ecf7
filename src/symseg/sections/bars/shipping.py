"""Train the shipped `supervised` model, in two stages.

The first leaves out SLMS's pop songs, which are too few to bear many passes. So every fold of the
cross-validation can start from it too.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from symseg.corpora.duplicates import same_tunes
from symseg.corpora.entry import Entry
from symseg.corpora.store import read_corpus
from symseg.sections.bars.examples import Lesson
from symseg.sections.bars.mixture import INGREDIENTS, NAMES, SCARCE, mixed_lessons, of_corpus
from symseg.sections.bars.model_files import save_model
from symseg.sections.bars.network import LEVELS, NetworkSize, SectionModel
from symseg.sections.bars.training import SectionRecipe, train_model, untrained_model

EARLY = SectionRecipe(
    networks=1,
    size=NetworkSize(96, 24, 4),
    warm_up_passes=0,
    rounds=26,
    draws={group: each.early_draws for group, each in INGREDIENTS.items()},
    learning_rate=3e-3,
    orthogonal_steps=True,
    cue_dropout=0.25,
    weight_decay=0.4,
)
LATE = replace(
    EARLY,
    rounds=6,
    draws={group: each.late_draws for group, each in INGREDIENTS.items()},
    learning_rate=7e-4,
)


def _early_model(lessons: Sequence[Lesson], barred: Collection[str]) -> SectionModel:
    """`barred` are the pieces that share a tune with one of the scarce group."""
    others = [lesson for lesson in lessons if lesson.group != SCARCE and lesson.id not in barred]
    return train_model(others, EARLY, untrained_model(others, EARLY, NAMES, LEVELS))


def scarce_entries(slms: str | Path) -> Iterator[Entry]:
    return (entry for entry in of_corpus("slms", read_corpus(slms)) if entry.group == SCARCE)


def train_shipped(
    read_entries: Callable[[], Iterable[Entry]],
    scarce: Iterable[Entry],
    path: str | Path,
    early_path: str | Path,
) -> None:
    lessons = mixed_lessons(read_entries())
    start = _early_model(lessons, same_tunes(read_entries(), scarce))
    model = train_model(lessons, LATE, start)
    save_model(early_path, "supervised", start, {})
    save_model(path, "supervised", model, {"pieces": Counter(each.group for each in lessons)})
