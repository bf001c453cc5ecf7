"""A corpus's pieces go through the same preparation as a user's files."""

from dataclasses import replace

import numpy as np

from symseg.corpora.entry import Entry
from symseg.prepare.melody.choice import track_number
from symseg.prepare.tasks import view_for
from symseg.prepare.view import View


def view_of(entry: Entry, task: str) -> View:
    given = entry.melody_track
    track = None if given is None else track_number(entry.piece, given)
    return view_for(task, entry.piece, track, entry.played)


def as_seen(entry: Entry, task: str) -> Entry:
    """The entry to train on: the piece that the method sees, with the reference in its time."""
    view = view_of(entry, task)
    if view.piece is entry.piece:
        return entry
    seen = Entry(entry.id, view.piece, None, entry.split, entry.group)
    if entry.reference is None:
        return seen
    quarters = np.unique(view.from_file(entry.reference))
    return replace(seen, reference=quarters[(quarters > 0) & (quarters < view.piece.end)])
