"""Music with the boundaries that somebody gave it, in the file itself or in a file of labels."""

from collections.abc import Sequence

from symseg.core.errors import SymsegError
from symseg.corpora.positions import Reference, at_quarters, resolve
from symseg.formats.documents import Document
from symseg.formats.labels.cells import Positions
from symseg.methods import Task
from symseg.prepare.melody.choice import pitched_tracks, track_number
from symseg.prepare.music import Music, TrackChoice, from_document

_HINTS = {
    ("phrases", "kern"): "{ and }",
    ("phrases", "musicxml"): "breath marks, or slurs over the whole melody",
    ("phrases", "midi"): "markers",
    ("sections", "kern"): "*>A labels",
    ("sections", "musicxml"): "rehearsal marks",
    ("sections", "abc"): "P: fields",
    ("sections", "midi"): "markers",
}


def read_labelled(
    document: Document, task: Task, track: TrackChoice, labels: Positions | None
) -> tuple[Music, Reference]:
    """The music, and its inner boundaries in the time of what the method sees."""
    music = from_document(document)
    if labels is not None:
        music = music.for_task(task, track)
        return music, resolve(music, labels)
    marked = [t for t in pitched_tracks(music.piece) if t in music.reading.phrase_marks]
    music = music.for_task(task, track)
    if music.melody and track is None and marked and music.melody.track not in marked:
        music = music.with_melody(track_number(music.piece, marked[0]))
    if not (marks := _own_marks(music)):
        hint = _HINTS.get((task, document.format), "none found")
        raise SymsegError(f"it has no {task[:-1]} marks ({hint})")
    return music, at_quarters(music, marks)


def _own_marks(music: Music) -> Sequence[float]:
    if music.melody:
        return music.reading.phrase_marks.get(music.melody.track, ())
    return list(music.reading.section_marks)
