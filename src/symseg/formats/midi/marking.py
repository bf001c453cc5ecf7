"""A MIDI file with markers added, and all else kept."""

import struct
from collections.abc import Sequence

from symseg.formats.midi.events import MARKER, META, read_events
from symseg.formats.midi.messages import messages_of, track_chunk, with_content
from symseg.formats.midi.texts import as_own, decoded_texts, own_kind

_MARKER = bytes((META, MARKER))


def mark_midi(data: bytes, markers: Sequence[tuple[float, str]]) -> bytes:
    """The file with a marker at each quarter. Symseg's earlier markers of those kinds give way."""
    events = read_events(data)
    midi, _, in_turn, spans = events.chunks
    resolution = events.chunks.resolution
    timed = ((round(time * resolution), as_own(name)) for time, name in markers)
    waiting = sorted(timed, key=lambda marker: marker[0])
    kinds, rows = {own_kind(name) for _, name in waiting} - {""}, events.metas(MARKER)
    if "Section" in kinds:
        kinds.add("Subsection")
    texts = zip(rows.tolist(), decoded_texts(events, rows), strict=True)
    earlier = {row for row, text in texts if own_kind(text) in kinds}
    parts, position = [], 0
    for index, (start, stop) in enumerate(spans):
        first, last = events.chunk_rows[index : index + 2]
        # The patterns of format 2 play one after another, each with its own markers.
        zero, end = events.chunk_ticks[index] * in_turn, events.chunk_ticks[index + 1]
        is_last = not in_turn or index == len(spans) - 1
        due = [marker for marker in waiting if is_last or marker[0] < end]
        waiting = waiting[len(due) :]
        if due or not earlier.isdisjoint(range(first, last)):
            added = [(tick - zero, with_content(_MARKER, name.encode())) for tick, name in due]
            ticks = (events.tick[first:last] - zero).tolist()
            own = zip(ticks, messages_of(events, slice(first, last)), strict=True)
            kept = [event for row, event in enumerate(own, first) if row not in earlier]
            parts += [midi[position : start - 8], track_chunk([*added, *kept], end - zero)]
            position = stop
    marked = b"".join(parts) + midi[position:]
    return marked if midi is data else _rewrap(data, midi, marked)


def _rewrap(riff: bytes, old: bytes, new: bytes) -> bytes:
    start = riff.index(old)
    after = riff[start + len(old) + len(old) % 2 :]
    body = riff[8 : start - 4] + struct.pack("<I", len(new)) + new + b"\0" * (len(new) % 2) + after
    return b"RIFF" + struct.pack("<I", len(body)) + body
