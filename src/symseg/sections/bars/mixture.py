"""The corpora that the shipped `supervised` model learns from, and what each one teaches."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from symseg.corpora.entry import Entry
from symseg.corpora.prepared import as_seen
from symseg.corpora.section_names import CLASSICAL_NAMES, SONG_NAMES, SUNG_NAMES, read_labels
from symseg.corpora.store import read_corpus
from symseg.corpora.training_set import without_duplicates
from symseg.sections.bars.examples import Lesson, prepare_lessons
from symseg.sections.bars.naming import NO_NAME, Vocabulary
from symseg.sections.bars.sonata_plan import sonata_plan
from symseg.sections.bars.targets import Annotation, Annotator

NAMES = Vocabulary((SONG_NAMES, CLASSICAL_NAMES))
SCARCE = "slms/non_tubb"
_PLANNED = "classical/sonata form"
# These collections hold sonata forms and minuets among other things.
_MAY_HAVE_NAMES = re.compile("sonatas|quartets|ABC|suite|bach|couperin|handel|corelli")
_SONATAS = re.compile("sonatas|quartets|ABC|cpe_bach")


def _song(entry: Entry) -> Annotation:
    assert entry.reference is not None and entry.reference_labels
    labels = read_labels(entry.reference_labels, known_only=True)
    names: list[tuple[str, ...]] = [
        (label.name,) if label.name in SONG_NAMES else () for label in labels
    ]
    # What comes before the first marker is seldom named, but a verse after it tells.
    if not names[0] and len(names) > 1 and names[1] in (("verse",), ("intro",)):
        names[0] = ("intro",) if names[1] == ("intro",) else ("intro", "chorus")
    return Annotation(entry.reference, name_starts=entry.reference, names=tuple(names))


def _lyrics(entry: Entry) -> Annotation:
    words, paragraphs = entry.other_levels["words"], entry.other_levels.get("paragraphs")
    return Annotation(
        hints=(paragraphs.quarters if paragraphs else None, words.quarters),
        name_starts=words.quarters,
        names=tuple(tuple(label.split("|")) for label in words.labels or ()),
    )


def _pop909(entry: Entry) -> Annotation:
    """Capitals are sung, and a new letter probably starts a coarse section."""
    assert entry.reference is not None and entry.reference_labels
    letters = np.array(entry.reference_labels)
    named = {"i": ("intro",), "o": ("outro",)}
    names = [named.get(x, SUNG_NAMES if x.isupper() else ("instrumental",)) for x in letters]
    kinds = np.where(np.char.isupper(letters), letters, "")
    return Annotation(
        entry.reference[kinds[1:] != kinds[:-1]],
        entry.reference,
        entry.other_levels["second analyst"].quarters,
        name_starts=entry.reference,
        names=tuple(names),
        is_coarse_inferred=True,
    )


def _sonata(entry: Entry) -> Annotation:
    """A rondo's episodes and a theme's variations have none of our names."""
    assert entry.reference is not None and entry.reference_labels
    labels = read_labels(entry.reference_labels)
    names = tuple((x.name if x.name in CLASSICAL_NAMES else NO_NAME,) for x in labels)
    fine = np.union1d(entry.reference, entry.other_levels["fine"].quarters)
    return Annotation(
        entry.reference, fine, name_starts=entry.reference, names=names, is_fine_sparse=True
    )


def _classical(entry: Entry) -> Annotation:
    may_have_names = _MAY_HAVE_NAMES.search(entry.id.partition("/")[0])
    names = (NO_NAME, *CLASSICAL_NAMES) if may_have_names else (NO_NAME,)
    return Annotation(hints=(entry.reference, None), names=(names,))


def _planned(entry: Entry) -> Annotation:
    plan = sonata_plan(entry.piece)
    assert plan
    return plan._replace(hints=(entry.reference, None))


def _tune(entry: Entry) -> Annotation:
    return Annotation(entry.reference, names=((NO_NAME,),))


def _solo(_: Entry) -> Annotation:
    return Annotation(names=((NO_NAME,),))


class Ingredient(NamedTuple):
    annotate: Annotator
    versions: float  # of each piece, on average
    early_draws: int  # in each round of the first stage
    late_draws: int


INGREDIENTS = {
    "slms/tubb": Ingredient(_song, 1, 400, 75),
    SCARCE: Ingredient(_song, 12, 0, 300),
    "lakh_sections/markers": Ingredient(_song, 8, 40, 40),
    "lakh_sections/lyrics": Ingredient(_lyrics, 1.4, 700, 100),
    "pop909/": Ingredient(_pop909, 5, 220, 80),
    "sonata_form/": Ingredient(_sonata, 16, 22, 24),
    "classical/": Ingredient(_classical, 1.5, 90, 15),
    _PLANNED: Ingredient(_planned, 6, 9, 9),
    "demo/": Ingredient(_tune, 2, 30, 8),
    "weimar/": Ingredient(_solo, 1, 10, 3),
}


def of_corpus(corpus: str, entries: Iterable[Entry]) -> Iterator[Entry]:
    """With their groups named as in INGREDIENTS."""
    return (replace(entry, group=f"{corpus}/{entry.group}") for entry in entries)


def training_entries(
    corpora: Sequence[str], stores: Sequence[str | Path], duplicates: Sequence[str | Path]
) -> Callable[[], Iterator[Entry]]:
    """The training splits alone, so that the validation pieces can choose what comes after."""

    def read() -> Iterator[Entry]:
        for corpus, store, table in zip(corpora, stores, duplicates, strict=True):
            yield from of_corpus(corpus, without_duplicates(read_corpus(store, ["train"]), table))

    return read


def mixed_lessons(entries: Iterable[Entry]) -> list[Lesson]:
    def annotate(entry: Entry) -> Annotation:
        return INGREDIENTS[entry.group].annotate(entry)

    versions = {group: each.versions for group, each in INGREDIENTS.items()}
    seen = (_regrouped(as_seen(entry, "sections")) for entry in entries)
    return prepare_lessons(seen, versions, annotate, NAMES)


def _regrouped(entry: Entry) -> Entry:
    may_be_one = entry.group == "classical/" and _SONATAS.search(entry.id.partition("/")[0])
    return replace(entry, group=_PLANNED) if may_be_one and sonata_plan(entry.piece) else entry
