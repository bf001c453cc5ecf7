"""Music with the boundaries that somebody gave it, in the file itself or in a file of labels."""

from collections.abc import Mapping
from dataclasses import replace

from symseg.core.choices import TEXTURE
from symseg.core.errors import SymsegError
from symseg.corpora.positions import Reference, at_quarters, resolve
from symseg.formats.documents import Document
from symseg.formats.labels.cells import Positions, stated_style
from symseg.methods import Task
from symseg.prepare.melody.choice import pitched_tracks, track_number
from symseg.prepare.melody.style import Style, notes_wanted
from symseg.prepare.music import Music, from_document
from symseg.prepare.tasks import TrackChoice


def read_labelled(
    document: Document, task: Task, track: TrackChoice, labels: Positions | None
) -> tuple[Music, Reference]:
    """The music, and its inner boundaries in the time of what the method sees."""
    if track is Style.JUDGED and labels:
        track = notes_wanted(None, stated_style(labels), True)
    music = from_document(document).for_task(task, track)
    if labels is not None:
        return music, resolve(music, labels)
    marked = [t for t in pitched_tracks(music.piece) if t in music.reading.phrase_marks]
    is_open = track is None or isinstance(track, Style)
    if music.view.is_melody and is_open and marked and music.view.track not in marked:
        if music.view.style == TEXTURE:
            music = replace(music, view=replace(music.view, track=marked[0]))
        else:
            music = music.for_task(task, track_number(music.piece, marked[0]))
    if not (marks := _own_marks(music)):
        hint = getattr(document.module, "MARKS", {}).get(task, "none found")
        raise SymsegError(f"it has no {task[:-1]} marks ({hint})")
    if not music.view.is_melody:
        music = replace(music, reading=music.reading.without_part_order())
    return music, at_quarters(music, marks)


def _own_marks(music: Music) -> Mapping[float, str]:
    if (track := music.view.track) is None:
        return music.reading.section_marks
    return dict.fromkeys(music.reading.phrase_marks.get(track, ()), "")
