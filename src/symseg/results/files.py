"""The files that one result can become, and their names."""

import os
from collections.abc import Iterator
from pathlib import Path

from symseg.core.choices import ANALYSIS
from symseg.core.errors import SymsegError
from symseg.formats.table import FORMAT_TABLE, FORMATS
from symseg.results.copies import (
    loses_accompaniment,
    marked_copy,
    notated_music,
    original_bytes,
    segment_copies,
)
from symseg.results.names import segment_ending
from symseg.results.outline import Found, Layered, levels_of
from symseg.results.output import Guard
from symseg.results.table import RENDERINGS, writer_of


def render_files(result: Found, file_format: str, split: bool) -> Iterator[tuple[str, bytes]]:
    """The end of each file's name, and its content."""
    music, levels = notated_music(result), levels_of(result)
    task = ANALYSIS if isinstance(result, Layered) else result.level
    if file_format in RENDERINGS:
        # A .lab file has one row of intervals, so each level gets its own.
        for name, part in (levels if file_format == "lab" else {task: result}).items():
            yield f".{name}.{file_format}", writer_of(file_format)(part)
        return
    if file_format == "annotated":
        file_format = music.document.format if music.document else "midi"
    if (split or music.is_unfolded) and not FORMAT_TABLE[file_format].is_written:
        file_format = "musicxml"
    suffix = (
        ".melody" * loses_accompaniment(music, file_format) + FORMAT_TABLE[file_format].suffixes[0]
    )
    if split:
        for level, own in levels.items():
            copies = zip(own.segments, segment_copies(own, file_format, music), strict=True)
            for number, (segment, data) in enumerate(copies, 1):
                if data:
                    yield segment_ending(level, number, segment.start, suffix), data
        return
    if music.document and original_bytes(music, file_format):
        suffix = music.document.suffix
    yield f".{task}{suffix}", marked_copy(result, file_format)


def render_as(result: Found, path: str | os.PathLike[str]) -> bytes:
    """The result in the format that the suffix names."""
    suffix, document = Path(path).suffix.lower(), result.music.document
    if suffix[1:] in RENDERINGS:
        return bytes(writer_of(suffix[1:])(result))
    if suffix not in FORMATS:
        known = [*(f".{name}" for name in RENDERINGS), *FORMATS]
        raise SymsegError(f"{path}: unknown suffix; choose from {', '.join(known)}")
    row = FORMAT_TABLE[FORMATS[suffix]]
    is_container = suffix in row.containers
    if (is_container or not row.is_written) and not (document and document.suffix == suffix):
        raise SymsegError(f"{path}: only a piece that was read from {suffix} can be saved as that")
    if (is_container or not row.is_written) and result.music.is_unfolded:
        raise SymsegError(f"{path}: an unfolded piece can't be saved as {suffix}; try .musicxml")
    return marked_copy(result, FORMATS[suffix], repack=is_container)


def save_result(result: Found, path: str | os.PathLike[str], overwrite: bool) -> None:
    data, document = render_as(result, path), result.music.document
    Guard([document.source.name] if document else [], overwrite).write({Path(path): data})
