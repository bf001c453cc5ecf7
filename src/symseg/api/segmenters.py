"""The method that a caller chose, with its options."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from symseg.core.blas import one_blas_thread
from symseg.core.choices import TASKS
from symseg.core.errors import SymsegError
from symseg.core.sources import StrPath
from symseg.core.steps import Steps
from symseg.methods import (
    Method,
    Options,
    Segmenter,
    Task,
    build_segmenter,
    hears_textures,
    is_outside,
    load_method,
    method_name,
    segment_in_steps,
    takes_file_grid,
)
from symseg.piece import Piece
from symseg.segmentation import Segmentation

_WIDEST_GRANULARITY = 100


class ChosenMethod:
    """A segmenter that travels to a worker as its name and options, and loads its model there."""

    def __init__(
        self,
        task: Task,
        method: Method,
        model: StrPath | None = None,
        granularity: float = 0.0,
        settings: Mapping[str, Any] | None = None,
        fine: bool = False,
    ) -> None:
        if not abs(granularity) <= _WIDEST_GRANULARITY:
            raise SymsegError(
                f"the granularity must be a number within ±{_WIDEST_GRANULARITY}, not {granularity}"
            )
        own = dict(settings or {})
        self._arguments = task, method, model and Path(model), granularity, own, fine
        self._fine, self.is_outside = fine, is_outside(method)
        self._no_fine_level = f"the method '{method_name(method)}' gives no fine level"
        if fine and not (self.is_outside or hasattr(load_method(task, method), "HAS_FINE_LEVEL")):
            raise SymsegError(f"{self._no_fine_level}; a granularity above 0 gives more segments")
        options = Options(None if model is None else Path(model), granularity, settings or {})
        if self.is_outside or settings:
            self._segment = build_segmenter(task, method, options)
        else:
            self._segment = _loaded(task, method, options.model, granularity, _stamp(model))
        self.takes_file_grid = takes_file_grid(self._segment)
        self.hears_textures = hears_textures(self._segment)

    def __call__(self, pieces: Sequence[Piece]) -> list[Segmentation]:
        with one_blas_thread():
            return list(map(self._at_level, self._segment(pieces)))

    def steps(self, piece: Piece) -> Steps[Segmentation]:
        with one_blas_thread():
            return self._at_level((yield from segment_in_steps(self._segment, piece)))

    def _at_level(self, found: Segmentation) -> Segmentation:
        if not self._fine:
            return found
        if found.finer is None:
            raise SymsegError(self._no_fine_level)
        return found.finer

    def __reduce__(self) -> tuple[Any, ...]:
        return ChosenMethod, self._arguments


def check_task(task: str) -> None:
    if task not in TASKS:
        raise SymsegError(f"no task '{task}'; choose from {', '.join(TASKS)}")


@lru_cache(maxsize=8)
def _loaded(task: Task, name: str, model: Path | None, granularity: float, _: object) -> Segmenter:
    return build_segmenter(task, name, Options(model, granularity))


def _stamp(model: StrPath | None) -> object:
    """Changes when the file does, so that a model that is trained again is loaded again."""
    if model is not None:
        with suppress(OSError):  # loading it names the fault
            status = os.stat(model)
            return status.st_dev, status.st_ino, status.st_mtime_ns, status.st_ctime_ns
    return None
