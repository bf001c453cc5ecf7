"""The largest input that symseg accepts. Each limit is far above any real piece of music."""

from symseg.core.errors import SymsegError

MAX_FILE_BYTES = 64 * 2**20
"""One music file, on disk or as a member of an archive. The archive itself has no limit."""

MAX_TEXT_BYTES = 4 * 2**20
"""One kern score, or one tune of an ABC book."""

MAX_UNPACKED_BYTES = 128 * 2**20
"""The score inside one compressed MusicXML file."""

MAX_TAR_MEMBER_BYTES = 2**30
"""Any member of a tar archive, music or not, since passing over it means unpacking it."""

MAX_XML_ELEMENTS = 4_000_000
"""Elements in one MusicXML score, which are all in memory at once."""

MAX_NOTES = 500_000
"""Notes in one piece, over all its parts."""

MAX_MIDI_EVENTS = 4_000_000
"""Events in one MIDI file, or in all the segments that it is cut into."""

MAX_VERSES = 100
"""Under one staff of a conversion to kern, where each takes a column."""

MAX_PARTS = 1000
"""Staves, spines or voices in one score."""

MAX_BARS = 20_000
"""Bars in one piece."""

MAX_TRACKED_SECONDS = 4 * 3600
"""From the first note to the last, in a piece whose beats are tracked."""


def check_limit(count: float, limit: int, unit: str) -> None:
    """Refuse input that has `count` of `unit` where only `limit` are allowed."""
    if count > limit:
        raise SymsegError(f"too large: more than the limit of {limit:,} {unit}")
