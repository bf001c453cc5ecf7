"""A list in a scratch file, so that memory doesn't grow with a corpus."""

import pickle
import tempfile
import weakref
from array import array
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")


class Spool(Sequence[Item]):
    """Each reading gives a new copy of the item. The file lasts as long as this object."""

    def __init__(self, items: Iterable[Item] = ()) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._edges = array("q", [0])
        for item in items:
            self.append(item)

    def append(self, item: Item) -> None:
        self._file.seek(self._edges[-1])
        pickle.dump(item, self._file, pickle.HIGHEST_PROTOCOL)
        self._edges.append(self._file.tell())

    def __len__(self) -> int:
        return len(self._edges) - 1

    def __getitem__(self, index: int) -> Item:  # type: ignore[override]
        place = range(len(self))[index]
        start, end = self._edges[place : place + 2]
        self._file.seek(start)
        item: Item = pickle.loads(self._file.read(end - start))
        return item

    def __iter__(self) -> Iterator[Item]:
        return map(self.__getitem__, range(len(self)))
