"""Find whether notes keep one tempo from start to end, as a sequencer's do.

Times are the file's quarter notes, so its own changes of tempo do no harm.
"""

from collections.abc import Sequence

import numpy as np

from symseg.piece import Floats
from symseg.prepare.grid.fit import division_waves

_STEP = 0.01  # seconds
_TICKS = (0.07, 0.7)  # seconds
_CLEAR_TICK = 0.3  # the share of the notes that fall on it, beyond chance
_NEAR = 0.1  # of a beat
_STEADY_SHARE = 0.85  # of the tracked beats, which must lie on one even grid
_FEWEST_BEATS = 8  # in an excerpt
_STRETCH = 16  # beats
_LOOSE_STRETCH, _MOST_LOOSE = 0.2, 0.1  # a fit as in `on_grid`, and a share of the stretches


def find_tick(onset: Floats, seconds: float) -> float | None:
    """The short step that notes keep to for all these seconds, if their spectrum shows one."""
    steps = round(seconds / _STEP)
    step = (onset[-1] - onset[0]) / steps
    struck = np.bincount(np.rint((onset - onset[0]) / step).astype(np.int64)).astype(np.float32)
    size = 1 << (2 * steps).bit_length()  # padded, so that a peak spans a few bins
    fastest, slowest = (round(size * _STEP / tick) for tick in _TICKS)
    strength = np.abs(np.fft.rfft(struck, size)[: fastest + 1])
    peak = slowest + int(strength[slowest:fastest].argmax())
    below, top, above = strength[peak - 1 : peak + 2].tolist()
    if top < _CLEAR_TICK * len(onset) or top <= max(below, above):
        return None
    vertex = peak + (above - below) / (4 * top - 2 * (above + below))
    return float(size * step / vertex)


def carried_on(excerpts: Sequence[Floats], tick: float, onset: Floats) -> Floats | None:
    """The beats of some excerpts over the whole piece, if they are even and its notes agree."""
    if min(map(len, excerpts)) < _FEWEST_BEATS:
        return None
    ticks = {round(float(np.median(beats[4:] - beats[:-4])) / 4 / tick) for beats in excerpts}
    if len(ticks) > 1 or not (period := tick * ticks.pop()):
        return None
    near = _NEAR * period
    start = even_start(np.concatenate([beats[1:-1] for beats in excerpts]), period, near)
    if start is None or not _keeps_to_beats((onset - start) / period):
        return None
    return np.maximum(even_beats(start, period, onset[0] - near, onset[-1] + near), 0)


def even_start(beats: Floats, period: float, near: float) -> float | None:
    """A time on the even grid of this period that nearly all the beats lie `near`, if any."""
    start = np.angle(np.exp(2j * np.pi * beats / period).mean()) / (2 * np.pi) * period
    errors = (beats - start + period / 2) % period - period / 2
    if np.mean(np.abs(errors) < near) < _STEADY_SHARE:
        return None
    return float(start + np.median(errors))


def even_beats(start: float, period: float, first: float, last: float) -> Floats:
    """Those of the grid that lie between two times."""
    counts = np.arange(np.ceil((first - start) / period), (last - start) // period + 1)
    return np.asarray(start + period * counts)


def _keeps_to_beats(places: Floats) -> bool:
    """Whether nearly every stretch has its notes on some division of the beat."""
    stretch = ((places - places[0]) / _STRETCH).astype(np.int64)
    fit = np.max([np.bincount(stretch, wave) for wave in division_waves(places)], axis=0)
    notes = np.bincount(stretch)
    loose = np.count_nonzero(fit < _LOOSE_STRETCH * notes)
    return bool(loose <= _MOST_LOOSE * np.count_nonzero(notes))
