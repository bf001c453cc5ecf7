"""What became of a corpus's files as it was built."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from symseg.core.errors import SymsegError
from symseg.core.tables import write_table
from symseg.corpora.corpus import Protocol, Request, load_corpus
from symseg.corpora.entry import Entry
from symseg.corpora.store import corpus_writer

# These have a row in every summary, even where no file had them.
_USUAL_OUTCOMES = ("kept", "duplicate", "meter", "too short", "unreadable")
_CAUSES_NAMED = 3  # when no piece is left
_REPORT_COLUMNS = ("file", "outcome", "detail", "notes", "split", "group")


class Census(NamedTuple):
    """Every table of results repeats it, to say what it was measured on."""

    corpus: str
    title: str
    about: str
    files_expected: int | str | None
    outcomes: dict[str, int]
    splits: dict[str, int]
    protocol: Protocol | None
    main_group: str | None
    is_small: bool = False  # so its test split alone says little

    @classmethod
    def read(cls, path: str | Path) -> "Census":
        census = cls(**json.loads(Path(path).read_bytes()))
        if not census.protocol:
            return census
        fields: Any = (tuple(x) if isinstance(x, list) else x for x in census.protocol)
        return census._replace(protocol=Protocol(*fields))

    def write(self, path: str | Path) -> None:
        Path(path).write_text(json.dumps(self._asdict()))

    @property
    def scored_split(self) -> str:
        """A few pieces may leave the test split empty. Models that never saw them get them all."""
        return "test" if self.splits.get("test") else "all"

    @property
    def scored_splits(self) -> list[str]:
        return list(dict.fromkeys([self.scored_split, *["all"] * self.is_small]))

    def stamp(self, rows: Iterable[Mapping[str, Any]]) -> list[dict[str, Any]]:
        present = sum(self.outcomes.values())
        facts = {"files_present": present, "files_expected": self.files_expected}
        return [{"corpus": self.corpus, **row, **facts, "music": self.title} for row in rows]


def build_corpus(name: str, request: Request, path: str | Path, report: str | Path) -> Census:
    """Store the corpus's entries at `path`, and list every file in the `report`."""
    corpus = load_corpus(name)
    outcomes = Counter(dict.fromkeys(_USUAL_OUTCOMES, 0))
    splits: Counter[str] = Counter()
    causes: list[str] = []

    def rows() -> Iterator[dict[str, Any]]:
        for item in corpus.read(request):
            row = {"file": item.id, "group": item.group}
            if isinstance(item, Entry):
                add(item)
                splits[item.split] += 1
                outcomes["kept"] += 1
                yield row | {"outcome": "kept", "notes": len(item.piece), "split": item.split}
            else:
                outcomes[item.outcome] += 1
                if len(causes) < _CAUSES_NAMED:
                    causes.append(f"; {item.id}: {item.detail}")
                yield row | {"outcome": item.outcome, "detail": item.detail}

    with corpus_writer(path) as add:
        write_table(report, rows(), _REPORT_COLUMNS)
    protocol = corpus.tasks[request.task]
    if protocol and not outcomes["kept"]:
        raise SymsegError(f"the corpus '{name}' has no labelled piece{''.join(causes)}")
    return Census(
        name,
        corpus.title,
        corpus.about,
        corpus.size,
        outcomes,
        splits,
        protocol,
        corpus.main_group,
        corpus.adapts,
    )
