"""The one interface for corpora, and the table that names them.

A corpus is a module in `symseg.corpora.catalog`, named after its file, that defines `CORPUS`.
Every call of the workflow imports them all, so each imports heavy libraries only as it reads.
"""

import importlib
import pkgutil
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from symseg.corpora import catalog
from symseg.corpora.archives import Archive
from symseg.corpora.entry import Entry, LeftOut

FORM = ("letters", "names")


class Request(NamedTuple):
    """What a corpus is asked to read."""

    task: str
    archives: Mapping[str, Path]  # verified, under the names that the corpus gave them
    settings: Mapping[str, Any] = {}  # the config's values for the corpus's `settings`
    workers: int = 1  # processes that may read, which changes no result


class Protocol(NamedTuple):
    """How a corpus is scored for one task."""

    conventions: tuple[str, ...]  # from `symseg.evaluation.conventions`; the first is the headline
    margin: float = 0.0  # quarter notes at either end in which no bar line is scored
    form: tuple[str, ...] = ()  # those of FORM that its labels can score
    known_names_only: bool = False  # its labels are free text, of which only our names count


class Published(NamedTuple):
    """A figure from the literature, which tables mark as quoted."""

    task: str
    method: str
    convention: str
    f_score: float
    source: str
    group: str = ""
    labels: str = ""  # what the method learnt from references, in the words of `symseg.methods`
    pieces: int | None = None


@dataclass(frozen=True)
class Corpus:
    title: str  # a few words, for tables and pictures
    about: str  # one plain sentence, which the report repeats
    read: Callable[[Request], Iterable[Entry | LeftOut]]
    tasks: Mapping[str, Protocol | None]  # None where it has no references
    archives: Mapping[str, Archive] = field(default_factory=dict)
    # For each setting that `read` needs, its key in the config, such as "sections.meters".
    settings: Mapping[str, str] = field(default_factory=dict)
    paths: tuple[str, ...] = ()  # the settings that name users' files; the first must be set
    packages: tuple[str, ...] = ()  # whose data it reads without importing them
    size: int | str | None = None  # the files in the whole corpus, where a part may stand in
    may_train: bool = True  # False where its terms allow only scoring
    adapts: bool = False  # too small to train on from scratch, so the shipped models are adapted
    is_parallel: bool = False  # its `read` makes use of several workers
    main_group: str | None = None  # if given, the only one to train on
    published: tuple[Published, ...] = ()


def corpus_table() -> dict[str, str]:
    """Each corpus's name and the name of its module. No corpus is imported."""
    names = sorted(module.name for module in pkgutil.iter_modules(catalog.__path__))
    return {name: f"{catalog.__name__}.{name}" for name in names}


def load_corpus(name: str) -> Corpus:
    corpus: Corpus = importlib.import_module(corpus_table()[name]).CORPUS
    return corpus
