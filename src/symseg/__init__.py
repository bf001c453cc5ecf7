"""Phrases and sections of symbolic music.

The names below are imported on first use, so that the command line and the workflow's jobs pay
only for what they need.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from symseg.api.analysis import analyze, analyze_files
    from symseg.api.batch import segment_files
    from symseg.api.beats import find_beats, track_files
    from symseg.api.evaluation import evaluate
    from symseg.api.find import find_phrases, find_sections
    from symseg.api.training import train
    from symseg.core.errors import Skipped, SymsegError
    from symseg.piece import Piece
    from symseg.prepare.boundaries import Boundary
    from symseg.results.analysis import Analysis
    from symseg.results.beats import Beats
    from symseg.results.outline import Outline, Segment
    from symseg.results.result import Result

_MODULES = {
    **dict.fromkeys(("find_phrases", "find_sections"), "api.find"),
    **dict.fromkeys(("analyze", "analyze_files"), "api.analysis"),
    "Analysis": "results.analysis",
    "segment_files": "api.batch",
    **dict.fromkeys(("find_beats", "track_files"), "api.beats"),
    "Beats": "results.beats",
    **dict.fromkeys(("Outline", "Segment"), "results.outline"),
    "Result": "results.result",
    "Boundary": "prepare.boundaries",
    "Piece": "piece",
    **dict.fromkeys(("Skipped", "SymsegError"), "core.errors"),
    "evaluate": "api.evaluation",
    "train": "api.training",
}
__all__ = [
    "Analysis",
    "Beats",
    "Boundary",
    "Outline",
    "Piece",
    "Result",
    "Segment",
    "Skipped",
    "SymsegError",
    "analyze",
    "analyze_files",
    "evaluate",
    "find_beats",
    "find_phrases",
    "find_sections",
    "segment_files",
    "track_files",
    "train",
]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'symseg' has no attribute '{name}'")
    return getattr(importlib.import_module(f"symseg.{_MODULES[name]}"), name)
