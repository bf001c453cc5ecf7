"""The files that one result can become, and their names."""

import os
from collections.abc import Iterator
from pathlib import Path

from symseg.core.errors import SymsegError
from symseg.formats.documents import FORMATS
from symseg.results.annotations import to_jams, to_lab
from symseg.results.copies import loses_accompaniment, marked_copy, segment_copies
from symseg.results.names import segment_ending
from symseg.results.outline import Result
from symseg.results.output import Guard
from symseg.results.page import to_page
from symseg.results.pictures import to_png, to_svg

_RENDERERS = {"png": to_png, "svg": to_svg, "html": to_page, "lab": to_lab, "jams": to_jams}
_SUFFIXES = {"midi": ".mid", "musicxml": ".musicxml", "kern": ".krn"}


def render_files(result: Result, file_format: str, split: bool) -> Iterator[tuple[str, bytes]]:
    """The end of each file's name, and its content."""
    music, task = result.music, result.task
    if file_format in _RENDERERS:
        yield f".{task}.{file_format}", _RENDERERS[file_format](result)
        return
    if file_format == "annotated":
        file_format = music.document.format if music.document else "midi"
    if split and file_format == "abc":
        file_format = "musicxml"
    suffix = ".melody" * loses_accompaniment(music, file_format) + _SUFFIXES.get(file_format, "")
    if split:
        for number, (segment, data) in enumerate(
            zip(result.segments, segment_copies(result, file_format), strict=True), 1
        ):
            if data:
                yield segment_ending(task, number, segment.start.label, suffix), data
        return
    if music.document and music.document.format == file_format:
        suffix = music.document.suffix
    yield f".{task}{suffix}", marked_copy(result, file_format)


def render_as(result: Result, path: str | os.PathLike[str]) -> bytes:
    """The result in the format that the suffix names."""
    suffix, document = Path(path).suffix.lower(), result.music.document
    if suffix[1:] in _RENDERERS:
        return _RENDERERS[suffix[1:]](result)
    if suffix not in FORMATS:
        known = [*(f".{name}" for name in _RENDERERS), *FORMATS]
        raise SymsegError(f"{path}: unknown suffix; choose from {', '.join(known)}")
    if suffix in (".abc", ".mxl", ".rmi") and not (document and document.suffix == suffix):
        raise SymsegError(f"{path}: only a piece that was read from {suffix} can be saved as that")
    return marked_copy(result, FORMATS[suffix], repack=suffix == ".mxl")


def save_result(result: Result, path: str | os.PathLike[str], overwrite: bool) -> None:
    data, document = render_as(result, path), result.music.document
    Guard([document.source.name] if document else [], overwrite).write({Path(path): data})
