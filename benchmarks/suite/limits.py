"""Input just beyond each limit, with 4 GB of address space and 30 CPU seconds to refuse it in."""

import io
import struct
import tarfile
import zipfile

from benchmarks.suite.measure import symseg
from symseg.core import limits as limit

_NOTE = "<note><pitch><step>C</step><octave>4</octave></pitch><duration>1</duration></note>"


def _midi(events):
    track = events + b"\0\xff\x2f\0"
    return struct.pack(">4sIHHH4sI", b"MThd", 6, 0, 1, 96, b"MTrk", len(track)) + track


def _musicxml(measures, parts=1):
    part = "<part>" + "".join(f"<measure>{bar}</measure>" for bar in measures) + "</part>"
    return f"<score-partwise>{part * parts}</score-partwise>"


def _zip(member, size):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(member, bytes(size))
    return buffer.getvalue()


def _tar(size):
    """The header and no more, since the header is all that may be read."""
    member = tarfile.TarInfo("film.mov")
    member.size = size
    return member.tobuf() + bytes(2**16)


def _cases():
    """A file's name, its content, and the limit that its refusal must name."""
    notes, bars, parts = limit.MAX_NOTES + 1, limit.MAX_BARS + 2, limit.MAX_PARTS + 1
    yield "bytes.mid", bytes(limit.MAX_FILE_BYTES + 1), limit.MAX_FILE_BYTES
    yield "bytes.zip", _zip("a.mid", limit.MAX_FILE_BYTES + 1), limit.MAX_FILE_BYTES
    yield "bytes.mxl", _zip("a.xml", limit.MAX_UNPACKED_BYTES + 1), limit.MAX_UNPACKED_BYTES
    yield "bytes.tar", _tar(limit.MAX_TAR_MEMBER_BYTES + 1), limit.MAX_TAR_MEMBER_BYTES
    yield "bytes.krn", "**kern\n" + "\n" * limit.MAX_TEXT_BYTES, limit.MAX_TEXT_BYTES
    yield "bytes.abc", "X:1\nK:C\n" + "C" * limit.MAX_TEXT_BYTES, limit.MAX_TEXT_BYTES
    midi_note = b"\0\x90\x3c\x40\1\x80\x3c\0"
    yield "notes.mid", _midi(midi_note * notes), limit.MAX_NOTES
    # A running status after SysEx takes the slow way through the events.
    slow = b"\0\x90\x3c\x40\0\xf0\2\0\xf7\0\x3c\0" + midi_note * (limit.MAX_FILE_BYTES // 9)
    yield "events.mid", _midi(slow), limit.MAX_MIDI_EVENTS
    yield "notes.krn", "**kern\n" + "64c\n" * notes + "*-\n", limit.MAX_NOTES
    yield "notes.abc", "X:1\nK:C\n" + "C" * notes, limit.MAX_NOTES
    yield "notes.xml", _musicxml([_NOTE * notes]), limit.MAX_NOTES
    yield "rests.abc", "X:1\nK:C\n" + "z" * 2 * notes, 2 * limit.MAX_NOTES
    yield "bars.mid", _midi(midi_note + b"\xff\xff\xff\x7f" + midi_note[1:]), limit.MAX_BARS
    yield "bars.krn", "**kern\n" + "1c\n=\n" * bars + "*-\n", limit.MAX_BARS
    yield "bars.abc", "X:1\nK:C\n" + "C8|" * bars, limit.MAX_BARS
    yield "bars.xml", _musicxml([_NOTE] * bars), limit.MAX_BARS
    yield "parts.krn", "**kern\t" * parts, limit.MAX_PARTS
    yield "parts.abc", "X:1\nK:C\n" + "".join(f"V:{n}\nC\n" for n in range(parts)), limit.MAX_PARTS
    yield "parts.xml", _musicxml([_NOTE], parts), limit.MAX_PARTS
    yield "elements.xml", _musicxml(["<a/>" * limit.MAX_XML_ELEMENTS]), limit.MAX_XML_ELEMENTS


def limits(inputs, args):
    for name, content, bound in _cases():
        path = inputs.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        run = symseg("sections", path, "--quiet", codes=(0, 1), capped=True)
        path.unlink()
        is_refused = f"limit of {bound:,} " in run.errors
        print(f"{name:22}{run}", "refused" if is_refused else f"NOT REFUSED FOR IT: {run.errors}")
