"""A result as music: the original with marks added, another format, or one file a segment."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, compress, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symseg.core.choices import LINE
from symseg.core.errors import SymsegError
from symseg.formats.excerpts import shifted, signs_by_span
from symseg.formats.layouts import Layout
from symseg.formats.lyrics import Syllable
from symseg.formats.marks import Marks, mark_text
from symseg.formats.repeats import order_by_signs
from symseg.formats.table import FORMAT_TABLE, load_format
from symseg.formats.underlay import within
from symseg.piece import EPSILON, Floats, Ints, Piece
from symseg.prepare.bars import printed_numbers
from symseg.prepare.melody.extract import changes_within
from symseg.prepare.melody.skyline import skyline
from symseg.prepare.music import Music
from symseg.prepare.playing import Playing
from symseg.prepare.unfolding import unfold
from symseg.prepare.verses import unfolded_lyrics
from symseg.prepare.view import FILE_GRID, View
from symseg.results.interludes import interlude_starts
from symseg.results.lead_ins import entries, lead_ins, segment_starts
from symseg.results.notated import counterparts, notated_lyrics, notated_starts, notated_view
from symseg.results.outline import Found, Segmented, levels_of
from symseg.results.passes import passes_of


def original_bytes(music: Music, file_format: str) -> bytes | None:
    document = music.document
    is_original = document and document.format == file_format and not music.is_unfolded
    return document.source.data if document and is_original else None


def marked_copy(result: Found, file_format: str, repack: bool = True) -> bytes:
    """`repack` keeps a compressed file compressed."""
    music, module = result.music, load_format(file_format)
    if not hasattr(module, "mark"):
        raise SymsegError(f"no marks can be put into {file_format}; choose another format")
    data = _in_file_time(music, file_format)
    if data is None:
        return _converted(result, module)
    if not repack and hasattr(module, "unpacked"):
        data = module.unpacked(data)
    whole = View.whole(music.piece)
    marks = _marks(result, lambda phrases: _slurs(phrases, whole), segment_starts)
    return bytes(module.mark(data, music.reading, marks))


def _in_file_time(music: Music, file_format: str) -> bytes | None:
    """The original, or a conversion that needs no written rhythm and so keeps every time."""
    original = original_bytes(music, file_format)
    if original is None and FORMAT_TABLE[file_format].played:
        return bytes(load_format(file_format).write(music.piece, lyrics=music.reading.lyrics()))
    return original


def _marks(
    found: Found,
    slurs_of: Callable[[Segmented], Ints],
    starts_of: Callable[[Segmented], Floats],
    segments_of: Callable[[Segmented], Iterable[int]] = lambda result: range(len(result.segments)),
) -> Marks:
    """`segments_of` says which segment opens at each of the starts."""
    levels = levels_of(found)
    texts: dict[str, list[tuple[float, str]]] = {level: [] for level in levels}
    for level, result in levels.items():
        for time, index in zip(starts_of(result).tolist(), segments_of(result), strict=True):
            own = result.segments[index].start
            texts[level].append((time, mark_text(level[:-1], index + 1, own.label, own.name)))
    phrases = levels.get("phrases")
    return Marks(
        () if phrases is None else slurs_of(phrases).tolist(),
        dict(texts.get("sections", ())),
        dict(texts.get("subsections", ())),
        list(chain.from_iterable(texts.values())),
        () if phrases is None or phrases.style == LINE else [time for time, _ in texts["phrases"]],
    )


def _slurs(result: Segmented, written: View) -> Ints:
    """The first and the last note of each phrase, among those that are `written`.

    A slur keeps to one part, so a texture's is that of its melody, in the phrases where it plays.
    """
    view = result.music.view
    assert view.track is not None
    if view.style == LINE:
        spans = np.array([(segment.start.note, segment.last_note) for segment in result.segments])
        return np.asarray(written.notes.searchsorted(view.notes[spans]))
    notes = skyline(written.piece, 0 if written.is_melody else view.track)
    return _spans(notes, written.struck[notes], segment_starts(result))


def _spans(notes: Ints, onsets: Floats, starts: Floats) -> Ints:
    """The first and the last of the notes after each start, where there are any."""
    edges = np.unique(onsets.searchsorted(starts - EPSILON))
    edges = np.append(edges[edges < len(notes)], len(notes))
    return notes[np.column_stack([edges[:-1], edges[1:] - 1])]


def loses_accompaniment(music: Music, file_format: str) -> bool:
    row = FORMAT_TABLE[file_format]
    return (
        row.is_written and not row.played and len(notated_view(music.view).piece) < len(music.piece)
    )


def notated_music(found: Found) -> Music:
    """Of an analysis, it is the melody of its phrases that goes from MIDI into notation."""
    return levels_of(found).get("phrases", found).music


def _converted(found: Found, module: Any) -> bytes:
    music = notated_music(found)
    signs, order = music.reading.signs, music.reading.playing_order
    if hasattr(module, "layout") and (layout := module.layout(music.piece, signs, order)):
        return _laid_out(found, layout, module)
    notated = notated_view(music.view)
    data = module.write(notated.piece, signs, order, notated_lyrics(music, notated))
    reading = module.read(data)
    marks = _marks(
        found,
        lambda phrases: counterparts(notated.piece, reading.piece)[_slurs(phrases, notated)],
        lambda level: notated_starts(level, notated, segment_starts(level)),
    )
    return bytes(module.mark(data, reading, marks))


def _laid_out(found: Found, layout: Layout, module: Any) -> bytes:
    """A segment that is written more than once is marked each time, under its one number."""
    copy = unfold(View.whole(found.music.piece), layout.passages, ())
    passes = {own.level: passes_of(own, layout.passages, copy) for own in levels_of(found).values()}
    lyrics = found.music.reading.lyrics()
    sung = Playing(copy.time, copy.piece.end).passes([syllable.quarter for syllable in lyrics])
    lyrics = [lyrics[index]._replace(quarter=time) for time, index in sung]
    data = module.write(copy.piece, layout.signs, lyrics=lyrics)
    reading = module.read(data)

    def slurs_of(phrases: Segmented) -> Ints:
        starts, _, view = passes[phrases.level]
        assert view.track is not None
        notes = view.base_notes if view.style == LINE else skyline(copy.piece, view.track)
        spans = _spans(notes, copy.piece.onset[notes], starts)
        return counterparts(copy.piece, reading.piece)[spans]

    marks = _marks(
        found,
        slurs_of,
        lambda own: passes[own.level].starts,
        lambda own: passes[own.level].segments.tolist(),
    )
    return bytes(module.mark(data, reading, marks))


def segment_copies(
    result: Segmented, file_format: str, music: Music | None = None
) -> list[bytes | None]:
    """Each segment as a file of its own; None where it has no notes to write.

    An interlude is cut like a segment, and then left out. `music` has another melody for notation.
    """
    interludes = interlude_starts(result)
    cuts = np.append(lead_ins(result), interludes)
    starts, order = np.append(entries(result), interludes), cuts.argsort()
    is_segment = order < len(result.segments)
    copies = _cut(
        result, music or result.music, file_format, cuts[order], starts[order], is_segment
    )
    return list(compress(copies, is_segment))


def _cut(
    result: Segmented,
    music: Music,
    file_format: str,
    cuts: Floats,
    starts: Floats,
    is_segment: NDArray[np.bool_],
) -> list[bytes | None]:
    module = load_format(file_format)
    can_cut = hasattr(module, "cut") and (
        music.reading.has_durations or FORMAT_TABLE[file_format].played
    )
    if can_cut and (data := _in_file_time(music, file_format)):
        if FORMAT_TABLE[file_format].played:
            copies = list(module.cut(data, music.reading, cuts, _origins(music, cuts, starts)))
            for segment, part, words in _with_each_ending(music, cuts):
                copies[segment] = module.write(part, lyrics=words)
            return copies
        return list(module.cut(data, music.reading, cuts))
    notated = notated_view(music.view)
    piece, on_grid = notated.piece, starts if music.view.played else cuts
    silences = notated.grid_from_file(on_grid).clip(0, piece.end)
    starts = np.where(is_segment, notated_starts(result, notated, on_grid), silences)
    edges = [0.0, *starts[1:].tolist(), piece.end]
    copies, lyrics = [], notated_lyrics(music, notated)
    for (start, end), signs in zip(
        pairwise(edges), signs_by_span(music.reading.signs, edges), strict=True
    ):
        part = _excerpt(piece, start, end, with_drums=False)
        own, words = shifted(signs, start, part.end), within(lyrics, start, end)
        copies.append(module.write(part, own, lyrics=words) if len(part) else None)
    return copies


def _with_each_ending(music: Music, cuts: Floats) -> Iterator[tuple[int, Piece, list[Syllable]]]:
    """The segments that hold endings, played out, for a format that has no signs for them."""
    edges = [0.0, *cuts[1:].tolist(), music.piece.end]
    for segment, signs in enumerate(signs_by_span(music.reading.signs, edges)):
        if any(sign.kind == "ending" for sign in signs):
            start, end = edges[segment : segment + 2]
            part = _excerpt(music.piece, start, end, with_drums=True)
            if order := order_by_signs(shifted(signs, start, part.end), part):
                played = unfold(View.whole(part), order, ())
                lyrics = partial(within, music.reading.lyrics(), start, end)
                yield segment, played.piece, unfolded_lyrics(lyrics, played)


def _origins(music: Music, cuts: Floats, starts: Floats) -> Floats:
    """Time 0 of each MIDI segment: its bar line, unless the file's lines are false or missing."""
    view, piece = music.view, music.piece
    if view.grid != FILE_GRID or not (piece.meters and len(piece.bar_starts)):
        return cuts
    return piece.bar_starts[piece.bar_at(starts if view.played else cuts)]


def _excerpt(piece: Piece, start: float, end: float, *, with_drums: bool) -> Piece:
    """The notes that start in a span, whole, with the span's start as time 0."""
    own = np.arange(*piece.note_at(np.array([start, end])))
    own = own[with_drums | ~piece.is_drum[own]]
    end = float(np.max(piece.onset[own] + piece.duration[own], initial=end))
    lines = piece.bar_starts[
        slice(*piece.bar_starts.searchsorted([start + EPSILON, end - EPSILON]))
    ]
    return replace(
        piece.only(own),
        onset=piece.onset[own] - start,
        end=end - start,
        bar_starts=np.append(0.0, lines - start),
        bar_numbers=printed_numbers(piece)[piece.bar_at(np.append(start, lines))],
        meters=changes_within(piece.meters, start, end),
        tempos=changes_within(piece.tempos, start, end),
    )
