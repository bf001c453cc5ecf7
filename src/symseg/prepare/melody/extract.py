"""A piece's melody or its texture, in a form that doesn't depend on the file's format."""

from dataclasses import replace
from itertools import dropwhile
from typing import TypeVar

import numpy as np

from symseg.formats.split_bars import splits_among
from symseg.piece import DECIMALS, DEFAULT_VELOCITY, EPSILON, Floats, Ints, Meter, Piece, Tempo
from symseg.prepare.grid.laying import MOVED_GRID
from symseg.prepare.melody.route import TrackChoice, describe_route, find_route, notes_along
from symseg.prepare.melody.skyline import CHORD_SPREAD
from symseg.prepare.melody.style import Style, chord_starts, is_texture
from symseg.prepare.melody.timing import follows_beat, room_after, snap_onsets, written_durations
from symseg.prepare.time_map import TimeMap
from symseg.prepare.view import View

Change = TypeVar("Change", Meter, Tempo)


def extract_melody(view: View, track: TrackChoice = None) -> View:
    """One voice in written rhythm, from its first note at 0 to the end of its last.

    In MIDI, the rhythm may differ from the written one. Only a `Style` gives a texture.
    """
    piece = view.piece
    route = find_route(view, None if isinstance(track, Style) else track)
    notes = notes_along(view, route)
    if track is Style.TEXTURE or (track is Style.JUDGED and is_texture(view, route.track, notes)):
        return _extract_texture(view, route.track)
    onset, duration = piece.onset[notes], piece.duration[notes]
    bar_starts, meters = piece.bar_starts, piece.meters
    if view.played:
        # On a melody that keeps the beat, the methods do no better with a guessed meter.
        is_guessed = view.grid == MOVED_GRID and not view.file.meters
        meters = meters if follows_beat(onset) and not is_guessed else ()
        onset = snap_onsets(onset)
        duration = written_durations(onset, duration)
        if not meters:  # the reader only assumed 4/4
            bar_starts = np.empty(0)
    line = _as_line(piece, notes, onset, duration, bar_starts, meters, route.track)
    if view.played:
        line = replace(line, held=piece.duration[notes])
    is_other = piece.duration > EPSILON
    is_other[notes] = False
    if len(others := is_other.nonzero()[0]):
        line = replace(line, accompaniment=_beside(line, piece.only(others), onset[0]))
    melody = view.derive(line, notes, TimeMap.shift(float(onset[0])))
    choice = describe_route(piece, route, notes)
    return replace(melody, track=route.track, turns=route.turns, choice=choice)


def _extract_texture(view: View, track: int) -> View:
    """Its line has a note for each chord, so that a phrase can start wherever one is struck."""
    piece = view.piece
    pitched = piece.pitched_notes
    notes = chord_starts(piece, pitched, CHORD_SPREAD if view.played else EPSILON)
    onset, duration = piece.onset[notes], piece.duration[notes]
    duration[-1] = np.max((piece.onset + piece.duration)[pitched]) - onset[-1]
    line = _as_line(piece, notes, onset, duration, piece.bar_starts, piece.meters, track)
    line = replace(line, texture=_beside(line, piece.only(pitched), onset[0]))
    whole = view.derive(line, notes, TimeMap.shift(float(onset[0])))
    return replace(whole, track=track, choice="the whole texture")


def _as_line(
    piece: Piece,
    notes: Ints,
    onset: Floats,
    duration: Floats,
    bar_starts: Floats,
    meters: tuple[Meter, ...],
    track: int,
) -> Piece:
    start = float(onset[0])
    duration = np.minimum(duration, room_after(onset)).round(DECIMALS)
    onset = (onset - start).round(DECIMALS)
    end = round(float(onset[-1] + duration[-1]), DECIMALS)
    meters = changes_within(meters, start, start + end)
    bar_starts, meters = _plain_bars(bar_starts - start, list(meters), end)
    return replace(
        piece,
        onset=onset,
        duration=duration,
        pitch=piece.pitch[notes],
        velocity=np.full(len(notes), DEFAULT_VELOCITY),
        track=np.zeros(len(notes), dtype=np.int64),
        end=end,
        bar_starts=bar_starts,
        meters=meters,
        tempos=(),
        bar_numbers=piece.bar_numbers[:0],
        strain_starts=piece.strain_starts[:0],
        tracks=(piece.tracks[track],),
    )


def _beside(line: Piece, others: Piece, start: float) -> Piece:
    """Other notes in the line's time and under its bars. Those before it have times below 0."""
    return replace(
        line,
        onset=(others.onset - start).round(DECIMALS),
        duration=others.duration,
        pitch=others.pitch,
        velocity=others.velocity,
        track=others.track,
        tracks=others.tracks,
        held=others.held,
    )


def changes_within(changes: tuple[Change, ...], start: float, end: float) -> tuple[Change, ...]:
    """The meters or tempos that hold in a span, with its start as time 0."""
    times = [max(round(change.quarter - start, DECIMALS), 0.0) for change in changes]
    latest = {
        time: change._replace(quarter=time) for time, change in zip(times, changes, strict=True)
    }
    inside = (change for time, change in latest.items() if time < end - start - EPSILON)
    return tuple(dropwhile(lambda change: isinstance(change, Meter) and change.is_free, inside))


def _plain_bars(lines: Floats, meters: list[Meter], end: float) -> tuple[Floats, tuple[Meter, ...]]:
    """Undo the devices in which formats differ: a meter of its own for the pickup, and a bar
    that is split at a repeat sign."""
    lines = lines[(lines > EPSILON) & (lines < end - EPSILON)].round(DECIMALS)
    if len(meters) > 1 and len(lines):
        first, second = meters[:2]
        if second.quarter < lines[0] + EPSILON and first.bar_length < second.bar_length:
            meters[:2] = [second._replace(quarter=0.0)]
    if meters and len(lines) > 1:
        changes, lengths = np.array([(m.quarter, m.bar_length) for m in [Meter(0.0), *meters]]).T
        full = lengths[np.searchsorted(changes, lines[:-1] + EPSILON) - 1]
        lines = lines[~splits_among(np.diff(lines, append=end), full)]
    return np.append(0.0, lines) if len(lines) else lines, tuple(meters)
