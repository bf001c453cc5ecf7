"""A corpus's pieces go through the same preparation as a user's files."""

from dataclasses import replace

import numpy as np

from symseg.core.choices import TEXTURE
from symseg.corpora.entry import Entry
from symseg.prepare.hearing import Hearing
from symseg.prepare.melody.route import Route
from symseg.prepare.melody.style import Style
from symseg.prepare.tasks import GridChoice, TrackChoice, hearing_for, view_for
from symseg.prepare.view import View
from symseg.segmentation import Segmentation


def view_of(entry: Entry, task: str, grid: GridChoice = None, textures: bool = False) -> View:
    """`textures` says whether the method can hear one. If not, it gets the melody."""
    given = entry.melody_track
    track: TrackChoice = None if given is None else Route(given, entry.melody_turns)
    if textures and entry.style == TEXTURE:
        track = Style.TEXTURE
    elif textures and given is None:
        track = Style.JUDGED
    return view_for(task, entry.piece, track, entry.played, grid)


def hearing_of(entry: Entry, task: str, grid: GridChoice = None, textures: bool = False) -> Hearing:
    view = view_of(entry, task, grid, textures)
    return hearing_for(task, view, entry.playing_order, entry.signs)


def as_seen(entry: Entry, task: str, textures: bool = False) -> Entry:
    """The entry to train on: the piece that the method hears, with the reference in its time."""
    hearing = hearing_of(entry, task, textures=textures)
    piece = hearing.heard.piece
    if piece is entry.piece:
        return entry

    def heard(written: Segmentation) -> Segmentation:
        times, segments = hearing.as_played(hearing.written.from_file(written.quarters))
        times, last = np.unique(times[::-1], return_index=True)
        is_inner = (times > 0) & (times < piece.end)
        chosen = np.array(segments[::-1])[last]
        return written.moved(times[is_inner], None, np.append(chosen[0], chosen[is_inner]))

    others = {level: heard(other) for level, other in entry.other_levels.items()}
    seen = Entry(entry.id, piece, None, entry.split, entry.group, other_levels=others)
    if entry.reference is None:
        return seen
    own = heard(entry.levels[entry.level])
    return replace(seen, reference=own.quarters, reference_labels=own.labels)
