"""Where a result's segments lie in a copy that has some of the music more than once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from symseg.formats.signs import Passage
from symseg.piece import EPSILON, Floats, Ints
from symseg.prepare.tasks import hearing_for
from symseg.prepare.view import View
from symseg.results.lead_ins import segment_starts
from symseg.results.outline import Segmented


class Passes(NamedTuple):
    starts: Floats  # in the copy's time
    segments: Ints  # the index of the result's segment that opens at each
    view: View  # the task's, on top of the copy


def passes_of(result: Segmented, passages: Sequence[Passage], copy: View) -> Passes:
    """`copy` is the piece unfolded in those passages."""
    written = result.music.view
    hearing = hearing_for(result.task, written, passages, (), copy)
    times, segments = hearing.as_played(written.from_file(segment_starts(result)[1:]))
    is_left_empty = np.diff(times, append=hearing.heard.piece.end) < EPSILON
    times = hearing.heard.time.to_source(times) if written.is_melody else times
    return Passes(times[~is_left_empty], np.array(segments)[~is_left_empty], hearing.heard)
