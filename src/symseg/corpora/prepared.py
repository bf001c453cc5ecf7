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
    seen = Entry(entry.id, piece, None, entry.split, entry.group)
    if entry.reference is None:
        return seen
    quarters = np.unique(hearing.as_played(hearing.written.from_file(entry.reference))[0])
    return replace(seen, reference=quarters[(quarters > 0) & (quarters < piece.end)])
