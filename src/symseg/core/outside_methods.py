"""A method from outside the package: a function that takes a piece and returns its boundaries."""

import importlib
import inspect
import os
import sys
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from symseg.core.errors import SymsegError
from symseg.piece import EPSILON, Piece
from symseg.segmentation import Segmentation

Function = Callable[..., Any]


def module_file(name: str) -> Path | None:
    """Where the module of `module:function` lies, if that is in the current folder or a path."""
    module = name.rpartition(":")[0]
    stem = Path(*module.split(".")) if not module.endswith(".py") else Path(module[:-3])
    candidates = (stem.parent / f"{stem.name}.py", stem / "__init__.py")
    return next((path for path in candidates if path.is_file()), None)


def import_function(name: str) -> Function:
    """`module:function`, where the module is installed, in the current folder, or a .py file."""
    module, _, attribute = name.rpartition(":")
    folder = os.getcwd()
    if module.endswith(".py"):
        folder, module = os.path.split(os.path.abspath(module.removesuffix(".py")))
    if folder not in sys.path:
        sys.path.append(folder)
    try:
        with redirect_stdout(sys.stderr):  # standard output holds only results
            found = importlib.import_module(module)
        function = getattr(found, attribute)
    except Exception as error:
        raise SymsegError(f"the method '{name}': {type(error).__name__}: {error}") from error
    own = module_file(name)
    if own and not own.samefile(found.__file__ or "."):
        raise SymsegError(f"the method '{name}': another module is called '{module}'; rename {own}")
    if not callable(function):
        raise SymsegError(f"the method '{name}' is not a function")
    return function  # type: ignore[no-any-return]


def check_keywords(function: Function, name: str, keywords: Mapping[str, Any]) -> None:
    try:
        inspect.signature(function).bind("piece", **keywords)
    except TypeError as error:
        raise SymsegError(f"the method '{name}' can't be called with a piece: {error}") from None


def tidied(answer: Any, piece: Piece, at_notes: bool) -> Segmentation:
    """Sorted inner boundaries, each once. `at_notes` moves each to the next note that is struck."""
    found = answer if isinstance(answer, Segmentation) else Segmentation(answer)
    quarters = np.asarray(found.quarters, np.float64)
    if quarters.ndim != 1 or not np.isfinite(quarters).all():
        raise SymsegError("the method must return a list of times in quarter notes")
    if found.confidence is not None and len(found.confidence) != len(quarters):
        raise SymsegError("the method must give one confidence for each boundary")
    by_segment = {
        "label": found.labels,
        "name": found.names,
        "name's confidence": found.name_confidence,
    }
    for what, values in by_segment.items():
        if values is not None and len(values) != len(quarters) + 1:
            raise SymsegError(f"the method must give one {what} for each segment")
    if at_notes:
        quarters = np.append(piece.onset, piece.end)[piece.note_at(quarters)]
    times, kept = np.unique(quarters, return_index=True)
    kept = kept[(times > EPSILON) & (times < piece.end - EPSILON)]
    confidence = None if found.confidence is None else np.asarray(found.confidence, float)[kept]
    plain = Segmentation(
        quarters,
        labels=None if found.labels is None else tuple(map(str, found.labels)),
        names=None if found.names is None else tuple(str(n) if n else None for n in found.names),
        name_confidence=None if found.name_confidence is None else np.array(found.name_confidence),
    )
    tidy = plain.moved(quarters[kept], confidence, np.append(np.sum(quarters <= EPSILON), kept + 1))
    if found.finer is None:
        return tidy
    finer = tidied(found.finer, piece, at_notes)
    if not np.isin(tidy.quarters, finer.quarters).all():
        raise SymsegError("the method's finer level must have every boundary of the coarser one")
    return replace(tidy, finer=finer)
