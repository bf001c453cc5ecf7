"""The names of the files that are written for each piece."""

import os
import re
import unicodedata
from hashlib import blake2b
from itertools import chain, count
from pathlib import PurePosixPath

from symseg.core.markup import legible
from symseg.core.sources import ARCHIVE_SUFFIXES
from symseg.formats.documents import Document
from symseg.formats.table import FORMAT_TABLE
from symseg.prepare.boundaries import Boundary

_UNSAFE_IN_NAMES = re.compile(r'[\x00-\x1f\x7f<>:"\\|?*]|^\.+')
_LONGEST_STEM = 200  # bytes; file systems allow 255 for the whole name
_LONGEST_NAME = 16  # bytes, of a section's
_LETTERS = "(?:[A-Z]{1,3}|[a-z])'{0,3}"
_SUFFIXES = "|".join(row.suffixes[0][1:] for row in FORMAT_TABLE.values() if row.is_written)
# The letter comes last, so that a word which a user adds to a name doesn't pass for a section's.
_SEGMENT = re.compile(
    rf"(.+\.(?:phrase|section|subsection))-(\d\d+)(?:-{_LETTERS}|-[^A-Z.]+-(?:{_LETTERS}|_))?"
    rf"(?:\.melody)?\.(?:{_SUFFIXES})",
    re.DOTALL,
)


def segment_ending(level: str, number: int, start: Boundary, suffix: str) -> str:
    """Such as `.section-03-chorus-B.mid`. Of a name, only letters and digits are kept."""
    letters = start.label if re.fullmatch(_LETTERS, start.label or "") else None
    plain = re.sub(r"[\W_]+", "-", unicodedata.normalize("NFC", (start.name or "").lower()))
    name = plain.strip("-").encode()[:_LONGEST_NAME].decode(errors="ignore").strip("-")
    parts = (f".{level[:-1]}", f"{number:02}", name, letters or (name and "_"))
    return "-".join(filter(None, parts)) + suffix


def parse_segment(name: str) -> tuple[str, int] | None:
    """What the names of one piece's segments share, and this one's number; None for other names."""
    return (match[1], int(match[2])) if (match := _SEGMENT.fullmatch(name)) else None


class Stems:
    """Gives each piece a path of its own below the output folder, mirroring the input's."""

    def __init__(self) -> None:
        self._taken: set[bytes] = set()

    def assign(self, document: Document) -> str:
        *folders, name = PurePosixPath(document.source.relative or "piece").parts
        # A folder named like an archive would collide with that archive, if they lay side by side.
        folders = [
            part.replace(".", "_") if part.lower().endswith(ARCHIVE_SUFFIXES) else part
            for part in folders
        ]
        stem = PurePosixPath(name).stem + (document.number and f"-{document.number}")
        plain = "/".join(_safe(part) for part in (*folders, stem))
        alternatives = (f"{plain}{document.suffix}-{copy}" for copy in count(2))
        for candidate in chain([plain, plain + document.suffix], alternatives):
            # Some file systems ignore case. Digests keep the memory small for a large corpus.
            key = blake2b(os.fsencode(candidate.casefold()), digest_size=10).digest()
            if key not in self._taken:
                break
        self._taken.add(key)
        return candidate


def _safe(part: str) -> str:
    """A name from an archive can't climb out of the output folder, or hide."""
    cleaned = _UNSAFE_IN_NAMES.sub("_", legible(part))
    return cleaned.encode(errors="replace")[:_LONGEST_STEM].decode(errors="ignore") or "_"
