"""The one interface for methods, and the table that names them.

A method is a module in `symseg.phrases.methods` or `symseg.sections.methods`, named after its
file. It defines:

- `LABELS`: what it learns from reference boundaries, `"none"`, `"settings"` (a few scalars,
  chosen on validation) or `"training"`;
- `build(options: Options) -> Segmenter`;
- if it can be trained, `train(entries, path)`, whose file `Options.model` names. A method that
  loads a model but is trained elsewhere sets `NEEDS_MODEL = True` instead.
"""

import importlib
import pkgutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType
from typing import Any, Literal

from symseg.core.errors import SymsegError
from symseg.piece import Piece
from symseg.segmentation import Segmentation

Task = Literal["phrases", "sections"]
# Pieces go in as a batch for speed, but a piece's result never depends on its neighbours.
Segmenter = Callable[[Sequence[Piece]], list[Segmentation]]


@dataclass(frozen=True)
class Options:
    model: Path | None = None  # None takes the model that ships in the package
    granularity: float = 0.0  # above 0 gives more and shorter segments
    settings: Mapping[str, Any] = field(default_factory=dict)  # particular to one method


def method_table(task: Task) -> dict[str, str]:
    """Each method's name and the name of its module. No method is imported."""
    package = importlib.import_module(f"symseg.{task}.methods")
    names = sorted(module.name for module in pkgutil.iter_modules(package.__path__))
    return {name: f"{package.__name__}.{name}" for name in names}


def load_method(task: Task, name: str) -> ModuleType:
    table = method_table(task)
    if name not in table:
        raise SymsegError(f"no method '{name}' for {task}; choose from {', '.join(table)}")
    return importlib.import_module(table[name])


def build_segmenter(task: Task, name: str, options: Options | None = None) -> Segmenter:
    method, options = load_method(task, name), options or Options()
    if options.model and not (hasattr(method, "train") or hasattr(method, "NEEDS_MODEL")):
        raise SymsegError(f"the method '{name}' takes no model")
    segmenter: Segmenter = method.build(options)
    return segmenter
