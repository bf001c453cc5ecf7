"""Networks that learnt from labels weigh how bars compare, and a decoder weighs whole sections."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

from symseg.corpora.entry import Entry
from symseg.methods import Options, Segmenter
from symseg.piece import Piece, Singles
from symseg.sections.bars.grid import Grid
from symseg.sections.bars.model_files import load_model, save_model
from symseg.sections.bars.network import build_predictor, build_scorer
from symseg.sections.bars.sectioning import BarScores, Rules, build_from_scorer
from symseg.sections.bars.solo import in_two_hands, is_free_solo
from symseg.segmentation import Segmentation

LABELS = "training"
HAS_FINE_LEVEL = True
SHIPPED = Path(__file__).parents[1] / "models" / "sections_supervised.safetensors"
_FOR_SOLOS = SHIPPED.with_name("sections_solo.safetensors")


def build(options: Options) -> Segmenter:
    """A model that was trained on other music decides alone, even for tunes and performances."""
    if options.model:
        return build_predictor(load_model(options.model, "supervised"), options)
    model = load_model(SHIPPED, "supervised")
    score = build_scorer(model)
    solo_scorer = cache(lambda: build_scorer(load_model(_FOR_SOLOS, "solo")))

    def score_solo(grid: Grid, similarity: Singles) -> BarScores:
        """The network for solos takes nearly all music for a sonata, so the usual one names it."""
        return BarScores(solo_scorer()(grid, similarity).lines, score(grid, similarity).names)

    usual = build_from_scorer(score, options, model.names, Rules(tunes=True, reprise=True))
    for_solos = build_from_scorer(score_solo, options, model.names, Rules(reprise=True))

    def segment(piece: Piece) -> Segmentation:
        return (for_solos([in_two_hands(piece)]) if is_free_solo(piece) else usual([piece]))[0]

    return lambda pieces: list(map(segment, pieces))


def train(entries: Sequence[Entry], path: Path) -> None:
    """Adapt the shipped model, so that a few pieces are enough.

    If the labels have names, the model gets those in place of its own.
    """
    from symseg.corpora.section_names import read_label
    from symseg.sections.bars.examples import count_groups, prepare_lessons, versions_for
    from symseg.sections.bars.targets import own_annotation, own_names
    from symseg.sections.bars.training import ADAPTING, renamed, train_model

    model = load_model(SHIPPED, "supervised")
    if spellings := own_names(entries):
        model = renamed(model, {name: read_label(name).name for name in spellings.values()})
    annotate = partial(own_annotation, spellings=spellings)
    lessons = prepare_lessons(entries, versions_for(count_groups(entries)), annotate, model.names)
    model = train_model(lessons, ADAPTING, model)
    save_model(
        path, "supervised", model, {"adapted_to_pieces": len({lesson.id for lesson in lessons})}
    )


def fit(
    read_entries: Callable[[], Iterable[Entry]], path: Path, settings: Mapping[str, Any]
) -> None:
    from symseg.sections.bars.examples import count_groups, prepare_lessons, versions_for
    from symseg.sections.bars.training import SectionRecipe, train_model

    sizes = count_groups(read_entries())
    lessons = prepare_lessons(read_entries(), versions_for(sizes))
    model = train_model(lessons, SectionRecipe())
    save_model(path, "supervised", model, {"corpus": settings["corpus"], "pieces": sizes})
