"""The written rhythm behind a played one. Exact rhythms pass through unchanged.

Players miss the grid and release early. Left alone, each of those gaps would read as a rest,
the strongest sign of a phrase's end.
"""

import numpy as np

from symseg.core.arrays import median, steps
from symseg.piece import EPSILON, Floats
from symseg.prepare.melody.runs import run_edges

# Divisions of the quarter note, each with the cost of assuming it, as a negative log prior.
_GRIDS = {1: 0.0, 2: 0.5, 4: 1.5, 3: 3.0, 8: 5.0, 6: 5.0, 12: 9.0, 16: 9.0, 5: 11.0}
_DIVISIONS = np.array(list(_GRIDS))[:, None]
_GRID_COSTS = np.array(list(_GRIDS.values()))[:, None]
_REST_COST = 2.5
# Of a note that ends at the next, and then of one that ends on each grid, rounded down and up.
_END_COSTS = np.vstack([[0.0], _GRID_COSTS + _REST_COST, _GRID_COSTS + _REST_COST])
_SHORTEST_REST = 0.24  # that can be told from a player's release
_EARLY = 0.06  # a note this far ahead of a beat belongs to it
_LEAST_SPREAD = 0.004  # the rounding of a coarse MIDI resolution
_LEGATO = 0.7  # a note that fills this share of the time to the next shows the player's touch
_PULSES, _LEAST_PULSE = (4, 2, 3, 6, 8), 0.35  # divisions of the quarter note, the likeliest first


def follows_beat(onset: Floats) -> bool:
    """False for music that was recorded without the click, whose bar lines mean nothing."""
    return any(
        abs(np.exp(2j * np.pi * pulse * onset).sum()) >= _LEAST_PULSE * len(onset)
        for pulse in _PULSES
    )


def snap_onsets(onset: Floats) -> Floats:
    """Give each beat the simplest grid that fits its notes and keeps them apart."""
    snapped = np.rint(onset * _DIVISIONS) / _DIVISIONS
    errors = np.abs(snapped - onset)
    # The median over a sixteenth or triplet grid is robust to the few finer notes.
    spread = max(1.3 * median(np.minimum(errors[2], errors[3])), _LEAST_SPREAD)
    costs = (errors / spread) ** 2 / 2
    costs[:, 1:][steps(snapped) < EPSILON] += 1e9
    beats = run_edges(np.floor(onset + _EARLY))
    grid = (np.add.reduceat(costs, beats[:-1], axis=1) + _GRID_COSTS).argmin(axis=0)
    result = snapped[grid.repeat(steps(beats)), np.arange(len(onset))]
    # Two notes can still meet across the edge of a beat; those keep their own times.
    while (met := (steps(result) < EPSILON).nonzero()[0]).size:
        pairs = np.append(met, met + 1)
        if np.array_equal(result[pairs], onset[pairs]):
            break
        result[pairs] = onset[pairs]
    return np.asarray(result)


def room_after(onset: Floats) -> Floats:
    """The time from each note to the next, which is endless after the last."""
    return np.concatenate([steps(onset), [np.inf]])


def written_durations(onset: Floats, held: Floats) -> Floats:
    """Each note lasts until the next, unless it is too short for this player's touch."""
    room = room_after(onset)
    touch, spread = _touch(onset, held, room)
    ends = (onset + held / touch) * _DIVISIONS
    on_grid = np.concatenate([np.floor(ends) / _DIVISIONS, np.ceil(ends) / _DIVISIONS]) - onset
    candidates = np.concatenate([np.minimum(room, 1e9)[None], on_grid])
    shares = np.minimum(held, room) / np.maximum(candidates, EPSILON)
    misfit = shares - touch
    misfit[0] = np.minimum(misfit[0], 0)  # holding longer than usual never makes a rest
    costs = (misfit / np.hypot(spread, _LEAST_SPREAD / held)) ** 2 / 2 + _END_COSTS
    is_exact = (touch, spread) == (1.0, _LEAST_SPREAD)
    costs[1:][room - on_grid < (EPSILON if is_exact else _SHORTEST_REST)] = np.inf
    costs[0, -1] = np.inf
    return np.asarray(candidates[costs.argmin(axis=0), np.arange(len(onset))])


def _touch(onset: Floats, held: Floats, room: Floats) -> tuple[float, float]:
    """The share of its written length for which a note is held, and how much that varies."""
    shares = np.minimum(held / room, 1)[:-1]
    if not shares.size or np.count_nonzero(shares > 1 - _LEAST_SPREAD) > len(shares) / 2:
        return 1.0, _LEAST_SPREAD
    usual = shares[shares > _LEGATO]
    if len(usual) < len(shares) / 2:
        sixteenths = 4 * (onset + held)
        if np.mean(np.abs(sixteenths - sixteenths.round()) < EPSILON) > 0.5:
            return 1.0, _LEAST_SPREAD  # written with many rests, rather than played staccato
        usual = shares
    middle = median(usual)
    return middle, max(1.5 * median(np.abs(usual - middle)), _LEAST_SPREAD)
