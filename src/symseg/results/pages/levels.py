"""A level's segments for a page, and the places to which their boundaries can snap."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from symseg.core.markup import printable
from symseg.formats.lyrics import Syllable, as_text
from symseg.piece import EPSILON
from symseg.prepare.bars import first_downbeat, printed_numbers
from symseg.prepare.boundaries import Boundary, locate
from symseg.prepare.view import View
from symseg.prepare.words import SungText
from symseg.results.lead_ins import lead_ins
from symseg.results.result import Result
from symseg.results.style import confidence_text, label_text
from symseg.segmentation import Segmentation


def level_data(name: str, result: Result) -> dict[str, Any]:
    segments = [
        {
            "quarter": segment.start.quarter,
            "label": printable(label_text(segment.start)),
            "sure": confidence_text(segment.start),
            "lead": lead,
        }
        for segment, lead in zip(result.segments, lead_ins(result).round(6).tolist(), strict=True)
    ]
    last = result.segments[-1]
    return {
        "name": name,
        "segments": segments,
        "end": last.last_note_end_quarter or last.end_quarter,
        "places": list(_places(result)),
        "words": list(_words(result.music.view)),
    }


def _places(result: Result) -> Iterator[list[Any]]:
    """Each with its quarter, bar and beat, where the notes before it end, and perhaps its time.

    The time is there if a file of labels can't name the place by its bar and beat.
    """
    view = result.music.view
    piece, barred = view.piece, view.barred.piece
    has_bars = len(piece.bar_starts) > 1
    times = piece.bar_starts if has_bars and not view.is_melody else np.unique(piece.onset)
    first = 0.0 if view.is_melody else max(first_downbeat(piece), piece.onset[0])
    times = times[(times > first + EPSILON) & (times < piece.end - EPSILON)]
    found = [*locate(view, Segmentation(times)), *(segment.start for segment in result.segments)]
    places = sorted({place.quarter: place for place in found}.items())
    quarters = np.array([quarter for quarter, _ in places])
    ends, members = quarters, view.members
    if view.is_melody:
        released = np.maximum.accumulate((view.file.onset + view.file.duration)[members])
        before = view.file.onset[members].searchsorted(quarters - 2 * EPSILON)
        ends = np.minimum(quarters, released[before - 1]).round(6)
    numbers = Counter(printed_numbers(barred).tolist())

    def is_clear(place: Boundary) -> bool:
        meter = barred.meter_at(place.quarter)
        is_overlong = meter.is_compound and (place.beat or 1) >= meter.numerator / 3 + 1
        is_named = numbers[place.measure] == 1 and (place.measure or 0) > 0
        return has_bars and is_named and not (view.played or is_overlong)

    for (quarter, place), end in zip(places, ends.tolist(), strict=True):
        seconds = None if is_clear(place) else round(place.seconds, 3)
        yield [quarter, place.measure if has_bars else None, place.beat, end, seconds]


def _words(view: View) -> Iterator[list[Any]]:
    """Each syllable's quarter and verse, and its text with any space before it."""
    latest: dict[int, Syllable] = {}
    quarter = 0.0
    for syllable in SungText(view).syllables:
        before = latest.get(syllable.verse, syllable._replace(text=""))
        text = as_text([before, syllable]).removeprefix(before.text.strip())
        quarter = syllable.quarter if syllable.starts_word or not view.played else quarter
        latest[syllable.verse] = syllable
        yield [round(quarter, 6), syllable.verse, printable(text)]
