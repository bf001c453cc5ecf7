"""Networks that learnt from a ten-setting rule's guesses, and never from a reference."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from symseg.corpora.entry import Entry
from symseg.methods import Options, Segmenter
from symseg.sections.bars.model_files import load_model, save_model
from symseg.sections.bars.network import build_predictor

LABELS = "settings"
HAS_FINE_LEVEL = True
SHIPPED = Path(__file__).parents[1] / "models" / "sections_unsupervised.safetensors"
TEACHER = SHIPPED.with_name("sections_teacher.safetensors")


def build(options: Options) -> Segmenter:
    return build_predictor(load_model(options.model or SHIPPED, "unsupervised"), options)


def train(entries: Sequence[Entry], path: Path) -> None:
    """Adapt the shipped model to the rule's guesses on these pieces, which need no labels."""
    from symseg.sections.bars.examples import count_groups, prepare_lessons, versions_for
    from symseg.sections.bars.teacher import load_settings, with_guesses
    from symseg.sections.bars.training import ADAPTING, train_model

    guessed = with_guesses(entries, load_settings(TEACHER))
    lessons = prepare_lessons(guessed, versions_for(count_groups(entries)))
    model = train_model(lessons, ADAPTING, load_model(SHIPPED, "unsupervised"))
    facts = {"adapted_to_pieces": len({lesson.id for lesson in lessons})}
    save_model(path, "unsupervised", model, facts)


def fit(
    read_entries: Callable[[], Iterable[Entry]], path: Path, settings: Mapping[str, Any]
) -> None:
    from symseg.sections.bars.examples import count_groups, prepare_lessons, versions_for
    from symseg.sections.bars.teacher import load_settings, with_guesses
    from symseg.sections.bars.training import SELF_TRAINING, train_model

    sizes = count_groups(read_entries())
    guessed = with_guesses(read_entries(), load_settings(settings["teacher"]))
    lessons = prepare_lessons(guessed, versions_for(sizes))
    model = train_model(lessons, SELF_TRAINING)
    save_model(path, "unsupervised", model, {"corpus": settings["corpus"], "pieces": sizes})
