"""Cross-validation and ablation of the `supervised` method. Their models are never shipped."""

import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from symseg.core.errors import SymsegError
from symseg.core.spool import Spool
from symseg.corpora.corpus import Protocol
from symseg.corpora.duplicates import same_tunes
from symseg.corpora.entry import Entry
from symseg.evaluation.tally import Tally
from symseg.methods import Options
from symseg.sections.bars.cues import CUE_GROUPS
from symseg.sections.bars.examples import Lesson, count_groups, prepare_lessons, versions_for
from symseg.sections.bars.mixture import SCARCE, mixed_lessons
from symseg.sections.bars.network import SectionModel, build_predictor
from symseg.sections.bars.shipping import LATE
from symseg.sections.bars.training import SectionRecipe, train_model
from symseg.segmentation import Segmentation
from symseg.studies.sections.leaderboard import Row, wide_row

FOLDS = 3
_IN_FOLDS = f"all, in {FOLDS} folds"
_BRIEF = SectionRecipe(networks=1, warm_up_passes=1, rounds=10, round_size=300)
_ABLATIONS = {
    "nothing": _BRIEF,
    **{f"cues: {name}": replace(_BRIEF, hidden_cues=(name,)) for name in CUE_GROUPS},
    "varying the pieces in training": replace(_BRIEF, vary_pieces=False),
    "weighting the groups": replace(_BRIEF, warm_up_passes=2, rounds=0),
}


def cross_validate(read_entries: Callable[[], Iterable[Entry]], protocol: Protocol) -> Row:
    """Over all files of the smallest group. Other groups' test files are never trained on."""
    sizes = Counter(entry.group for entry in read_entries())
    if not sizes:
        raise SymsegError("the corpus has no piece to cross-validate on")
    group = min(sorted(sizes), key=sizes.__getitem__)
    scarce = Spool(entry for entry in read_entries() if entry.group == group)
    entries = (replace(e, split="train") if e.group == group else e for e in read_entries())
    lessons = prepare_lessons(entries, versions_for(sizes))
    predictions = _in_folds(lessons, read_entries, scarce, SectionRecipe())
    row = wide_row(Tally(read_entries(), {"folds": predictions}, protocol), "folds", group, "all")
    return {"method": "supervised", **row, "split": _IN_FOLDS}


def cross_validate_shipped(
    read_entries: Callable[[], Iterable[Entry]],
    scarce: Sequence[Entry],
    start: SectionModel,
    protocol: Protocol,
) -> list[Row]:
    """The shipped model's last stage, over all of SLMS's pop songs, with letters and names.

    `start` is from its first stage, which has met none of them.
    """

    def read_all() -> Iterator[Entry]:
        yield from (entry for entry in read_entries() if entry.group != SCARCE)
        yield from (replace(entry, split="train") for entry in scarce)

    predictions = _in_folds(mixed_lessons(read_all()), read_all, scarce, LATE, start)
    tally = Tally(scarce, {"supervised": predictions}, protocol)
    scores = (tally.score("supervised", name) for name in tally.conventions_of("supervised"))
    return [score._asdict() | {"group": scarce[0].group, "split": _IN_FOLDS} for score in scores]


def _in_folds(
    lessons: Sequence[Lesson],
    read_entries: Callable[[], Iterable[Entry]],
    scarce: Sequence[Entry],
    recipe: SectionRecipe,
    start: SectionModel | None = None,
) -> dict[str, Segmentation]:
    predictions: dict[str, Segmentation] = {}
    for fold in range(FOLDS):
        held_out = Spool(entry for entry in scarce if _fold(entry.id) == fold)
        barred = same_tunes(read_entries(), held_out) | {entry.id for entry in held_out}
        others = [lesson for lesson in lessons if lesson.id not in barred]
        predictions |= _train_and_predict(others, recipe, held_out, start)
    return predictions


def _fold(name: str) -> int:
    return zlib.crc32(name.encode()) % FOLDS


def ablate(read_entries: Callable[[], Iterable[Entry]], protocol: Protocol) -> Iterator[Row]:
    """Validation and test files are scored together, since neither has many pop songs."""
    held_out = Spool(entry for entry in read_entries() if entry.split != "train")
    barred = same_tunes(read_entries(), held_out)
    training = (e for e in read_entries() if e.split == "train" and e.id not in barred)
    lessons = prepare_lessons(training, versions_for(count_groups(read_entries())))
    runs = {name: _train_and_predict(lessons, how, held_out) for name, how in _ABLATIONS.items()}
    tally = Tally(held_out, runs, protocol)
    for name in runs:
        for group in tally.groups:
            row = wide_row(tally, name, group, "all")
            yield {"without": name, **row, "split": "validation and test"}


def _train_and_predict(
    lessons: Sequence[Lesson],
    recipe: SectionRecipe,
    entries: Iterable[Entry],
    start: SectionModel | None = None,
) -> dict[str, Segmentation]:
    segment = build_predictor(train_model(lessons, recipe, start), Options())
    return {entry.id: segment([entry.piece])[0] for entry in entries}
