"""A piece's melody or its texture, in a form that doesn't depend on the file's format."""

from operator import sub
from typing import TypeVar

import numpy as np

from symseg.core.arrays import steps
from symseg.formats.split_bars import splits_among
from symseg.piece import DECIMALS, DEFAULT_VELOCITY, EPSILON, Floats, Ints, Meter, Piece, Tempo
from symseg.prepare.bars import meter_lengths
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

    In MIDI, the rhythm may differ from the written one. A texture must be asked for or allowed.
    """
    piece = view.piece
    route = find_route(view, None if isinstance(track, Style) else track)
    if route.is_texture or track is Style.TEXTURE:
        return _extract_texture(view, route.track)
    notes = notes_along(view, route)
    if track is Style.JUDGED and is_texture(view, route.track, notes):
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
        line = line.but(held=piece.duration[notes])
    if len(notes) < np.count_nonzero(is_other := piece.duration > EPSILON):
        is_other[notes] = False
        line = line.but(accompaniment=_beside(line, piece.only(is_other.nonzero()[0]), onset[0]))
    time, choice = TimeMap.shift(float(onset[0])), describe_route(piece, route, notes)
    return view.derive(line, notes, time, track=route.track, turns=route.turns, choice=choice)


def _extract_texture(view: View, track: int) -> View:
    """Its line has a note for each chord, so that a phrase can start wherever one is struck."""
    piece = view.piece
    pitched = piece.pitched_notes
    notes = chord_starts(piece, pitched, CHORD_SPREAD if view.played else EPSILON)
    onset, duration = piece.onset[notes], piece.duration[notes]
    duration[-1] = np.max((piece.onset + piece.duration)[pitched]) - onset[-1]
    line = _as_line(piece, notes, onset, duration, piece.bar_starts, piece.meters, track)
    line = line.but(texture=_beside(line, piece.only(pitched), onset[0]))
    time = TimeMap.shift(float(onset[0]))
    return view.derive(line, notes, time, track=track, choice="the whole texture")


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
    lines = bar_starts - start
    lines = lines[lines.searchsorted(EPSILON, "right") : lines.searchsorted(end - EPSILON)]
    lines = np.concatenate([[0.0], lines.round(DECIMALS)]) if len(lines) else lines
    meters = changes_within(meters, start, start + end)
    line = piece.but(
        onset=onset,
        duration=duration,
        pitch=piece.pitch[notes],
        velocity=np.full(len(notes), DEFAULT_VELOCITY),
        track=np.zeros(len(notes), dtype=np.int64),
        end=end,
        bar_starts=lines,
        meters=_without_pickup_meter(meters, lines),
        tempos=(),
        bar_numbers=piece.bar_numbers[:0],
        strain_starts=piece.strain_starts[:0],
        tracks=(piece.tracks[track],),
    )
    return _without_split_bars(line)


def _beside(line: Piece, others: Piece, start: float) -> Piece:
    """Other notes in the line's time and under its bars. Those before it have times below 0."""
    return line.but(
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
    latest = {}
    for change in changes:
        time = round(change.quarter - start, DECIMALS) if change.quarter > start else 0.0
        if time < end - start - EPSILON:
            latest[time] = change if time == change.quarter else change._replace(quarter=time)
    inside = tuple(latest.values())
    while inside and isinstance(first := inside[0], Meter) and first.is_free:
        inside = inside[1:]
    return inside


def _without_pickup_meter(meters: tuple[Meter, ...], bar_starts: Floats) -> tuple[Meter, ...]:
    """MIDI can show a pickup only by a meter of its own."""
    if len(meters) > 1 and len(bar_starts):
        first, second, *later = meters
        if second.quarter < bar_starts[1] + EPSILON and first.bar_length < second.bar_length:
            return second._replace(quarter=0.0), *later
    return meters


def _without_split_bars(line: Piece) -> Piece:
    """Some formats split a bar at a repeat sign, and others don't."""
    lines = line.bar_starts[1:]
    if not line.meters or len(times := lines.tolist()) < 2:
        return line
    if min(map(sub, times[1:], times)) > max([m.bar_length for m in line.meters]) - EPSILON:
        return line
    is_split = splits_among(steps(np.append(lines, line.end)), meter_lengths(line, lines[:-1])[0])
    return line.but(bar_starts=np.append(0.0, lines[~is_split]))
