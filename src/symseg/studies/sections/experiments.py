"""Cross-validation and ablation of the `supervised` method. Their models are never shipped."""

import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from symseg.core.errors import SymsegError
from symseg.corpora.corpus import Protocol
from symseg.corpora.duplicates import HeldOutTunes
from symseg.corpora.entry import Entry
from symseg.evaluation.tally import Tally
from symseg.methods import Options
from symseg.sections.bars.cues import CUE_GROUPS
from symseg.sections.bars.examples import Lesson, count_groups, prepare_lessons
from symseg.sections.bars.network import build_predictor
from symseg.sections.bars.training import SectionRecipe, train_model
from symseg.segmentation import Segmentation
from symseg.studies.sections.leaderboard import Row, wide_row

FOLDS = 3
_BRIEF = SectionRecipe(networks=1, warm_up_passes=1, rounds=10, round_size=300)
_ABLATIONS = {
    "nothing": _BRIEF,
    **{f"cues: {name}": replace(_BRIEF, hidden_cues=(name,)) for name in CUE_GROUPS},
    "dropping tracks in training": replace(_BRIEF, drop_tracks=False),
    "weighting the groups": replace(_BRIEF, warm_up_passes=2, rounds=0),
}


def cross_validate(read_entries: Callable[[], Iterable[Entry]], protocol: Protocol) -> Row:
    """Over all files of the smallest group. Other groups' test files are never trained on."""
    sizes = Counter(entry.group for entry in read_entries())
    if not sizes:
        raise SymsegError("the corpus has no piece to cross-validate on")
    group = min(sorted(sizes), key=sizes.__getitem__)
    predictions: dict[str, Segmentation] = {}
    entries = (replace(e, split="train") if e.group == group else e for e in read_entries())
    with prepare_lessons(entries, sizes) as lessons:
        for fold in range(FOLDS):
            held_out = [e for e in read_entries() if e.group == group and _fold(e.id) == fold]
            barred = _same_tunes(read_entries(), held_out) | {entry.id for entry in held_out}
            others = [lesson for lesson in lessons if lesson.id not in barred]
            predictions |= _train_and_predict(others, SectionRecipe(), held_out)
    row = wide_row(Tally(read_entries(), {"folds": predictions}, protocol), "folds", group, "all")
    return {"method": "supervised", **row, "split": f"all, in {FOLDS} folds"}


def _same_tunes(entries: Iterable[Entry], held_out: Sequence[Entry]) -> set[str]:
    tunes = HeldOutTunes((entry.id, entry) for entry in held_out)
    return {entry.id for entry in entries if tunes.match(entry)}


def _fold(name: str) -> int:
    return zlib.crc32(name.encode()) % FOLDS


def ablate(read_entries: Callable[[], Iterable[Entry]], protocol: Protocol) -> Iterator[Row]:
    """Validation and test files are scored together, since neither has many pop songs."""
    held_out = [entry for entry in read_entries() if entry.split != "train"]
    barred = _same_tunes(read_entries(), held_out)
    training = (e for e in read_entries() if e.split == "train" and e.id not in barred)
    with prepare_lessons(training, count_groups(read_entries())) as lessons:
        runs = {
            name: _train_and_predict(lessons, how, held_out) for name, how in _ABLATIONS.items()
        }
    tally = Tally(held_out, runs, protocol)
    for name in runs:
        for group in tally.groups:
            row = wide_row(tally, name, group, "all")
            yield {"without": name, **row, "split": "validation and test"}


def _train_and_predict(
    lessons: Sequence[Lesson], recipe: SectionRecipe, entries: Iterable[Entry]
) -> dict[str, Segmentation]:
    segment = build_predictor(train_model(lessons, recipe), Options())
    return {entry.id: segment([entry.piece])[0] for entry in entries}
