"""A result as music: the original with marks added, another format, or one file a segment."""

import io
import zipfile
from dataclasses import replace

import numpy as np

from symseg.core.errors import UnreadableError
from symseg.core.limits import MAX_UNPACKED_BYTES, check_limit
from symseg.core.sources import READ_FAULTS
from symseg.core.text import decode, encode_like
from symseg.formats.abc.marker import mark_abc
from symseg.formats.documents import read_text
from symseg.formats.kern.cutter import cut_kern
from symseg.formats.kern.marker import mark_kern
from symseg.formats.kern.writer import to_kern
from symseg.formats.marks import Marks
from symseg.formats.musicxml.container import is_compressed, score_member, score_text
from symseg.formats.musicxml.cutter import cut_musicxml
from symseg.formats.musicxml.marker import mark_musicxml
from symseg.formats.musicxml.writer import to_musicxml
from symseg.formats.notation import notated_tracks
from symseg.piece import EPSILON, Floats, Ints, Piece
from symseg.prepare.melody.extract import changes_within, extract_melody
from symseg.prepare.music import Music
from symseg.results.outline import Result

_MARKERS = {"kern": mark_kern, "abc": mark_abc, "musicxml": mark_musicxml}
_ROUNDING = 2e-4  # quarter notes by which notation may move a note
_CUTTERS = {"kern": cut_kern, "musicxml": cut_musicxml}
_NOTATIONS = {"kern": to_kern, "musicxml": to_musicxml}


def original_bytes(music: Music, file_format: str) -> bytes | None:
    document = music.document
    return document.source.data if document and document.format == file_format else None


def marked_copy(result: Result, file_format: str, repack: bool = True) -> bytes:
    """`repack` keeps compressed MusicXML compressed."""
    original = original_bytes(result.music, file_format)
    if file_format == "midi":
        from symseg.formats.midi.marking import mark_midi
        from symseg.formats.midi.writer import to_midi

        markers = {segment.start.quarter: segment.name for segment in result.segments}
        return mark_midi(original or to_midi(result.music.piece), markers)
    if original is None:
        return _converted(result, file_format)
    melody, reading = result.music.melody, result.music.reading
    marks = _marks(result, melody.notes if melody else None, _starts(result))
    if file_format != "musicxml":
        return encode_like(original, _MARKERS[file_format](decode(original), reading, marks))
    score = mark_musicxml(score_text(original), reading, marks).encode()
    try:
        return _repacked(original, score) if repack and is_compressed(original) else score
    except READ_FAULTS as error:  # in a member that reading the score didn't touch
        raise UnreadableError(f"compressed MusicXML: {error}") from error


def _repacked(original: bytes, score: bytes) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(original)) as old, zipfile.ZipFile(buffer, "w") as new:
        check_limit(
            sum(member.file_size for member in old.infolist()), MAX_UNPACKED_BYTES, "bytes unpacked"
        )
        replaced = score_member(old)
        for member in old.infolist():
            new.writestr(member, score if member is replaced else old.read(member))
    return buffer.getvalue()


def _starts(result: Result) -> Floats:
    return np.array([segment.start.quarter for segment in result.segments])


def _marks(result: Result, melody_notes: Ints | None, starts: Floats) -> Marks:
    if result.task == "sections" or melody_notes is None:
        names = [segment.name for segment in result.segments]
        return Marks(sections=dict(zip(starts.tolist(), names, strict=True)))
    firsts = np.array([segment.start.note for segment in result.segments])
    lasts = np.append(firsts[1:], len(melody_notes)) - 1
    return Marks(phrases=np.column_stack([melody_notes[firsts], melody_notes[lasts]]).tolist())


def loses_accompaniment(music: Music, file_format: str) -> bool:
    """Of MIDI, only the melody is put into notation."""
    if not music.played or file_format not in _NOTATIONS:
        return False
    return len((music.melody or extract_melody(music.piece, played=True)).notes) < len(music.piece)


