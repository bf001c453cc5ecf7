"""The one interface for methods, and the table that names them.

A method is a module in its task's folder, such as `symseg.phrases.methods`, named after its
file. It defines:

- `LABELS`: what it learns from reference boundaries, `"none"`, `"settings"` (a few scalars,
  chosen on validation) or `"training"`;
- `build(options: Options) -> Segmenter`;
- if it can be adapted to a user's pieces, `train(entries, path)`, whose file `Options.model` names;
- if the workflow can train it from scratch, `fit(read_entries, path, settings)`;
- if its training takes textures as well as lines, `hears_textures = True`;
- if it has no model of its own and can't do without one, `NEEDS_MODEL = True`;
- if its answers have a `finer` level, `HAS_FINE_LEVEL = True`.

A function from outside the package can stand in for one; see `symseg.core.outside_methods`.
"""

import importlib
import pkgutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Literal

from symseg.core.errors import SymsegError
from symseg.core.outside_methods import Function, check_keywords, import_function, tidied
from symseg.core.steps import Steps
from symseg.piece import Piece
from symseg.segmentation import Segmentation

Task = Literal["phrases", "sections", "beats"]
Method = str | Function  # one of ours by its name, or another as `module:function` or as itself
# Pieces go in as a batch for speed, but a piece's result never depends on its neighbours.
Segmenter = Callable[[Sequence[Piece]], list[Segmentation]]


@dataclass(frozen=True)
class Options:
    model: Path | None = None  # None takes the model that ships in the package
    granularity: float = 0.0  # above 0 gives more and shorter segments
    settings: Mapping[str, Any] = field(default_factory=dict)  # particular to one method


@dataclass(frozen=True)
class OnFileGrid:
    """A segmenter that sees a MIDI file's own ticks and bars, even where they are false."""

    segment: Segmenter

    def __call__(self, pieces: Sequence[Piece]) -> list[Segmentation]:
        return self.segment(pieces)

    takes_file_grid = True


def method_table(task: Task) -> dict[str, str]:
    """Each method's name and the name of its module. No method is imported."""
    package = importlib.import_module(f"symseg.{task}.methods")
    names = sorted(module.name for module in pkgutil.iter_modules(package.__path__))
    return {name: f"{package.__name__}.{name}" for name in names}


def takes_file_grid(segmenter: Segmenter) -> bool:
    return getattr(segmenter, "takes_file_grid", False)


def segment_in_steps(segmenter: Segmenter, piece: Piece) -> Steps[Segmentation]:
    """By the segmenter's own `steps`, if it has any."""
    if steps := getattr(segmenter, "steps", None):
        found: Segmentation = yield from steps(piece)
        return found
    return segmenter([piece])[0]


def hears_textures(method: object) -> bool:
    """Whether a segmenter, or a method's training, takes pieces that have a `texture`."""
    return bool(getattr(method, "hears_textures", False))


def is_outside(method: Method) -> bool:
    return not isinstance(method, str) or ":" in method


def method_name(method: Method) -> str:
    return method if isinstance(method, str) else getattr(method, "__name__", repr(method))


def load_method(task: Task, method: Method) -> Any:
    """The method's module or, for a function, something with the same members."""
    if is_outside(method):
        return SimpleNamespace(LABELS="unknown", build=partial(_build_outside, task, method))
    table = method_table(task)
    if method not in table:
        raise SymsegError(
            f"no method '{method}' for {task}; choose from {', '.join(table)}, or module:function"
        )
    return importlib.import_module(table[str(method)])


def build_segmenter(task: Task, method: Method, options: Options | None = None) -> Segmenter:
    module, options = load_method(task, method), options or Options()
    takes_model = is_outside(method) or hasattr(module, "train") or hasattr(module, "NEEDS_MODEL")
    if options.model and not takes_model:
        raise SymsegError(f"the method '{method}' takes no model")
    segmenter: Segmenter = module.build(options)
    return segmenter


def _build_outside(task: Task, method: Method, options: Options) -> Segmenter:
    """The options that were given reach the function as keywords."""
    function = import_function(method) if isinstance(method, str) else method
    given = {"model": options.model, "granularity": options.granularity}
    keywords = {name: value for name, value in given.items() if value} | dict(options.settings)
    check_keywords(function, method_name(method), keywords)
    return lambda pieces: [
        tidied(function(piece, **keywords), piece, at_notes=task == "phrases") for piece in pieces
    ]