def _written_form(result: Result) -> tuple[Piece, Ints | None, Floats]:
    """What goes into notation, with its melody's notes and the segments' starts in its time."""
    music, starts = result.music, _starts(result)
    if not music.played:
        return music.piece, music.melody.notes if music.melody else None, starts
    melody = music.melody or extract_melody(music.piece, played=True)
    tempos = changes_within(music.piece.tempos, melody.start, melody.start + melody.piece.end)
    piece = replace(melody.piece, tempos=tempos)
    if music.melody:
        starts = piece.onset[[segment.start.note for segment in result.segments]]
    else:
        starts = np.maximum(starts - melody.start, 0)
    return piece, np.arange(len(piece)), starts


def _converted(result: Result, file_format: str) -> bytes:
    piece, melody_notes, starts = _written_form(result)
    text = _NOTATIONS[file_format](piece)
    reading = read_text(text, file_format)
    if melody_notes is not None:
        melody_notes = _counterparts(piece, reading.piece)[melody_notes]
    return _MARKERS[file_format](text, reading, _marks(result, melody_notes, starts)).encode()


def _counterparts(piece: Piece, notated: Piece) -> Ints:
    """For each note that was put into notation, its index in what is read back from that."""

    def keys(own: Piece, notes: Ints) -> Floats:
        return own.pitch[notes] * (piece.end + 1) + own.onset[notes]

    counterparts = np.zeros(len(piece), dtype=np.int64)
    for old, new in zip(notated_tracks(piece), notated_tracks(notated), strict=True):
        new = new[np.argsort(keys(notated, new))]
        counterparts[old] = new[keys(notated, new).searchsorted(keys(piece, old) + _ROUNDING) - 1]
    return counterparts


def segment_copies(result: Result, file_format: str) -> list[bytes | None]:
    """Each segment as a file of its own; None where it has no notes to write."""
    music, starts = result.music, _starts(result)
    if file_format == "midi":
        from symseg.formats.midi.cutting import cut_midi
        from symseg.formats.midi.writer import to_midi

        piece = music.piece
        bars = (
            piece.bar_starts[piece.bar_at(starts)]
            if piece.meters and len(piece.bar_starts)
            else starts
        )
        return [
            *cut_midi(
                original_bytes(music, "midi") or to_midi(piece), starts.tolist(), bars.tolist()
            )
        ]
    if music.reading.has_durations and (original := original_bytes(music, file_format)):
        text = score_text(original) if file_format == "musicxml" else decode(original)
        scores = _CUTTERS[file_format](text, music.reading, starts.tolist())
        return [score.encode() if score else None for score in scores]
    piece, _, starts = _written_form(result)
    ends = [*starts[1:].tolist(), piece.end]
    excerpts = [
        _excerpt(piece, *span) for span in zip([0.0, *starts[1:].tolist()], ends, strict=True)
    ]
    return [_NOTATIONS[file_format](part).encode() if len(part) else None for part in excerpts]


def _excerpt(piece: Piece, start: float, end: float) -> Piece:
    """The pitched notes that start in a span, whole, with the span's start as time 0."""
    own = np.arange(*piece.note_at(np.array([start, end])))
    own = own[~np.array([track.is_drum for track in piece.tracks])[piece.track[own]]]
    end = float(np.max(piece.onset[own] + piece.duration[own], initial=end))
    lines = piece.bar_starts[
        slice(*piece.bar_starts.searchsorted([start + EPSILON, end - EPSILON]))
    ]
    return replace(
        piece,
        onset=piece.onset[own] - start,
        duration=piece.duration[own],
        pitch=piece.pitch[own],
        velocity=piece.velocity[own],
        track=piece.track[own],
        end=end - start,
        bar_starts=np.append(0.0, lines - start),
        meters=changes_within(piece.meters, start, end),
        tempos=changes_within(piece.tempos, start, end),
    )
